// A stand-in for the Vulkan loader, which no package has for the other systems. It joins the application to
// Tenon's layer and to one driver, whose manifests it finds through the real loader's variables.
#pragma once

#include "base/common.h"

#include <vulkan/vulkan_core.h>

// For the exported commands, which scripts/generate_trampolines.py writes. `handle` is dispatchable, or NULL.
PFN_vkVoidFunction find_command(const void *handle, const char *name);
