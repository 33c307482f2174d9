#pragma once

#include <stdint.h>

// As in the header of a module.
#define SPIRV_VERSION(major, minor) ((uint32_t)(major) << 16 | (uint32_t)(minor) << 8)
