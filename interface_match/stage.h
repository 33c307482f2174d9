// One shader stage of a pipeline, or one shader object.
#pragma once

#include "interface_match/match.h"
#include "shader_val/specialize/specialize.h"

typedef struct BlockKey {
    const ShaderType *type;
    uint64_t key;
} BlockKey;

// Of a stage's inputs and outputs, and of its blocks; see passed_checks.h. Zero if they can be specialized.
typedef struct InterfaceKeys {
    uint64_t inputs, outputs;
    const BlockKey *blocks; // ends with one that has no type; may be NULL
} InterfaceKeys;

// What is worked out once for a module that many pipelines may use.
typedef struct PreparedModule {
    uint64_t key; // see passed_checks.h
    InterfaceKeys interface_keys;
    Specialization defaults;
    const EntryPoint *const *entries_by_name;
} PreparedModule;

// `key` is a hash of the code, or zero if no checks are remembered.
PreparedModule prepare_module(Arena *arena, const Reflection *reflection, uint64_t key);

typedef struct Stage {
    VkShaderStageFlagBits kind;
    const Reflection *reflection; // NULL if the code is unknown or damaged
    const char *entry_name;
    const VkSpecializationInfo *specialization_info; // may be NULL
    bool allows_varying_subgroup_size, requires_full_subgroups, requires_subgroup_size;
    bool has_robust_uniform_buffers, has_robust_storage_buffers; // by VkPipelineRobustnessCreateInfo
    bool maps_addresses,
        embeds_samplers; // some heap mapping takes a buffer from elsewhere, or has its own sampler
    uint32_t required_subgroup_size; // 0 if none
    // The pipeline's; for a shader object, those for 64-bit indexing and heaps if it has their like.
    VkPipelineCreateFlags2 pipeline_flags;

    // Set by resolve_stage. Checks skip a stage whose `entry` is NULL.
    bool is_resolved;
    const EntryPoint *entry;
    Specialization specialization;
    // Of all the above; zero without `entry` and `prepared`. It passes (see passed_checks.h) once the stage
    // has been resolved, and checked by itself and against the device.
    uint64_t key;

    const PreparedModule *prepared; // of `reflection`; may be NULL
} Stage;

// Finds the entry point and folds the specialization values, reporting what is wrong with either. Only the
// specialization is put in match->arena; temporary memory comes from the findings' arena.
void resolve_stage(const Match *match, Stage *stage);
// The first stage of each kind that has been resolved in one module. Zero is none.
typedef struct SiblingStages {
    const Stage *first[32];
} SiblingStages;

// For the entry points of one module, where stages of one kind have the same specialization values. Those are
// folded and checked once, and the entry point is not searched for.
void resolve_sibling_stage(const Match *match, SiblingStages *siblings, Stage *stage,
                           const EntryPoint *entry);
// The part of resolving that needs no entry point. False without code, or if the value of some constant is in
// doubt.
bool specialize_stage(const Match *match, Stage *stage);

static inline InterfaceKeys interface_keys_of(const Stage *stage) {
    return stage->entry && stage->prepared ? stage->prepared->interface_keys : (InterfaceKeys){0};
}

// A data graph is specialized like a stage, but Vulkan has no bit for it.
#define DATA_GRAPH_STAGE ((VkShaderStageFlagBits)(1 << 30))

static inline bool stage_uses_heaps(const Stage *stage) {
    return stage->pipeline_flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
}

// Such as "vertex" or "tessellation control".
const char *stage_name(VkShaderStageFlagBits kind);
// Such as "vertex, fragment".
const char *stage_names(Arena *arena, VkShaderStageFlags stages);
ProgramKind program_kind_of_stage(VkShaderStageFlagBits kind);
// 0 for a model that Vulkan has no stage for.
VkShaderStageFlagBits stage_of_model(uint32_t execution_model);
