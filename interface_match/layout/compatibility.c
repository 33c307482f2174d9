#include "interface_match/layout/compatibility.h"

#include "interface_match/device/device.h"
#include "interface_match/stage.h"

#include <xxhash.h>

static uint64_t mutable_types_key(const LayoutBinding *binding) {
    uint64_t key = 0;
    EACH (const VkDescriptorType, type, binding->mutable_types, binding->mutable_type_count)
        key += XXH3_64bits(type, sizeof *type);
    return key;
}

// A binding without descriptors is as good as none.
static uint64_t binding_key(const LayoutBinding *binding) {
    if (!binding || !binding->count) return 0;
    const uint64_t parts[] = {(uint64_t)binding->binding << 32 | binding->count,
                              (uint64_t)binding->type << 32 | binding->stages,
                              (uint64_t)binding->flags << 1 | binding->has_immutable_samplers,
                              binding->sampler_hash + mutable_types_key(binding)};
    return XXH3_64bits(parts, sizeof parts);
}

void complete_set_layout(SetLayout *layout, LayoutBinding *bindings) {
    uint64_t key = XXH3_64bits(&layout->flags, sizeof layout->flags);
    EACH (LayoutBinding, binding, bindings, layout->binding_count) {
        key += binding_key(binding);
        binding->first_descriptor = layout->descriptor_count;
        layout->descriptor_count = saturate((uint64_t)layout->descriptor_count + descriptors_in(binding));
        if (is_dynamic_buffer(binding->type))
            layout->dynamic_count = saturate((uint64_t)layout->dynamic_count + binding->count);
        layout->has_immutable_samplers |= binding->has_immutable_samplers;
    }
    layout->key = key | 1;
}

void complete_pipeline_layout(Arena *arena, PipelineLayout *layout) {
    uint64_t key = 0;
    EACH (const VkPushConstantRange, range, layout->push_ranges, layout->push_range_count)
        key += XXH3_64bits(range, sizeof *range);
    layout->push_key = key |= 1;
    SetKeys *keys = ARENA_RAW(arena, SetKeys, layout->set_count);
    for (uint32_t set = 0; set < layout->set_count; set++) {
        const uint64_t parts[] = {key, layout->sets[set] ? layout->sets[set]->key : 1};
        key = XXH3_64bits(parts, sizeof parts) | 1;
        keys[set] = (SetKeys){.own = parts[1], .compatible = key};
    }
    layout->set_keys = keys;
}

static const char *describe_binding(Arena *arena, const LayoutBinding *binding) {
    if (!binding) return "absent";
    return arena_printf(arena, "%u x %s for %s%s%s", binding->count, name_of_VkDescriptorType(binding->type),
                        stage_names(arena, binding->stages),
                        binding->has_immutable_samplers ? " with immutable samplers" : "",
                        binding->flags ? arena_printf(arena, " with flags 0x%x", binding->flags) : "");
}

// The lowest number of a binding of `layout` that `other` does not have alike; ABSENT if there is none.
static uint32_t first_unlike_binding(const SetLayout *layout, const SetLayout *other) {
    EACH (const LayoutBinding, binding, layout->bindings, layout->binding_count)
        if (binding_key(binding) != binding_key(find_set_binding(other, binding->binding, binding->stages)))
            return binding->binding;
    return ABSENT;
}

const char *set_layout_difference(Arena *arena, uint32_t set, const char *first_name, const SetLayout *first,
                                  const char *second_name, const SetLayout *second) {
    if (first == second) return NULL;
    if (!first || !second)
        return arena_printf(arena, "set %u is only in %s", set, first ? first_name : second_name);
    uint32_t in_first = first_unlike_binding(first, second), in_second = first_unlike_binding(second, first);
    uint32_t number = MIN(in_first, in_second);
    if (number == ABSENT)
        return first->flags == second->flags
                   ? NULL
                   : arena_printf(arena, "set %u has flags 0x%x in %s, but 0x%x in %s", set, first->flags,
                                  first_name, second->flags, second_name);
    const LayoutBinding *binding = find_set_binding(first, number, VK_SHADER_STAGE_ALL);
    const char *one = describe_binding(arena, binding);
    const char *other = describe_binding(arena, find_set_binding(second, number, VK_SHADER_STAGE_ALL));
    if (strcmp(one, other) == 0)
        return arena_printf(arena, "set %u, binding %u has other %s in %s than in %s", set, number,
                            binding && binding->has_immutable_samplers ? "immutable samplers"
                                                                       : "types or stages",
                            first_name, second_name);
    return arena_printf(arena, "set %u, binding %u is %s in %s, but %s in %s", set, number, one, first_name,
                        other, second_name);
}

static bool has_push_range(const PipelineLayout *layout, const VkPushConstantRange *wanted) {
    EACH (const VkPushConstantRange, range, layout->push_ranges, layout->push_range_count)
        if (memcmp(range, wanted, sizeof *range) == 0) return true;
    return false;
}

static const char *range_only_in(Arena *arena, NamedLayout side, NamedLayout other, VkShaderStageFlags some,
                                 VkShaderStageFlags others) {
    EACH (const VkPushConstantRange, range, side.layout->push_ranges, side.layout->push_range_count)
        if (range->stageFlags & some && range->stageFlags & others && !has_push_range(other.layout, range))
            return arena_printf(
                arena, "the push constant range of %u bytes at offset %u for %s is in %s, but not in %s",
                range->size, range->offset, stage_names(arena, range->stageFlags), side.name, other.name);
    return NULL;
}

const char *push_range_difference_for(Arena *arena, NamedLayout first, VkShaderStageFlags first_stages,
                                      NamedLayout second, VkShaderStageFlags second_stages) {
    const char *difference = range_only_in(arena, first, second, first_stages, second_stages);
    return difference ? difference : range_only_in(arena, second, first, first_stages, second_stages);
}

const char *push_range_difference(Arena *arena, NamedLayout first, NamedLayout second) {
    return push_range_difference_for(arena, first, ~0U, second, ~0U);
}

const char *incompatibility_for_set(Arena *arena, uint32_t set, NamedLayout first, NamedLayout second) {
    for (uint32_t lower = set + 1; lower--;) {
        const SetLayout *one = first.layout->sets[lower], *other = second.layout->sets[lower];
        const char *difference =
            one && other ? set_layout_difference(arena, lower, first.name, one, second.name, other) : NULL;
        if (difference) return difference;
    }
    return push_range_difference(arena, first, second);
}
