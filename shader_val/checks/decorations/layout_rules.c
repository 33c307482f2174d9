#include "shader_val/checks/decorations/layout_rules.h"
#include "shader_val/module/type_copies.h"

#include "decorations_rules.h"
#include "shader_val/module/constants.h"
#include "types_rules.h"

#include <inttypes.h>
#include <stdlib.h>

// A member of a struct; or an array that stands alone, which is then its own `whole`.
typedef struct Part {
    const Type *whole;
    const Member *member;
} Part;

static const char *part_name(Module *m, Part part) {
    const char *type = type_name(m, part.member->type);
    if (part.whole->kind != KIND_STRUCT) return arena_printf(m->arena, "`%s`", type);
    return arena_printf(m->arena, "%s (`%s`) of struct %s",
                        member_name(m, part.whole, (uint32_t)(part.member - part.whole->members)), type,
                        id_name(m, part.whole->id));
}

static COLD PRINTF_LIKE(4) bool fail_part(LayoutCheck *check, Part part, const Rule *rule, const char *format,
                                          ...) {
    Module *m = check->layouts->m;
    Text text = {m->arena};
    text_printf(&text, "%s ", part_name(m, part));
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    check->fault = text_string(&text);
    check->rule = rule;
    check->culprit = part.whole;
    return false;
}

static bool is_relaxed(LayoutRules rules) {
    return rules == LAYOUT_RELAXED || rules == LAYOUT_RELAXED_EXTENDED;
}

// For each member, whether it has that decoration.
static const bool *members_with(Module *m, const Type *type, SpvDecoration kind) {
    bool *has = ARENA_NEW(m->arena, bool, type->count);
    EACH_DECORATION (decoration, m, type->id)
        if (decoration->kind == kind && decoration->member < type->count) has[decoration->member] = true;
    return has;
}

static bool lacks_stride(const LayoutCheck *check, const Type *type) {
    return type->kind & KIND_ARRAY && check->layouts->types[type->index]->of_array.lacks_stride;
}

static bool overlooks_stride(const LayoutCheck *check, const Member *member) {
    const Type *element = member->type->element;
    if (check->measure == MEASURE_EXACT) return false;
    if (check->rules == LAYOUT_DECORATED)
        return spirv_val_overlooks_stride_decoration(member->type, check->is_in_variable,
                                                     has_array_stride(check->layouts->m, member->type));
    return spirv_val_overlooks_stride(
        member, !lacks_stride(check, element) &&
                    !extent_of(check->layouts, member, element).size[MEASURE_AS_SPIRV_VAL]);
}

static inline bool check_array_decorations(LayoutCheck *check, Part part) {
    return LIKELY(!lacks_stride(check, part.member->type)) || overlooks_stride(check, part.member) ||
           fail_part(check, part, &rule_layout_decoration_missing, "has no ArrayStride");
}

static bool check_decorations(LayoutCheck *check, const Type *type) {
    Module *m = check->layouts->m;
    const bool *is_column_major = NULL, *has_offset_id = NULL;
    for (uint32_t index = 0; index < type->count; index++) {
        const Member *member = &type->members[index];
        Part part = {type, member};
        if (UNLIKELY(member->qualifiers.offset == ABSENT)) {
            if (!has_offset_id) has_offset_id = members_with(m, type, SpvDecorationOffsetIdEXT);
            if (!has_offset_id[index])
                return fail_part(check, part, &rule_layout_decoration_missing, "has no Offset");
        }
        if (!check_array_decorations(check, part)) return false;
        if (member->type->innermost->kind != KIND_MATRIX || !check->is_in_variable) continue;
        if (member->matrix_stride == ABSENT)
            return fail_part(check, part, &rule_layout_decoration_missing, "has no MatrixStride");
        if (member->qualifiers.flags & QUALIFIER_ROW_MAJOR) continue;
        if (!is_column_major) is_column_major = members_with(m, type, SpvDecorationColMajor);
        if (!is_column_major[index])
            return fail_part(check, part, &rule_layout_decoration_missing,
                             "is neither RowMajor nor ColMajor");
    }
    return true;
}

