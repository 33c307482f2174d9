// The memory that a shader's variables take, and that it shares with the host.
#pragma once

#include "shader_val/specialize/specialize.h"

// How the variables of one storage class may be laid out: "Workgroup" in the chapter on shaders.
typedef enum Packing { PACKED_TIGHTLY, PACKED_AS_STORAGE_BUFFER } Packing;

typedef ARRAY(const ShaderVariable *) VariableList;

VariableList used_variables(Arena *arena, const EntryPoint *entry, SpvStorageClass storage_class);
// All are in bytes.
uint32_t packed_size(const Specialization *specialization, const ShaderType *type, Packing packing);
uint64_t total_size(const Specialization *specialization, VariableList variables, Packing packing);
// The most that a driver may count for the variables that the entry point uses.
uint64_t shared_memory_size(Arena *scratch, const Specialization *specialization, const EntryPoint *entry);

// A buffer, the push constants or a shader record.
bool is_host_visible(const ShaderVariable *variable);
