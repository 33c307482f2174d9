#include "interface_match/draw/needs.h"

#include "base/word_map.h"
#include "interface_match/draw/access_traits.h"
#include "interface_match/draw/descriptor_set.h"
#include "interface_match/passed_checks.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/resource_kind.h"

#include <stdlib.h>

typedef ARRAY(DescriptorNeed) NeedArray;

typedef struct Gatherer {
    Arena *scratch, *keep;
    DrawNeeds *needs;
    SetNeeds sets[SET_LIMIT];
    NeedArray fixed, varying;
    ARRAY(AddressNeed) addresses;
    // For the current stage.
    const Stage *stage;
    WordMap views;   // by set and binding: how many variables see the descriptor's view or buffer
    WordMap covered; // by variable and element: some need already asks that it is valid
} Gatherer;

// The one certainty that holds for every draw that runs.
static Certainty certainty_before_draws(const Stage *stage, const ResourceAccess *access) {
    return certainty_of_access(stage, access, &(Invocation){.runs = true});
}

static uint16_t suitable_types(const LayoutBinding *binding, const ShaderVariable *variable) {
    bool is_mutable = binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
    uint16_t types = 0;
    EACH (const VkDescriptorType, type, is_mutable ? binding->mutable_types : &binding->type,
          is_mutable ? binding->mutable_type_count : 1)
        if (descriptor_suits(*type, variable)) types |= (uint16_t)(1U << descriptor_type_code(*type));
    return types;
}

static uint64_t binding_key(const ShaderVariable *variable) {
    return pair_key(variable->set + 1, variable->binding);
}

static uint64_t element_key(const Gatherer *gatherer, const DescriptorNeed *need) {
    uint32_t variable = (uint32_t)(need->variable - gatherer->stage->reflection->variables);
    return pair_key(variable + 1, saturate(need->element.constant));
}

// False if there is no descriptor to judge. What is wrong with the layout was said when the program was made.
static bool start_need(const Gatherer *gatherer, const ShaderVariable *variable, DescriptorNeed *need) {
    const PipelineLayout *layout = gatherer->needs->program->layout;
    if (!layout || variable->set >= SET_LIMIT || gatherer->needs->uses_descriptor_buffers) return false;
    const LayoutBinding *binding = find_binding(layout, variable->set, variable->binding);
    VkDescriptorType natural = natural_descriptor_type(variable);
    if (!binding || !descriptors_in(binding) || natural == VK_DESCRIPTOR_TYPE_MAX_ENUM) return false;
    *need = (DescriptorNeed){.first = binding->first_descriptor,
                             .count = binding->count,
                             .types = suitable_types(binding, variable),
                             .set = variable->set,
                             .depends_on_sets = 1U << variable->set,
                             .needs = gatherer->needs,
                             .stage = gatherer->stage,
                             .variable = variable,
                             .binding = binding};
    if (natural != VK_DESCRIPTOR_TYPE_SAMPLER) need->flags |= NEED_RESOURCE;
    if (natural == VK_DESCRIPTOR_TYPE_SAMPLER || natural == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER)
        need->flags |= NEED_SAMPLER;
    bool is_aliased = word_map_get(&gatherer->views, binding_key(variable)) > 1;
    bool is_partial = binding->flags & VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
    if (is_aliased || is_partial) need->flags |= NEED_ONLY_IF_SURE;
    if (!is_partial && !(is_aliased && binding->type == VK_DESCRIPTOR_TYPE_MUTABLE_EXT))
        need->flags |= NEED_IS_STATIC;
    if (binding->flags & VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT) need->flags |= NEED_AT_SUBMISSION;
    return need->types;
}

static void add_need(Gatherer *gatherer, const DescriptorNeed *need) {
    bool is_fixed = !need->depends_on_push && need->depends_on_sets == 1U << need->set &&
                    !(need->flags & NEED_AT_SUBMISSION);
    if (need->flags & NEED_IS_STATIC && !need->depends_on_push)
        *word_map_at(gatherer->scratch, &gatherer->covered, element_key(gatherer, need)) = true;
    if (is_fixed)
        ARRAY_PUSH(gatherer->scratch, gatherer->fixed, *need);
    else
        ARRAY_PUSH(gatherer->scratch, gatherer->varying, *need);
}

