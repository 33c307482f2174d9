// Layouts as create infos give them. For a handle, find_tracked gives a SetLayout or a PipelineLayout.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/stage.h"
#include "layer/check.h"

// Reads and checks the set layouts and push constant ranges of a shader object, into the check's scratch
// memory. NULL if a set layout is unknown.
const PipelineLayout *read_shader_layout(Check *check, const VkShaderCreateInfoEXT *info);

// Reads and checks the descriptor heap mappings in the chain of a stage that is resolved.
void read_heap_mappings(Check *check, const Stage *stage, const void *next);
