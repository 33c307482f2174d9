// The decorations of ids and of struct members.
#pragma once

#include "shader_val/module/module.h"

// All of an id's decorations, those of its members included, latest first.
#define EACH_DECORATION(decoration, m, id)                                                                   \
    for (const Decoration *decoration = &(m)->decorations.items[(m)->ids[id].decorations];                   \
         decoration != (m)->decorations.items; decoration = &(m)->decorations.items[decoration->next])

// Of the id itself; NULL if it is not there. Members have the common ones in their Qualifiers.
const Decoration *find_decoration(const Module *m, uint32_t id, SpvDecoration kind);
// Its first operand, or ABSENT.
uint32_t decoration_value(const Module *m, uint32_t id, SpvDecoration kind);

// For the decoder.
void record_decoration(Module *m, const Instruction *instruction);
void qualify_type(const Module *m, Type *type);
void qualify_variable(const Module *m, Variable *variable);
