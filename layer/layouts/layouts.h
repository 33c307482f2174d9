// Layouts as create infos give them. For a handle, find_tracked gives a SetLayout or a PipelineLayout.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/program/check.h"
#include "layer/check.h"

// The set layouts and push constant ranges of a shader object, in keep_arena. NULL if a set layout is
// unknown.
const PipelineLayout *read_shader_layout(Check *check, const VkShaderCreateInfoEXT *info);

// The descriptor heap mappings in the chain of a stage.
void read_heap_mappings(Check *check, StageInfo *stage, bool uses_heaps, const void *next);
