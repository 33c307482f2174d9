// Makes the reflection of a module that has been checked.
#pragma once

#include "shader_val/module/type_copies.h"
#include "shader_val/reflect/reflection.h"

// NULL if the module is too damaged to describe.
const Reflection *build_reflection(Module *m, const void *code, Arena *keep);

typedef struct Builder {
    Module *m;
    Arena *keep;
    TypeCopier copier;
    const ShaderVariable **variables; // by the index in Module.variables
    ARRAY(SpecConstant) constants;
    WordMap constant_indexes; // by id and component
    const SourceLine *last_source;
} Builder;

// These make what they return in `keep`, once.

// builder.c
Origin reflect_origin(Builder *builder, uint32_t offset);
// NULL for NULL.
const char *reflect_name(Builder *builder, const char *name);
// NULL unless the id is a global variable that is not Private.
const ShaderVariable *reflect_variable(const Builder *builder, uint32_t id);
// NULL for &no_type.
const ShaderType *reflect_type(Builder *builder, const Type *type);

// spec_constants.c
void reflect_spec_constants(Builder *builder);
// Of a scalar constant; any other id gives an amount that is never known.
Amount reflect_amount(Builder *builder, uint32_t id);
Amount reflect_component(Builder *builder, uint32_t vector, uint32_t component);
void reflect_spec_checks(Builder *builder, const void *code, Reflection *reflection);

// uses.c: fills the uses of each of the entry points, which are in the order of Module.entries.
void reflect_uses(Builder *builder, EntryPoint *entry_points);

// resources/accesses.c: likewise their resource accesses.
void reflect_resource_accesses(Builder *builder, EntryPoint *entry_points);
