// Arrays of descriptors that are indexed by something other than a constant.
#include "indexing_hooks.h"
#include "indexing_rules.h"
#include "shader_val/checks/indexing/code_walk.h"

typedef struct IndexingNeed {
    Capability capability;
    uint32_t vuid_number; // 0 if nothing is needed
} IndexingNeed;

static IndexingNeed need_of_image(const Type *image) {
    bool is_storage = image->words[OpTypeImage_Sampled] == 2;
    switch (image->words[OpTypeImage_Dim]) {
    case SpvDimSubpassData: return (IndexingNeed){CAP_InputAttachmentArrayDynamicIndexing, 10131};
    case SpvDimBuffer:
        return is_storage ? (IndexingNeed){CAP_StorageTexelBufferArrayDynamicIndexing, 10133}
                          : (IndexingNeed){CAP_UniformTexelBufferArrayDynamicIndexing, 10132};
    default:
        return is_storage ? (IndexingNeed){CAP_StorageImageArrayDynamicIndexing, 10130}
                          : (IndexingNeed){CAP_SampledImageArrayDynamicIndexing, 10128};
    }
}

static IndexingNeed need_of_variable(const Variable *variable) {
    const Type *element = variable->type->innermost;
    if (!(variable->type->kind & KIND_ARRAY) || variable->binding == ABSENT) return (IndexingNeed){0};
    switch (element->kind) {
    case KIND_SAMPLER: return (IndexingNeed){CAP_SampledImageArrayDynamicIndexing, 10128};
    case KIND_SAMPLED_IMAGE: return need_of_image(element->element);
    case KIND_IMAGE: return need_of_image(element);
    case KIND_STRUCT:
        return variable->storage_class == SpvStorageClassUniform && element->flags & QUALIFIER_BLOCK
                   ? (IndexingNeed){CAP_UniformBufferArrayDynamicIndexing, 10127}
                   : (IndexingNeed){CAP_StorageBufferArrayDynamicIndexing, 10129};
    default: return (IndexingNeed){0};
    }
}

void check_dynamic_indexing(Module *m) {
    if (!is_sound_vulkan_module(m) || findings_would_drop(m->findings, &rule_dynamic_indexing_not_declared))
        return;
    bool is_reported[CAP_COUNT] = {0};
    EACH_INSTRUCTION (words, m, m->functions_offset, m->word_count) {
        if (!is_plain_access_chain(words) || word_count_of(words) <= OpAccessChain_Indexes ||
            m->ids[words[OpAccessChain_Indexes]].flags & ID_CONSTANT)
            continue;
        const Variable *variable = global_variable(m, words[OpAccessChain_Base]);
        IndexingNeed need = variable ? need_of_variable(variable) : (IndexingNeed){0};
        if (!need.vuid_number || m->has_capability[need.capability] || is_reported[need.capability]) continue;
        is_reported[need.capability] = true;
        report(m,
               AT_OFFSET((uint32_t)(words - m->words), &rule_dynamic_indexing_not_declared,
                         .vuid = need.vuid_number),
               "%s has an index that is no constant, which needs OpCapability %s", id_name(m, variable->id),
               capability_name(need.capability));
    }
}
