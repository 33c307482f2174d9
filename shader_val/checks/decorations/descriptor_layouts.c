// The layout of descriptors in a heap, where the user has said how large they are on the device.
#include "decorations_hooks.h"
#include "decorations_rules.h"
#include "shader_val/checks/types/types.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/type_copies.h"

#include <inttypes.h>
#include <stdlib.h>

// Sizes saturate here, far above any offset.
#define SIZE_LIMIT ((uint64_t)1 << 32)

// What is known of a type: both are lower bounds.
typedef struct Footprint {
    uint64_t size;
    uint32_t alignment;
} Footprint;

static Footprint descriptor_footprint(const Module *m, const Type *type) {
    DescriptorKind kind = type->kind == KIND_SAMPLER                       ? DESCRIPTOR_SAMPLER
                          : type->kind & (KIND_IMAGE | KIND_SAMPLED_IMAGE) ? DESCRIPTOR_IMAGE
                          : type->kind == KIND_TENSOR                      ? DESCRIPTOR_TENSOR
                                                                           : DESCRIPTOR_BUFFER;
    DescriptorLayout layout = m->options->descriptor_layouts[kind];
    uint32_t alignment = MAX(layout.alignment, 1);
    return (Footprint){round_up(layout.size, alignment), alignment};
}

// Of an ArrayStrideIdEXT or an OffsetIdEXT; ABSENT if it is not known.
static uint32_t bytes_of(const Module *m, const Decoration *decoration) {
    uint32_t id = decoration->operands[0];
    if (!m->ids[id].offset || m->ids[id].flags & ID_POISON) return ABSENT;
    if (m->ids[id].opcode == SpvOpConstantSizeOfEXT) {
        uint64_t size =
            descriptor_footprint(m, declared_type(m, words_of(m, id)[OpConstantSizeOfEXT_Type])).size;
        return size ? saturate(size) : ABSENT;
    }
    uint64_t value;
    return judged_value(m, id, &value) ? saturate(value) : ABSENT;
}

static Footprint footprint_of(Module *m, const Footprint *footprints, const Type *type) {
    if (type->holds & HOLDS_DESCRIPTOR) return footprints[type->index];
    // Other data has a size whatever the device; a matrix's would depend on its member.
    return (Footprint){type->kinds_held & KIND_MATRIX ? 0 : measure_of(m, type).size, 1};
}

static Footprint check_array(Module *m, const Footprint *footprints, const Type *type) {
    const Decoration *by_id = find_decoration(m, type->id, SpvDecorationArrayStrideIdEXT);
    uint32_t stride = by_id ? bytes_of(m, by_id) : type->array_stride, offset = m->ids[type->id].offset;
    Footprint element = footprints[type->element->index];
    if (stride == ABSENT) return element;
    if (stride % element.alignment)
        report(m, AT_OFFSET(offset, &rule_layout_alignment),
               "in a descriptor heap, `%s` has a stride of %u, which is not a multiple of %u",
               type_name(m, type), stride, element.alignment);
    else if (stride < element.size)
        report(m, AT_OFFSET(offset, &rule_layout_overlap),
               "in a descriptor heap, `%s` has a stride of %u, but an element takes %" PRIu64 " bytes",
               type_name(m, type), stride, element.size);
    uint64_t last_start = MIN((uint64_t)(MAX(type->count, 1) - 1) * stride, SIZE_LIMIT);
    return (Footprint){MIN(last_start + element.size, SIZE_LIMIT), element.alignment};
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Sorted keys of each member's offset and index; those with no known offset come last.
static const uint64_t *members_by_offset(Module *m, const Type *type) {
    uint64_t *keys = ARENA_RAW(m->arena, uint64_t, type->count);
    for (uint32_t index = 0; index < type->count; index++)
        keys[index] = pair_key(type->members[index].qualifiers.offset, index);
    EACH_DECORATION (decoration, m, type->id)
        if (decoration->kind == SpvDecorationOffsetIdEXT && decoration->member < type->count)
            keys[decoration->member] = pair_key(bytes_of(m, decoration), decoration->member);
    qsort(keys, type->count, sizeof *keys, compare_keys);
    return keys;
}

static Footprint check_struct(Module *m, const Footprint *footprints, const Type *type) {
    const uint64_t *keys = members_by_offset(m, type);
    Footprint whole = {0, 1};
    for (uint32_t place = 0; place < type->count; place++) {
        uint32_t offset = (uint32_t)(keys[place] >> 32), index = (uint32_t)keys[place];
        Footprint part = footprint_of(m, footprints, type->members[index].type);
        whole.alignment = MAX(whole.alignment, part.alignment);
        if (offset == ABSENT) continue;
        if (offset % part.alignment)
            report(m, AT_OFFSET(m->ids[type->id].offset, &rule_layout_alignment),
                   "in a descriptor heap, %s of struct %s is at offset %u, which is not a multiple of %u",
                   member_name(m, type, index), id_name(m, type->id), offset, part.alignment);
        else if (offset < whole.size)
            report(m, AT_OFFSET(m->ids[type->id].offset, &rule_layout_overlap),
                   "in a descriptor heap, %s of struct %s is at offset %u, but the members before it take "
                   "%" PRIu64 " bytes",
                   member_name(m, type, index), id_name(m, type->id), offset, whole.size);
        whole.size = MIN(MAX(whole.size, offset + part.size), SIZE_LIMIT);
    }
    return whole;
}

// By Type.index: whether an untyped access chain walks through the type in a heap.
static const bool *types_in_heaps(Module *m) {
    bool *is_in_heap = ARENA_NEW(m->arena, bool, m->types.count);
    EACH_INSTRUCTION (words, m, m->functions_offset, m->word_count) {
        if (!(opcode_info(opcode_of(words))->flags & OPCODE_IS_ACCESS_CHAIN)) continue;
        const Type *type = declared_type(m, words[OpUntypedAccessChainKHR_BaseType]);
        if (type->holds & HOLDS_DESCRIPTOR) is_in_heap[type->index] = true;
    }
    // A type's parts come before it.
    for (uint32_t index = m->types.count; index--;) {
        const Type *type = m->types.items[index];
        if (!is_in_heap[index]) continue;
        if (type->kind & KIND_ARRAY) is_in_heap[type->element->index] = true;
        if (type->kind == KIND_STRUCT)
            EACH (const Member, member, type->members, type->count) is_in_heap[member->type->index] = true;
    }
    return is_in_heap;
}

static bool knows_any_descriptor(const ValidatorOptions *options) {
    EACH (const DescriptorLayout, layout, options->descriptor_layouts, DESCRIPTOR_KIND_COUNT)
        if (layout->size) return true;
    return false;
}

void check_descriptor_layouts(Module *m) {
    if (!m->has_capability[CAP_DescriptorHeapEXT] || m->is_damaged || m->options->skip_block_layout ||
        !knows_any_descriptor(m->options))
        return;
    const bool *is_in_heap = types_in_heaps(m);
    Footprint *footprints = ARENA_NEW(m->arena, Footprint, m->types.count);
    for (uint32_t index = 0; index < m->types.count; index++) {
        const Type *type = m->types.items[index];
        if (!is_in_heap[index] || !(type->holds & HOLDS_DESCRIPTOR)) continue;
        footprints[index] = type->kind == KIND_STRUCT ? check_struct(m, footprints, type)
                            : type->kind & KIND_ARRAY ? check_array(m, footprints, type)
                                                      : descriptor_footprint(m, type);
    }
}