// For a part with a length that can be specialized. `room` is UINT32_MAX if nothing follows it.
static COLD void note_open_length(const LayoutCheck *check, const Type *type, uint32_t room) {
    Module *m = check->layouts->m;
    const Type *element = type->element;
    uint32_t stride = stride_or_zero(type->array_stride);
    // Further elements of such an array can only run into what follows it.
    bool is_plain = type->kind == KIND_SIZED_ARRAY && stride &&
                    !(element->holds & HOLDS_SPECIALIZED_LENGTH) &&
                    (stride % 16 == 0 || element->kind & KIND_SCALAR || !is_relaxed(check->rules));
    if (is_plain && room == UINT32_MAX) return;
    if (!is_plain || !(element->kind & KIND_SCALARS) || !check->is_enforced) {
        validate_again_when_specialized(m);
        return;
    }
    Instruction declaration = definition_of(m, type->id);
    uint64_t most = (room - measure_of(m, element).size) / stride + 1;
    require_constant(m, &declaration, declaration.words[OpTypeArray_Length],
                     (ConstantRule){.rule = &rule_layout_overlap,
                                    .what = "so as not to overlap what follows the array, its length",
                                    .least = 1,
                                    .most = most});
}

// Finds the dimension at fault.
static COLD bool fail_strides(LayoutCheck *check, Part part, uint32_t alignment) {
    for (const Type *array = part.member->type; array->kind & KIND_ARRAY; array = array->element) {
        uint32_t stride = array->array_stride;
        uint64_t size = extent_of(check->layouts, part.member, array->element).size[check->measure];
        if (stride == ABSENT) continue;
        if (stride % alignment)
            return fail_part(check, part, &rule_layout_alignment,
                             "has ArrayStride %u, which is not a multiple of %u", stride, alignment);
        if (stride < size || !stride)
            return fail_part(check, part, &rule_layout_overlap,
                             "has ArrayStride %u, but an element takes %" PRIu64 " bytes", stride, size);
    }
    return true;
}

static bool check_strides(LayoutCheck *check, Part part, uint32_t alignment) {
    const Member *member = part.member;
    const Type *type = member->type;
    uint32_t matrix_stride = member->matrix_stride;
    if (type->innermost->kind == KIND_MATRIX && matrix_stride != ABSENT) {
        if (matrix_stride % alignment)
            return fail_part(check, part, &rule_layout_alignment,
                             "has MatrixStride %u, which is not a multiple of %u", matrix_stride, alignment);
        if (check->measure == MEASURE_EXACT && matrix_stride < matrix_vector_size(member))
            return fail_part(check, part, &rule_layout_overlap,
                             "has MatrixStride %u, but each of its vectors takes %u bytes", matrix_stride,
                             matrix_vector_size(member));
    }
    if (!(type->kind & KIND_ARRAY)) return true;
    const ArrayShape *shape = &check->layouts->types[type->index]->of_array;
    Extent element = extent_of(check->layouts, member, type->innermost);
    if (UNLIKELY(shape->stride_bits % alignment || shape->has_zero_stride ||
                 shape->room[check->measure] < (int64_t)element.size[check->measure]) &&
        !fail_strides(check, part, alignment))
        return false;
    return true;
}

// Follows a part that straddles at that offset down to the vector that does.
static COLD bool fail_straddle(LayoutCheck *check, Part part, uint64_t offset) {
    for (const Type *type = part.member->type; !(type->kind & KIND_VECTOR);) {
        for (uint64_t index = 0, start = offset;; index++) {
            bool is_struct = type->kind == KIND_STRUCT;
            if (is_struct) part = (Part){type, &type->members[index]};
            if (is_struct && part.member->qualifiers.offset == ABSENT) continue;
            const Type *inner = is_struct ? part.member->type : type->element;
            offset = start + (is_struct ? part.member->qualifiers.offset
                                        : index * stride_or_zero(type->array_stride));
            if (shift_straddles(extent_of(check->layouts, part.member, inner).straddles[check->measure],
                                offset) &
                1) {
                type = inner;
                break;
            }
        }
    }
    return fail_part(check, part, &rule_layout_straddle,
                     "has a vector at byte %" PRIu64 ", which straddles a 16-byte boundary", offset);
}

static inline bool check_placement(LayoutCheck *check, Part part, const Extent *extent) {
    const Type *type = part.member->type;
    uint32_t offset = part.member->qualifiers.offset, alignment = alignment_of(extent, type, check->rules);
    uint32_t needed =
        type->kind & KIND_VECTOR && is_relaxed(check->rules) ? extent->scalar_alignment : alignment;
    if (UNLIKELY(offset & (needed - 1)))
        return fail_part(check, part, &rule_layout_alignment,
                         "is at offset %u, which is not a multiple of %u", offset, needed);
    if (type->kind & (KIND_ARRAY | KIND_MATRIX) && !check_strides(check, part, alignment)) return false;
    return LIKELY(!(shift_straddles(extent->straddles[check->measure], offset) & 1)) ||
           !check->is_outermost || !is_relaxed(check->rules) || fail_straddle(check, part, offset);
}

