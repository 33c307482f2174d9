// The environment variables by which `tenon run` directs the layer. They add to the user's settings.
#pragma once

#define RUN_VARIABLE_PREFIX "VK_TENON_RUN_"

// For os_send_to_supervisor. Each message is a line of the `report_file` format.
#define RUN_ADDRESS_VARIABLE RUN_VARIABLE_PREFIX "ADDRESS"
// The lists of --ignore and --enable.
#define RUN_IGNORE_VARIABLE RUN_VARIABLE_PREFIX "IGNORE"
#define RUN_ENABLE_VARIABLE RUN_VARIABLE_PREFIX "ENABLE"
// If set, `tenon run` prints the findings itself, so the layer keeps off the standard streams.
#define RUN_PRINTS_VARIABLE RUN_VARIABLE_PREFIX "PRINTS"