static bool is_of_one_iteration(const Stage *stage, uint32_t term) {
    return stage->entry->resource_accesses->terms[term].dependences & DEPENDS_ON_ITERATION;
}

static bool start_access_need(const Gatherer *gatherer, const ResourceAccess *access,
                              const ShaderVariable *variable, uint32_t element, DescriptorNeed *need) {
    if (!start_need(gatherer, variable, need) || !make_formula(need->stage, element, &need->element))
        return false;
    need->access = access;
    need->depends_on_push = need->element.term != TERM_UNKNOWN;
    if (need->depends_on_push || is_of_one_iteration(need->stage, element))
        need->flags = (uint8_t)((need->flags & ~NEED_IS_STATIC) | NEED_ONLY_IF_SURE);
    return true;
}

// How far an open index reaches is not known, but a range of just the size of a C struct gives the fault
// away.
static void add_packing_need(Gatherer *gatherer, DescriptorNeed need) {
    const Specialization *specialization = &need.stage->specialization;
    const ShaderType *block = without_arrays(need.variable->type);
    if (!block || block->opcode != SpvOpTypeStruct || need.access->member >= block->count.fixed) return;
    const ShaderMember *member = &block->members[need.access->member];
    uint32_t size = member_size(specialization, member);
    need.packed_bytes = c_struct_size(specialization, block);
    if (size && (uint64_t)member->qualifiers.offset + size > need.packed_bytes &&
        block->members[block->count.fixed - 1].type->opcode != SpvOpTypeRuntimeArray)
        add_need(gatherer, &need);
}

static void add_buffer_need(Gatherer *gatherer, DescriptorNeed need) {
    const ResourceAccess *access = need.access;
    if (access->usage & USAGE_OPEN_INDEX || is_of_one_iteration(need.stage, access->base)) {
        add_packing_need(gatherer, need);
        need.flags |= NEED_ONLY_IF_SURE;
    }
    if (!make_formula(need.stage, access->base, &need.offset)) return;
    if (need.offset.term != TERM_UNKNOWN) {
        need.depends_on_push = true;
        need.flags |= NEED_ONLY_IF_SURE;
    }
    need.bytes = access->end;
    add_need(gatherer, &need);
}

static void add_image_need(Gatherer *gatherer, DescriptorNeed need, const DescriptorNeed *sampler) {
    const ResourceAccess *access = need.access;
    const ShaderType *image = image_type_of(need.variable);
    if (!image) return;
    need.traits = traits_asked_of_view(image, access->usage, access->texel_components);
    if (access->usage && image->image.sampled == 2) need.image_format = image->image.format;
    if (access->usage & USAGE_FILTERS) need.flags |= NEED_SAMPLES;
    if (!access->sampler) {
        if (need.flags & NEED_SAMPLER) need.traits |= traits_asked_of_sampler(access->usage);
    } else if (sampler && !(sampler->flags & NEED_AT_SUBMISSION) && need.flags & NEED_SAMPLES) {
        need.sampler = ARENA_COPY(gatherer->keep, sampler, 1);
        need.depends_on_sets |= sampler->depends_on_sets;
        need.depends_on_push |= sampler->depends_on_push;
    } else {
        need.flags &= (uint8_t)~NEED_SAMPLES;
    }
    add_need(gatherer, &need);
}

static void gather_access(Gatherer *gatherer, const ResourceAccess *access) {
    const Stage *stage = gatherer->stage;
    if (certainty_before_draws(stage, access) == NEVER_RUNS) return;
    if (!access->variable) {
        AddressNeed need = {.stage = stage, .access = access};
        if (access->runs != TERM_UNKNOWN && make_formula(stage, access->base, &need.base))
            ARRAY_PUSH(gatherer->scratch, gatherer->addresses, need);
        return;
    }
    if (access->variable->storage_class == SpvStorageClassPushConstant) {
        gatherer->needs->push_words |= access->push_words;
        return;
    }
    DescriptorNeed need, sampler;
    bool is_image = access->variable->storage_class == SpvStorageClassUniformConstant;
    bool has_sampler =
        is_image && access->sampler &&
        start_access_need(gatherer, access, access->sampler, access->sampler_element, &sampler);
    if (has_sampler) {
        sampler.traits = traits_asked_of_sampler(access->usage);
        add_need(gatherer, &sampler);
    }
    if (!start_access_need(gatherer, access, access->variable, access->element, &need)) return;
    if (is_image)
        add_image_need(gatherer, need, has_sampler ? &sampler : NULL);
    else
        add_buffer_need(gatherer, need);
}

