// What a reflection keeps of the graphs of SPV_ARM_graph.
#pragma once

#include "shader_val/reflect/reflection.h"

typedef struct GraphTensor {
    const ShaderVariable *variable; // NULL for a graph constant
    uint32_t constant_id;
    const ShaderType *element;
    uint32_t rank;
    const Amount *shape; // NULL if its type has none
    Origin origin;
} GraphTensor;

struct GraphEntry {
    const char *name; // as the module spells it
    uint32_t variable_count, constant_count;
    const GraphTensor *variables; // of its interface
    const GraphTensor *constants; // that its graph uses
};

struct Builder;

// A module with errors gets no graphs.
void reflect_graphs(struct Builder *builder, Reflection *reflection);
