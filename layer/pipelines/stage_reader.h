// What the create infos of all kinds of pipeline have in common.
#pragma once

#include "interface_match/program/check.h"
#include "layer/batch.h"

// A program with the effective flags. Sets the kind of the check too.
ProgramInfo begin_pipeline(Check *check, ProgramKind kind, const void *next, VkPipelineCreateFlags flags);

// `next` is the pipeline's chain. Of a stage that is not among `expected`, only the kind is read.
void read_stages(Check *check, ProgramInfo *program, const void *next, VkShaderStageFlags expected,
                 uint32_t count, const VkPipelineShaderStageCreateInfo *infos);
// `info` may be NULL, and so is the result if it sets nothing.
const VkSpecializationInfo *read_specialization(Check *check, const VkSpecializationInfo *info);
// What a stage's own chain holds, for shader objects too.
void read_stage_chain(Check *check, const ProgramInfo *program, StageInfo *stage, const void *next);

// The layout of a pipeline that is not a graphics pipeline.
void read_sole_layout(Check *check, ProgramInfo *program, VkPipelineLayout handle);
// `info` may be NULL.
void read_libraries(Check *check, ProgramInfo *program, const VkPipelineLibraryCreateInfoKHR *info);
