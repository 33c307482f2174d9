// What the checks of variables, accesses and access chains share.
#pragma once

#include "shader_val/checks/types/memory_state.h"
#include "shader_val/module/pointer_tracing.h"

static inline bool relaxes_pointers(const Module *m) {
    return m->options->relax_logical_pointer || m->options->before_hlsl_legalization;
}

// Whether a pointer of that storage class may be chosen at run time.
static inline bool allows_variable_pointer(const Module *m, uint32_t storage_class) {
    return storage_class == SpvStorageClassStorageBuffer
               ? m->has_capability[CAP_VariablePointersStorageBuffer]
               : storage_class == SpvStorageClassWorkgroup && m->has_capability[CAP_VariablePointers];
}

// Reports the instruction unless it may make or take a variable pointer of that type.
bool check_variable_pointer(Module *m, const Instruction *instruction, const Type *pointer);
// For a type that the instruction reads through an untyped pointer: queues it for the layout rules, or
// reports that it has a layout where there must be none.
void note_untyped_access(Module *m, const Instruction *instruction, uint32_t pointer_id, const Type *type);
// `what` has a layout in a storage class that forbids one.
void report_forbidden_layout(Module *m, const Instruction *instruction, const char *what, const Type *type,
                             uint32_t storage_class) COLD;

// small_types.c: whether that storage class can hold scalars of 8 or 16 bits. `type` may be NULL.
bool can_store_width(const Module *m, uint32_t storage_class, uint32_t width, const Type *type);
bool check_sub_byte_storage(Module *m, const Instruction *instruction, const Type *type,
                            uint32_t storage_class);
void check_small_type_variable(Module *m, const Instruction *instruction, const Type *type);

// heaps.c
bool check_descriptor_source(Module *m, const Instruction *instruction);