static inline bool check_gap(LayoutCheck *check, Part part, const Extent *extent, const Member *next) {
    const Type *type = part.member->type;
    uint32_t padded_kinds =
        check->measure == MEASURE_EXACT ? KIND_ARRAY | KIND_STRUCT | KIND_MATRIX : SPIRV_VAL_PADDED_KINDS;
    uint32_t padding = type->kind & padded_kinds && check->rules != LAYOUT_SCALAR
                           ? alignment_of(extent, type, check->rules)
                           : 1;
    uint32_t offset = part.member->qualifiers.offset, next_offset = next->qualifiers.offset;
    uint32_t room = (next_offset & -padding) - offset;

    if (UNLIKELY(extent->size[check->measure] > room)) {
        uint64_t end = offset + extent->size[check->measure];
        Module *m = check->layouts->m;
        return fail_part(check, (Part){part.whole, next}, &rule_layout_overlap,
                         "is at offset %u, but %s%s takes bytes %u to %" PRIu64, next_offset,
                         member_name(m, part.whole, (uint32_t)(part.member - part.whole->members)),
                         end > next_offset ? "" : " with its padding", offset, round_up(end, padding) - 1);
    }
    if (type->holds & HOLDS_SPECIALIZED_LENGTH && check->notes_lengths) note_open_length(check, type, room);
    return true;
}

static int compare_keys(const void *a, const void *b) {
    uint64_t first = *(const uint64_t *)a, second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

// Keys of offset and index, or NULL if the members are in that order already.
static const uint64_t *order_by_offset(Arena *arena, const Type *type) {
    uint32_t index = 1;
    while (index < type->count &&
           type->members[index - 1].qualifiers.offset <= type->members[index].qualifiers.offset)
        index++;
    if (LIKELY(index >= type->count)) return NULL;
    uint64_t *keys = ARENA_RAW(arena, uint64_t, type->count);
    for (index = 0; index < type->count; index++)
        keys[index] = pair_key(type->members[index].qualifiers.offset, index);
    qsort(keys, type->count, sizeof *keys, compare_keys);
    return keys;
}

static bool check_members(LayoutCheck *check, const Type *type) {
    const uint64_t *order = order_by_offset(check->layouts->m->arena, type);
    Part previous = {type};
    const Extent *extent = NULL;
    for (uint32_t place = 0; place < type->count; place++) {
        Part part = {type, &type->members[order ? (uint32_t)order[place] : place]};
        if (part.member->qualifiers.offset == ABSENT) break;
        const Extent *own = &check->layouts->members[part.member - type->members];
        if (!check_placement(check, part, own) || (place && !check_gap(check, previous, extent, part.member)))
            return false;
        previous = part;
        extent = own;
    }
    if (previous.member && previous.member->type->holds & HOLDS_SPECIALIZED_LENGTH && check->notes_lengths)
        note_open_length(check, previous.member->type, UINT32_MAX);
    return true;
}

static bool check_runtime_array(LayoutCheck *check, const Type *type) {
    const Member *last = type->count ? &type->members[type->count - 1] : NULL;
    if (!last || last->type->kind != KIND_RUNTIME_ARRAY) return true;
    EACH (const Member, member, type->members, type->count - 1)
        if (member->qualifiers.offset > last->qualifiers.offset && member->qualifiers.offset != ABSENT)
            return fail_part(check, (Part){type, last}, &rule_runtime_array_placement,
                             "is at offset %u, but another member follows at %u", last->qualifiers.offset,
                             member->qualifiers.offset);
    return true;
}

bool keeps_layout_rules(LayoutCheck *check, const Type *type) {
    if (check->rules == LAYOUT_DECORATED) return type->kind != KIND_STRUCT || check_decorations(check, type);
    if (type->kind == KIND_STRUCT)
        return check_runtime_array(check, type) && check_decorations(check, type) &&
               check_members(check, type);
    if (type->holds & HOLDS_SPECIALIZED_LENGTH && check->notes_lengths)
        note_open_length(check, type, UINT32_MAX);
    Member alone = {type, {.offset = 0}, ABSENT};
    Extent extent = extent_of(check->layouts, &alone, type);
    return check_array_decorations(check, (Part){type, &alone}) &&
           check_placement(check, (Part){type, &alone}, &extent);
}
