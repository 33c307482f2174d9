// What the create infos of all kinds of pipeline have in common.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/stage.h"
#include "layer/batch.h"

typedef struct PipelineTraits {
    VkPipelineCreateFlags2 flags; // the effective ones
    bool is_from_binaries;        // so its modules are ignored, and its stages have no reflection
    Arena *arena;                 // where its stages live: keep_arena for a library, otherwise scratch
} PipelineTraits;

// Sets the check's route too.
PipelineTraits read_pipeline_traits(Check *check, Route route, const void *next, VkPipelineCreateFlags flags);

// Reads, resolves and checks one stage by itself: its create info, inline code, entry point,
// specialization, heap mappings and check_stage_against_device. The stage points to no application memory.
Stage read_stage(Check *check, const PipelineTraits *pipeline, const VkPipelineShaderStageCreateInfo *info);

// The part of read_stage that shader objects share: from a stage with its reflection on. What the stage
// points to is put in `arena`; `next` is its create info's chain.
void finish_stage(Check *check, Arena *arena, Stage *stage, const void *next);

// The layout of a compute or ray tracing pipeline. NULL if it is unknown, or the pipeline uses heaps.
const PipelineLayout *read_sole_layout(Check *check, const PipelineTraits *pipeline, VkPipelineLayout handle);

// All that there is to check between stages that share a layout and do not feed each other.
void check_use_of_layout(const Match *match, const Stage *stages, uint32_t count,
                         const PipelineLayout *layout);
// Reads such stages and checks that. They live in scratch memory, even for a library.
const Stage *read_unordered_stages(Check *check, PipelineTraits pipeline, const PipelineLayout *layout,
                                   uint32_t count, const VkPipelineShaderStageCreateInfo *infos);
