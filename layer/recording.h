// What the life of a device means for the checks of draws.
#pragma once

#include "layer/state.h"

// Both are for a device that checks draws.
void start_recording_checks(void);
void stop_recording_checks(LayerDevice *device);

// Does nothing for one that is not among the Objects.
void name_drawn_object(LayerDevice *device, VkObjectType type, uint64_t handle, const char *name);