// "Descriptors that are statically used must have been populated", whether or not an access could be traced.
static void gather_static_use(Gatherer *gatherer, const VariableUse *use) {
    DescriptorNeed need;
    if (!start_need(gatherer, use->variable, &need) || !(need.flags & NEED_IS_STATIC)) return;
    uint64_t elements = is_array_type(use->variable->type) && need.count > 1 ? use->elements_used : 1;
    if (elements == UINT64_MAX) {
        need.flags |= NEED_ANY_ELEMENT;
        add_need(gatherer, &need);
        return;
    }
    const ShaderType *image = image_type_of(use->variable);
    // The top bit stands for many elements.
    for (elements &= UINT64_MAX >> 1; elements; elements &= elements - 1) {
        need.element.constant = lowest_set_bit(elements);
        if (word_map_get(&gatherer->covered, element_key(gatherer, &need))) continue;
        if (image && !need.stage->entry->resource_accesses && use->access & (ACCESS_READ | ACCESS_WRITTEN))
            need.traits = traits_asked_of_view(image, 0, 0);
        add_need(gatherer, &need);
    }
}

uint32_t heaps_used_by(const Stage *stage, const VariableUse *use) {
    uint32_t builtin = use->variable->qualifiers.builtin;
    if (!stage_uses_heaps(stage) || !(use->access & ACCESS_USED)) return 0;
    if (builtin == SpvBuiltInResourceHeapEXT) return HEAP_OF_RESOURCES;
    if (builtin == SpvBuiltInSamplerHeapEXT) return HEAP_OF_SAMPLERS;
    if (!uses_descriptor(use)) return 0;
    // A mapping may give a buffer by its address and may embed a sampler, but an image is always in the heap.
    VkDescriptorType type = natural_descriptor_type(use->variable);
    bool has_sampler =
        type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    bool is_in_heap =
        image_type_of(use->variable) || (type != VK_DESCRIPTOR_TYPE_SAMPLER && !stage->maps_addresses);
    return (is_in_heap ? HEAP_OF_RESOURCES : 0) |
           (has_sampler && !stage->embeds_samplers ? HEAP_OF_SAMPLERS : 0);
}

static void note_set_use(Gatherer *gatherer, const ShaderVariable *variable) {
    const PipelineLayout *layout = gatherer->needs->program->layout;
    if (!layout || variable->set >= SET_LIMIT || !find_binding(layout, variable->set, variable->binding))
        return;
    if (natural_descriptor_type(variable) != VK_DESCRIPTOR_TYPE_SAMPLER)
        ++*word_map_at(gatherer->scratch, &gatherer->views, binding_key(variable));
    if (gatherer->needs->set_mask >> variable->set & 1) return;
    gatherer->needs->set_mask |= 1U << variable->set;
    gatherer->needs->uses_descriptor_buffers |=
        (layout->sets[variable->set]->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT) != 0;
    gatherer->sets[variable->set] = (SetNeeds){.compatible_key = layout->set_keys[variable->set].compatible,
                                               .stage = gatherer->stage,
                                               .variable = variable};
}

static void gather_stage(Gatherer *gatherer, const Stage *stage) {
    const EntryPoint *entry = stage->entry;
    gatherer->stage = stage;
    gatherer->views = gatherer->covered = (WordMap){0};
    EACH (const VariableUse, use, entry->uses, entry->use_count) {
        gatherer->needs->heaps |= heaps_used_by(stage, use);
        if (uses_descriptor(use)) note_set_use(gatherer, use->variable);
    }
    if (entry->resource_accesses) {
        uint64_t earlier_words = gatherer->needs->push_words;
        gatherer->needs->push_words |= entry->resource_accesses->push_words;
        EACH (const ResourceAccess, access, entry->resource_accesses->items, entry->resource_accesses->count)
            gather_access(gatherer, access);
        // Banks move the blocks.
        if (declares_capability(stage->reflection, SpvCapabilityPushConstantBanksNV))
            gatherer->needs->push_words = earlier_words;
    }
    EACH (const VariableUse, use, entry->uses, entry->use_count)
        if (uses_descriptor(use)) gather_static_use(gatherer, use);
}

