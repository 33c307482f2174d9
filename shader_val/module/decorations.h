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

// The rest is for the decoder.

// Groups multiply, so that a small module could ask for any number.
enum { DECORATION_LIMIT = 1 << 21 };

void record_decoration_group(Module *m, const Instruction *instruction);
void refuse_decorations(Module *m, const Instruction *instruction);
void qualify_type(const Module *m, Type *type);
void qualify_variable(const Module *m, Variable *variable);

static ALWAYS_INLINE void attach_decoration(Module *m, Decoration decoration) {
    Id *target = &m->ids[decoration.target];
    decoration.next = target->decorations;
    target->decorations = m->decorations.count;
    if (UNLIKELY(decoration.kind == SpvDecorationFPRoundingMode)) target->flags |= ID_ROUNDED;
    if (decoration.kind == SpvDecorationBuiltIn && decoration.operands[0] == SpvBuiltInWorkgroupSize &&
        decoration.member == ABSENT)
        m->workgroup_size = decoration.target;
    ARRAY_PUSH(m->arena, m->decorations, decoration);
}

static ALWAYS_INLINE void record_decoration(Module *m, const Instruction *instruction, uint32_t opcode) {
    const uint32_t *words = instruction->words;
    bool is_of_member = opcode == SpvOpMemberDecorate || opcode == SpvOpMemberDecorateIdEXT ||
                        opcode == SpvOpMemberDecorateString;
    uint32_t kind_word = is_of_member ? OpMemberDecorate_Decoration : OpDecorate_Decoration;
    if (is_of_member || opcode == SpvOpDecorate || opcode == SpvOpDecorateId || opcode == SpvOpDecorateString)
        attach_decoration(
            m, (Decoration){.kind = words[kind_word],
                            .target = words[OpDecorate_Target],
                            .member = is_of_member ? MIN(words[OpMemberDecorate_Member], ABSENT - 1) : ABSENT,
                            .offset = offset_of(m, instruction),
                            .operands = words + kind_word + 1});
    else
        record_decoration_group(m, instruction);
    if (UNLIKELY(m->decorations.count > DECORATION_LIMIT)) refuse_decorations(m, instruction);
}
