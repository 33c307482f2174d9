// Lowers variables and access chains to locations, and the steps of device addresses to arithmetic.
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/module/constants.h"

// In the other stages, invocations share their outputs.
enum { STAGES_OWNING_OUTPUTS = STAGE_VERTEX | STAGE_EVALUATION | STAGE_GEOMETRY | STAGE_FRAGMENT };

static bool has_slots(const Lowering *l, const Type *pointer) {
    bool is_own =
        pointer->storage_class == SpvStorageClassFunction ||
        pointer->storage_class == SpvStorageClassPrivate ||
        (pointer->storage_class == SpvStorageClassOutput && l->entry->stage & STAGES_OWNING_OUTPUTS);
    return is_own && pointer->kind == KIND_TYPED_POINTER &&
           !(pointer->element->kinds_held & (KIND_RAY_QUERY | KIND_HIT_OBJECT));
}

static void add_slots(Lowering *l, Location *location, const uint32_t *words, const Type *type) {
    location->first_slot = l->slots.count;
    location->slot_count = size_of(l, type);
    l->has_failed |= type->holds & HOLDS_LOGICAL_POINTER;
    bool has_initializer = word_count_of(words) > OpVariable_Initializer;
    uint32_t initial = has_initializer ? value_of(l, words[OpVariable_Initializer]) : 1, origin = 0,
             undefined = 0;
    if (!has_initializer && follows_undefined(l)) {
        origin = add_site(l, (Site){.offset = l->m->ids[words[2]].offset,
                                    .subject = words[2],
                                    .action = location->storage_class == SpvStorageClassOutput ? ACTION_OUTPUT
                                                                                               : ACTION_NONE,
                                    .is_never_stored = true});
        undefined = add_term(l, TERM_UNDEFINED, origin, 0, 0, 0);
    }
    // No join looks further back than the function's start, so this needs no change to be noted.
    for (uint32_t i = 0; i < location->slot_count; i++)
        ARRAY_PUSH(l->m->arena, l->slots,
                   (Slot){.term = undefined ? undefined : l->scalars.items[initial + i], .origin = origin});
    l->budget -= location->slot_count;
}

uint32_t lower_variable(Lowering *l, uint32_t id) {
    const Module *m = l->m;
    const Type *pointer = m->ids[id].type;
    Location location = {.variable = id, .storage_class = pointer->storage_class, .place = id};
    if (has_slots(l, pointer)) add_slots(l, &location, words_of(m, id), pointer->element);
    if (pointer->storage_class == SpvStorageClassOutput && global_variable(m, id)) {
        l->output_indexes[m->ids[id].index] = l->outputs.count;
        ARRAY_PUSH(
            m->arena, l->outputs,
            (StoredOutput){.variable = id, .scalars = global_variable(m, id)->initializer ? UINT64_MAX : 0});
    }
    ARRAY_PUSH(m->arena, l->locations, location);
    return l->locations.count - 1;
}

static uint32_t converted(Lowering *l, uint32_t id, uint32_t width) {
    uint32_t term = scalar_of_id(l, id, 0);
    if (!term) return add_opaque(l);
    return l->m->ids[id].type->width == width ? term : add_fold(l, SpvOpSConvert, width, term, 0);
}

static uint32_t add_multiple(Lowering *l, uint32_t base, uint32_t index, uint32_t stride, uint32_t width) {
    uint32_t step =
        stride == 1 ? index : add_fold(l, SpvOpIMul, width, index, add_constant(l, width, stride));
    return base ? add_fold(l, SpvOpIAdd, width, base, step) : step;
}

// Among the scalars of the variable.
static void step_scalars(Lowering *l, Location *location, const Type *type, uint32_t id, uint64_t fixed) {
    if (location->scalar == ABSENT) return;
    if (l->shapes[type->index].is_collapsed) {
        location->is_weak = true;
        if (type->kind == KIND_STRUCT) location->scalar = ABSENT;
    } else if (fixed < type->count) {
        location->scalar += offset_of_part(l->shapes, type, (uint32_t)fixed);
    } else {
        uint32_t stride = size_of(l, type->element);
        uint64_t before = location->shifts ? location->shifts : 1;
        for (uint32_t i = 0; i < type->count; i++) location->shifts |= before << i * stride;
        if (location->slot_count || location->storage_class == SpvStorageClassInput)
            location->shift = add_multiple(l, location->shift, converted(l, id, 32), stride, 32);
    }
}

