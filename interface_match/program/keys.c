#include "interface_match/program/keys.h"

#include "interface_match/inline_keys.h"

// Data that no entry names is never read, and need not even be initialized.
static uint64_t key_with_constants(uint64_t key, const VkSpecializationInfo *info) {
    if (!info || !info->pMapEntries) return key;
    EACH (const VkSpecializationMapEntry, entry, info->pMapEntries, info->mapEntryCount) {
        uint64_t plain[] = {entry->constantID, entry->size, 0};
        if (!info->pData || !lies_in_data(info, entry) || entry->size > sizeof plain[2]) return 0;
        memcpy(&plain[2], (const char *)info->pData + entry->offset, entry->size);
        key = KEY_WITH_OBJECT(key, plain);
    }
    return key;
}

static uint64_t key_with_stage(uint64_t key, const StageInfo *info) {
    const Stage *stage = &info->stage;
    // Mappings lead to unions and chains, and what they embed is counted for each pipeline.
    if (!stage->prepared || stage->is_resolved || info->mapping_count || info->findings) return 0;
    CodeSource source = info->source ? *info->source : (CodeSource){0};
    const uint64_t plain[] = {
        stage->prepared->key,
        (uint64_t)stage->kind << 32 | stage->required_subgroup_size,
        (uint64_t)source.identifier_size << 32 | stage->has_robust_uniform_buffers << 9 |
            stage->has_robust_storage_buffers << 8 | (info->reported != NULL) << 6 | source.has_module << 5 |
            source.has_inline_code << 4 | (info->source != NULL) << 3 |
            stage->allows_varying_subgroup_size << 2 | stage->requires_full_subgroups << 1 |
            stage->requires_subgroup_size,
    };
    key = KEY_WITH_OBJECT(key, plain);
    key = key_with_bytes(key, stage->entry_name, strlen(stage->entry_name));
    return key_with_constants(key, stage->specialization_info);
}

uint64_t key_of_shaders(ProgramKind kind, const ProgramInfo *info) {
    // Ray tracing pipelines and shader objects are seldom made twice.
    if (!info->graphics && !info->is_compute_pipeline) return 0;
    if (info->has_layout && !(info->layout && info->layout->key)) return 0;
    const uint64_t plain[] = {
        info->flags,
        info->layout ? info->layout->key : 0,
        (uint64_t)info->stage_count << 32 | kind << 8 | info->has_layout << 5 | info->is_device_unknown << 4 |
            (info->graphics ? info->graphics->subsets & SHADER_SUBSETS : 0),
    };
    uint64_t key = KEY_WITH_OBJECT(KEY_OF_SHADERS, plain);
    EACH (const StageInfo, stage, info->stages, info->stage_count) key = key_with_stage(key, stage);
    EACH (const Program *const, library, info->libraries, info->library_count)
        key = joined_keys(key, *library ? (*library)->key : 0);
    return key;
}

uint64_t key_of_program(const GraphicsPipeline *graphics, const StateKeys *keys) {
    const struct {
        StateKeys keys;
        uint64_t dynamic_states, subsets;
    } plain = {*keys, graphics->dynamic_states, graphics->subsets << 1 | graphics->names_its_subsets};
    return keys->shaders ? KEY_WITH_OBJECT(KEY_OF_STATE, plain) : 0;
}
