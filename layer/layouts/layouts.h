// Layouts as create infos give them. For a handle, find_tracked gives a SetLayout or a PipelineLayout.
#pragma once

#include "interface_match/layout/layout.h"
#include "layer/check.h"

// Reads and checks the set layouts and push constant ranges of a shader object, into the check's scratch
// memory. NULL if a set layout is unknown.
const PipelineLayout *read_shader_layout(Check *check, const VkShaderCreateInfoEXT *info);
