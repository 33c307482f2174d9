// How the data-flow analyses lay out a composite as a row of scalars.
#pragma once

#include "shader_val/module/module.h"

// No row is longer.
enum { MOST_SCALARS = 256 };

typedef struct Shape {
    uint16_t size;
    // An array of which one element stands for all, or a struct of which nothing is followed.
    bool is_collapsed;
    bool is_exact; // nothing in it is collapsed
} Shape;

// By Type.index.
const Shape *measure_shapes(const Module *m);

static inline uint32_t scalar_count(const Shape *shapes, const Type *type) {
    return type->kind ? shapes[type->index].size : 0;
}

static inline const Type *type_of_part(const Type *type, uint32_t part) {
    return type->kind == KIND_STRUCT ? (part < type->count ? type->members[part].type : &no_type)
                                     : type->element;
}

// Where a member or an element starts among the scalars of a composite that is not collapsed.
uint32_t offset_of_part(const Shape *shapes, const Type *type, uint32_t part);

// Whether each component of the result comes from that component of the operands, which are all ids.
bool works_by_component(uint32_t opcode);
bool glsl_works_by_component(uint32_t number);
// How many components of the vector in that word the instruction uses; ABSENT for all.
uint32_t needed_components(const Module *m, const uint32_t *words, uint32_t word);
