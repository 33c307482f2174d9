// Where settings come from.
#pragma once

#include "layer/settings.h"

// The environment overrides the settings file, which overrides the chain. Call it under arena_try on
// problems->arena.
void load_settings(Settings *settings, Findings *problems, const VkInstanceCreateInfo *info);
