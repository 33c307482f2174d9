// How many locations and captured bytes a type takes. An array of specialized length counts as one element.
#include "shader_val/checks/interface/interface.h"

static Footprint of_numbers(const Type *type) {
    const Type *column = type->kind == KIND_MATRIX ? type->element : type;
    uint64_t columns = type->kind == KIND_MATRIX ? type->count : 1;
    return (Footprint){saturate(columns * (column->width == 64 && column->count > 2 ? 2 : 1)),
                       saturate(saturate(columns * column->count) * (uint64_t)(column->width / 8))};
}

static Footprint of_struct(const Footprint *known, const Type *type) {
    uint64_t locations = 0, bytes = 0;
    bool has_member_location = false;
    EACH (const Member, member, type->members, type->count) {
        Footprint part = known[type_of_one_view(member->type, &member->qualifiers)->index];
        locations += part.locations;
        bytes = round_up(bytes, member->type->holds & (HOLDS_INT64 | HOLDS_FLOAT64) ? 8 : 1) +
                part.captured_bytes;
        has_member_location |= part.has_member_location || member->qualifiers.location != ABSENT;
    }
    return (Footprint){saturate(locations), saturate(bytes), has_member_location};
}

static Footprint of_array(Footprint element, const Type *type) {
    uint64_t length = MAX(type->count, 1);
    return (Footprint){saturate(length * element.locations), saturate(length * element.captured_bytes),
                       element.has_member_location};
}

// A type comes after its parts, so one sweep serves all structs.
static Footprint *measure_all_types(Module *m) {
    Footprint *known = ARENA_NEW(m->arena, Footprint, m->types.count);
    ARRAY_EACH (Type *const, item, m->types) {
        const Type *type = *item;
        if (is_poisoned(m, type->id)) continue;
        known[type->index] = type->kind == KIND_STRUCT ? of_struct(known, type)
                             : type->kind & KIND_ARRAY ? of_array(known[type->element->index], type)
                                                       : of_numbers(type);
    }
    return known;
}

Footprint footprint_of(Module *m, const Type *type) {
    if (!(type->kind & (KIND_STRUCT | KIND_ARRAY))) return of_numbers(type);
    if (type->kind & KIND_ARRAY && !(type->element->kind & (KIND_STRUCT | KIND_ARRAY)))
        return of_array(of_numbers(type->element), type);
    if (!m->interfaces->footprints) m->interfaces->footprints = measure_all_types(m);
    return m->interfaces->footprints[type->index];
}