// Of the needs that one fault breaks, the first is reported: one that surely runs, and that reaches furthest.
static int compare_needs(const void *first, const void *second) {
    const DescriptorNeed *a = first, *b = second;
    if (a->set != b->set) return a->set < b->set ? -1 : 1;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void sort_needs(NeedArray *array) {
    uint32_t position = 0;
    ARRAY_EACH (DescriptorNeed, need, *array) {
        bool is_sure = need->access && certainty_before_draws(need->stage, need->access) == SURELY_RUNS;
        need->is_sure = is_sure;
        need->rank = (uint64_t)!is_sure << 63 | (uint64_t)(UINT32_MAX - need->bytes) << 31 | position++;
    }
    if (array->count > 1) qsort(array->items, array->count, sizeof *array->items, compare_needs);
}

static uint64_t key_with_need(uint64_t key, const DescriptorNeed *need) {
    const uint64_t parts[] = {need->element.constant, need->offset.constant};
    key = key_with_bytes(key_with_bytes(key, need, offsetof(DescriptorNeed, element)), parts, sizeof parts);
    return need->sampler ? key_with_need(key, need->sampler) : key;
}

static void keep_needs(Gatherer *gatherer) {
    DrawNeeds *needs = gatherer->needs;
    sort_needs(&gatherer->fixed);
    sort_needs(&gatherer->varying);
    const DescriptorNeed *fixed = ARENA_COPY(gatherer->keep, gatherer->fixed.items, gatherer->fixed.count);
    EACH (const DescriptorNeed, need, fixed, gatherer->fixed.count) {
        SetNeeds *set = &gatherer->sets[need->set];
        if (!set->count++) set->items = need;
        set->key = key_with_need(set->key | 1, need);
    }
    EACH (SetNeeds, set, gatherer->sets, SET_LIMIT) set->key |= 1;
    uint32_t set_count = needs->set_mask ? highest_set_bit(needs->set_mask) + 1 : 0;
    needs->sets = ARENA_COPY(gatherer->keep, gatherer->sets, set_count);
    needs->varying = ARENA_COPY(gatherer->keep, gatherer->varying.items, gatherer->varying.count);
    needs->varying_count = gatherer->varying.count;
    needs->addresses = ARENA_COPY(gatherer->keep, gatherer->addresses.items, gatherer->addresses.count);
    needs->address_count = gatherer->addresses.count;
    EACH (const SetNeeds, set, needs->sets, set_count)
        EACH (const DescriptorNeed, need, set->items, set->count)
            needs->reads_input_attachments |= need->binding->type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT;
    needs->has_rare_needs = needs->varying_count || needs->address_count || needs->heaps;
}

const DrawNeeds *gather_draw_needs(Arena *scratch, Arena *keep, const Program *program) {
    const PipelineLayout *layout = program->layout;
    DrawNeeds *needs = ARENA_NEW(keep, DrawNeeds, 1);
    needs->program = program;
    needs->key = key_with_value(1, layout ? layout->key : 0);
    needs->uses_descriptor_buffers = (program->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT) != 0;
    Gatherer gatherer = {.scratch = scratch, .keep = keep, .needs = needs};
    EACH (const Stage, stage, program->stages, program->stage_count) {
        needs->key = key_with_value(needs->key, stage->key ? stage->key : (uintptr_t)stage);
        if (stage_uses_heaps(stage)) needs->push_key = PUSH_DATA_KEY;
        if (stage->entry) gather_stage(&gatherer, stage);
    }
    if (layout) needs->push_key = layout->push_key;
    // What lies outside the layout's ranges was reported with the program.
    uint64_t in_ranges = needs->push_key == PUSH_DATA_KEY ? UINT64_MAX : 0;
    if (layout)
        EACH (const VkPushConstantRange, range, layout->push_ranges, layout->push_range_count)
            in_ranges |= push_word_mask(range->offset, range->size);
    needs->push_words &= in_ranges;
    keep_needs(&gatherer);
    return needs;
}
