// Layouts and heap mappings that nearly suit the stages.
#include "interface_match/heaps/heaps.h"
#include "interface_match/layout/checks.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/resource_kind.h"
#include "tests/fuzz/targets/targets.h"

enum { SET_COUNT_LIMIT = 4 };

static BindingRequest choose_binding(Choices *choices, const Stage *stage, const ShaderVariable *variable) {
    static const VkDescriptorType types[] = {
        VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,        VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        VK_DESCRIPTOR_TYPE_MUTABLE_EXT,          VK_DESCRIPTOR_TYPE_TENSOR_ARM,
        VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK, VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR};
    LayoutBinding binding = {.binding = choose_number(choices, variable->binding)};
    binding.type = choose_flag(choices) ? types[choose_below(choices, COUNT_OF(types))]
                                        : choose_number(choices, natural_descriptor_type(variable));
    binding.count = choose_number(choices, descriptor_count(&stage->specialization, variable));
    binding.stages = choose_number(choices, VK_SHADER_STAGE_ALL);
    binding.flags = choose_number(choices, 0);
    binding.has_immutable_samplers = binding.has_ycbcr_sampler = choose_flag(choices);
    if (binding.type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT) {
        binding.mutable_types = types;
        binding.mutable_type_count = COUNT_OF(types) - choose_below(choices, COUNT_OF(types) + 1);
    }
    return (BindingRequest){binding, binding.has_immutable_samplers, binding.mutable_types,
                            binding.mutable_type_count};
}

static const SetLayout *choose_set(const Match *match, Choices *choices, const Stage *stages, uint32_t count,
                                   uint32_t set) {
    ARRAY(BindingRequest) requests = {0};
    EACH (const Stage, stage, stages, count)
        EACH (const VariableUse, use, stage->entry ? stage->entry->uses : NULL, stage->entry->use_count)
            if (uses_descriptor(use) && use->variable->set == set)
                ARRAY_PUSH(match->arena, requests, choose_binding(choices, stage, use->variable));
    LayoutBinding *bindings = ARENA_RAW(match->arena, LayoutBinding, requests.count);
    for (uint32_t i = 0; i < requests.count; i++) bindings[i] = requests.items[i].binding;
    sort_bindings(bindings, requests.count);
    SetLayout layout = {choose_number(choices, 0), requests.count, bindings};
    check_set_layout(match, &(SetLayoutRequest){&layout, requests.items, requests.count});
    return choose_below(choices, 8) == 1 ? NULL : ARENA_COPY(match->arena, &layout, 1);
}

const PipelineLayout *choose_layout(const Match *match, Choices *choices, const Stage *stages,
                                    uint32_t count) {
    PipelineLayout *layout = ARENA_NEW(match->arena, PipelineLayout, 1);
    layout->flags = choose_number(choices, 0);
    layout->set_count = SET_COUNT_LIMIT - choose_below(choices, SET_COUNT_LIMIT + 1);
    const SetLayout **sets = ARENA_RAW(match->arena, const SetLayout *, layout->set_count);
    for (uint32_t set = 0; set < layout->set_count; set++)
        sets[set] = choose_set(match, choices, stages, count, set);
    layout->sets = sets;
    VkPushConstantRange *ranges = ARENA_RAW(match->arena, VkPushConstantRange, count);
    EACH (const Stage, stage, stages, count) {
        const VariableUse *push = stage->entry ? push_block_of(stage) : NULL;
        if (!push) continue;
        Block block = block_of(stage, push);
        ByteRange bytes = push_range_bytes(&block);
        VkPushConstantRange *range = &ranges[layout->push_range_count++];
        range->stageFlags = choose_number(choices, stage->kind);
        range->offset = choose_number(choices, bytes.start);
        range->size = choose_number(choices, bytes.end - bytes.start);
    }
    layout->push_ranges = ranges;
    if (match->kind != PROGRAM_SHADER_OBJECT) check_pipeline_layout(match, layout);
    return layout;
}

void choose_mappings(Arena *arena, Choices *choices, StageInfo *info) {
    const Stage *stage = &info->stage;
    static const VkSamplerCreateInfo sampler = {VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
    ARRAY(HeapMapping) mappings = {0};
    EACH (const VariableUse, use, stage->entry ? stage->entry->uses : NULL, stage->entry->use_count) {
        if (!uses_descriptor(use)) continue;
        VkDescriptorSetAndBindingMappingEXT *given = ARENA_NEW(arena, VkDescriptorSetAndBindingMappingEXT, 1);
        given->descriptorSet = use->variable->set;
        given->firstBinding = choose_number(choices, use->variable->binding);
        given->bindingCount = choose_number(choices, 1);
        given->resourceMask = choose_number(choices, VK_SPIRV_RESOURCE_TYPE_ALL_EXT);
        given->source = choose_below(choices, 16);
        // These two words are numbers whatever the source.
        given->sourceData.constantOffset.heapOffset = choose_number(choices, 0);
        given->sourceData.constantOffset.heapArrayStride = choose_number(choices, 0);
        if (given->source == VK_DESCRIPTOR_MAPPING_SOURCE_HEAP_WITH_CONSTANT_OFFSET_EXT &&
            choose_flag(choices))
            given->sourceData.constantOffset.pEmbeddedSampler = &sampler;
        ARRAY_PUSH(arena, mappings, (HeapMapping){given});
    }
    info->mappings = mappings.items;
    info->mapping_count = mappings.count;
}
