// What a stage's create info asks for, whatever its code does.
#pragma once

#include "interface_match/stage.h"

// How the code of a pipeline's stage is given.
typedef struct CodeSource {
    bool has_module, has_inline_code;
    uint32_t identifier_size;
} CodeSource;

// Not for a pipeline that is made from binaries, which ignores all three.
void check_code_source(const Match *match, const Stage *stage, CodeSource source);

// The kind of stage and its subgroup sizes. Call it after resolve_stage.
void check_stage_info(const Match *match, const Stage *stage);

// For compute and ray tracing pipelines: a layout, or descriptor heaps, and not both.
void check_layout_presence(const Match *match, VkPipelineCreateFlags2 flags, bool has_layout);
void check_compute_stage(const Match *match, const Stage *stage);

static inline bool lies_in_data(const VkSpecializationInfo *info, const VkSpecializationMapEntry *entry) {
    return entry->offset < info->dataSize && entry->size <= info->dataSize - entry->offset;
}
