// What the parts of the collector share. An operation is begun, given its arguments, and then kept.
#pragma once

#include "shader_val/reflect/collect.h"

enum { ARGUMENT_LIMIT = 4 * MATRIX_ARGUMENT_COUNT + 1 };

typedef struct Collector {
    Builder *builder;
    Module *m;
    ARRAY(Operation) operations;
    WordMap kept;   // by a hash of the group and the operation
    uint32_t group; // the current function, or 0
    Operation draft;
    uint32_t draft_offset;
    Amount arguments[ARGUMENT_LIMIT];
} Collector;

// The operation takes its opcode and its origin from the instruction at `words`.
Operation *begin_operation(Collector *collector, OperationKind kind, const uint32_t *words);
void add_fixed(Collector *collector, uint32_t value);
// A scalar, which need not be a constant.
void add_operand(Collector *collector, uint32_t id);
// The first `count` scalars of a vector.
void add_components(Collector *collector, uint32_t id, uint32_t count);
// The VkComponentTypeKHR of a scalar, or of the scalars of a type.
void add_component_type(Collector *collector, const Type *type);
// The MATRIX_ arguments.
void add_matrix(Collector *collector, const Type *type);
void keep_operation(Collector *collector);

// The id of a constituent of a composite that is spelled out, or 0. A null composite stands for its parts.
uint32_t constituent_of(const Module *m, uint32_t id, uint32_t index);
// The variable that a pointer, an image or a sampled image comes from; NULL if that cannot be told.
const ShaderVariable *source_variable(Collector *collector, uint32_t id);

// declarations.c
void collect_declarations(Collector *collector);
// Whether the device decides if this type is allowed.
bool is_device_dependent(const Type *type);
void collect_type(Collector *collector, const Type *type);

// images.c
void collect_sampling(Collector *collector, const uint32_t *words);
void collect_image_use(Collector *collector, const uint32_t *words);
void collect_image_write(Collector *collector, const uint32_t *words);
void collect_image_filter(Collector *collector, const uint32_t *words);
void collect_interpolation(Collector *collector, const uint32_t *words);

// instructions.c
void collect_instructions(Collector *collector, uint32_t first_offset, uint32_t end_offset);