// In memory. Shared memory needs all indexes in the key, since a constant may meet a dynamic one.
static void step_memory(Lowering *l, Location *location, const Type *type, uint32_t id, uint64_t fixed) {
    bool is_fixed = fixed != UINT64_MAX;
    if (is_fixed && !(type->kind & KIND_ARRAY) && !l->shapes[type->index].is_collapsed) {
        location->part += fixed < type->count ? offset_of_part(l->shapes, type, (uint32_t)fixed) : 0;
        return;
    }
    location->place = mix_words(location->place, location->part);
    location->part = 0;
    if (type->kind == KIND_STRUCT || (is_fixed && !is_shared(location))) {
        location->place = mix_words(location->place, fixed + 1);
        return;
    }
    uint32_t index = converted(l, id, 32);
    location->key = location->key ? add_term(l, TERM_KEY, 0, location->key, index, 0) : index;
    location->index_count += location->index_count < UINT8_MAX;
}

static uint32_t step_address(Lowering *l, const uint32_t *words, const Type *pointer) {
    const Module *m = l->m;
    const Type *type = pointer->element;
    uint32_t address = converted(l, words[OpAccessChain_Base], pointer->width), word = OpAccessChain_Indexes;
    if (opcode_of(words) == SpvOpPtrAccessChain || opcode_of(words) == SpvOpInBoundsPtrAccessChain) {
        if (pointer->array_stride == ABSENT) return 1;
        address = add_multiple(l, address, converted(l, words[word++], 64), pointer->array_stride, 64);
    }
    for (; word < word_count_of(words); word++) {
        uint64_t member = 0;
        add_uses(l, ACTION_INDEX, 0, value_of(l, words[word]), 1);
        if (type->kind == KIND_STRUCT && constant_value(m, words[word], &member) && member < type->count) {
            uint32_t offset = type->members[member].qualifiers.offset;
            // The columns of a matrix may be spread over its rows.
            if (offset == ABSENT ||
                (type->members[member].matrix_stride != ABSENT && word + 1 < word_count_of(words)))
                return 1;
            if (offset) address = add_fold(l, SpvOpIAdd, 64, address, add_constant(l, 64, offset));
        } else {
            uint32_t stride = type->kind & KIND_VECTOR  ? type->width / 8
                              : type->kind & KIND_ARRAY ? type->array_stride
                                                        : ABSENT;
            if (stride == ABSENT) return 1;
            address = add_multiple(l, address, converted(l, words[word], 64), stride, 64);
        }
        type = type_of_part(type, (uint32_t)member);
    }
    push_scalar(l, address);
    return l->scalars.count - 1;
}

void lower_access_chain(Lowering *l, const uint32_t *words) {
    const Module *m = l->m;
    const Type *pointer = m->ids[words[OpAccessChain_Base]].type, *type = pointer->element;
    l->budget -= word_count_of(words) / 4;
    if (!is_logical_pointer(pointer)) {
        l->values[words[2]] = step_address(l, words, pointer);
        return;
    }
    uint32_t base = value_of(l, words[OpAccessChain_Base]);
    Location location = l->locations.items[base];
    if (opcode_of(words) != SpvOpAccessChain && opcode_of(words) != SpvOpInBoundsAccessChain) {
        l->has_failed |= location.slot_count != 0;
        l->values[words[2]] = 1;
        return;
    }
    for (uint32_t word = OpAccessChain_Indexes; word < word_count_of(words) && type->kind; word++) {
        uint64_t fixed;
        if (!constant_value(m, words[word], &fixed)) fixed = UINT64_MAX;
        if (fixed >= type->count) {
            uint32_t index = scalar_of_id(l, words[word], 0);
            ARRAY_PUSH(m->arena, l->steps,
                       (IndexStep){.index = index, .previous = location.steps, .container = type});
            location.steps = l->steps.count - 1;
        }
        if (!(type->kind & (KIND_VECTOR | KIND_MATRIX | KIND_ARRAY | KIND_STRUCT))) {
            location.scalar = ABSENT;
            location.key = add_opaque(l);
        } else {
            if (location.slot_count || location.storage_class == SpvStorageClassOutput ||
                (location.storage_class == SpvStorageClassInput && l->concerns & CONCERN_INPUT_ELEMENTS))
                step_scalars(l, &location, type, words[word], fixed);
            if (!location.slot_count) step_memory(l, &location, type, words[word], fixed);
        }
        type = type_of_part(type, (uint32_t)fixed);
    }
    l->values[words[2]] = l->locations.count;
    ARRAY_PUSH(m->arena, l->locations, location);
}
