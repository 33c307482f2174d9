// The short way through an instruction in a usual form. scripts/opcode_decoders.py strings these steps
// together for each common opcode. They change nothing that matters, and give up on all that might be a
// fault, so the verdicts and messages are decode_by_grammar's alone.
#pragma once

#include "shader_val/checks/pass/entering.h"

// The instruction comes with its words, count and opcode. False if its check has failed.
typedef bool OpcodeDecoder(Module *m, Instruction *instruction);

OpcodeDecoder decode_by_grammar, decode_rare_opcode;
// For an id that the current block has not used yet.
bool decode_after_noting_use(Module *m, Instruction *instruction, uint32_t word);
extern OpcodeDecoder *const opcode_decoders[OWN_DECODER_LIMIT];

// Its ids are those up to OpcodeInfo.id_end, the middle one, and the last ones.
typedef struct UsualForm {
    Module *m;
    Instruction *instruction;
    const uint32_t *words;
    const OpcodeInfo *info;
    const Type *type;
    uint32_t count;
    uint32_t word;      // the next to take
    uint32_t middle_id; // a word, or 0
    uint32_t last_ids;  // the first word of them
} UsualForm;

static ALWAYS_INLINE UsualForm start_form(Module *m, Instruction *instruction, const OpcodeInfo *info) {
    return (UsualForm){.m = m,
                       .instruction = instruction,
                       .words = instruction->words,
                       .info = info,
                       .type = &no_type,
                       .count = instruction->count,
                       .word = info->most_plain_words,
                       .last_ids = instruction->count};
}

// It is long enough and enabled, its result type is a sound type, and its result is new. Code is in a block.
static ALWAYS_INLINE bool has_usual_head(UsualForm *form) {
    const Module *m = form->m;
    const OpcodeInfo *info = form->info;
    if (UNLIKELY(form->count < info->least_words)) return false;
    if (info->requirement && UNLIKELY(!m->decoder->is_met[info->requirement])) return false;
    if (info->section == SECTION_BLOCK && UNLIKELY(!takes_code(m->decoder->section))) return false;
    if (info->flags & OPCODE_HAS_TYPE) {
        uint32_t number = form->words[RESULT_TYPE_WORD];
        if (UNLIKELY(number >= m->bound)) return false;
        const Id *type = &m->ids[number];
        if (UNLIKELY((type->flags & (ID_TYPE | ID_POISON)) != ID_TYPE || !type->offset)) return false;
        form->type = type->declared;
    }
    if (!(info->flags & OPCODE_HAS_RESULT)) return true;
    uint32_t result = form->words[info->first_operand - 1];
    return LIKELY(result) && LIKELY(result < m->bound) &&
           LIKELY(!(m->ids[result].opcode | m->ids[result].flags));
}

// It has only ids and then one-word literals. The steps below take what follows those.
static ALWAYS_INLINE bool is_plain(const UsualForm *form) {
    return form->count <= form->info->most_plain_words;
}

static ALWAYS_INLINE bool is_at_end(const UsualForm *form) {
    return form->word == form->count;
}

static ALWAYS_INLINE bool take_literal(UsualForm *form) {
    return form->word++ < form->count;
}

static ALWAYS_INLINE bool take_middle_id(UsualForm *form) {
    form->middle_id = form->word;
    return take_literal(form);
}

static ALWAYS_INLINE bool take_last_ids(UsualForm *form, uint32_t least, uint32_t most) {
    uint32_t count = form->count - form->word;
    form->last_ids = form->word;
    form->word = form->count;
    return count >= least && count <= most;
}

static ALWAYS_INLINE bool take_id_pairs(UsualForm *form) {
    return (form->count - form->word) % 2 == 0 && take_last_ids(form, 0, UINT32_MAX);
}

static ALWAYS_INLINE bool take_string(UsualForm *form) {
    while (form->word < form->count) {
        uint32_t bytes = form->words[form->word++];
        if ((bytes - 0x01010101) & ~bytes & 0x80808080) return true;
    }
    return false;
}

// Of 32 or 64 bits, or a narrower one whose sign bit and all above it are clear.
static ALWAYS_INLINE bool take_number(UsualForm *form) {
    uint32_t width = form->type->width, left = form->count - form->word, first = form->word;
    form->word = form->count;
    if (UNLIKELY(!(form->type->kind & KIND_NUMBER))) return false;
    if (LIKELY(width == 32)) return left == 1;
    if (width == 64) return left == 2;
    return left == 1 && width - 1 < 31 && !(form->words[first] >> (width - (form->type->kind == KIND_SINT)));
}

static ALWAYS_INLINE bool take_token(UsualForm *form, const Token *token) {
    form->word++;
    return LIKELY(token) &&
           (LIKELY(form->m->decoder->is_met[token->requirement]) || meets_requirement(form->m, token));
}

// A token's own operands, if they are all ids, or all literals or plain enumerants. They end the instruction.
static ALWAYS_INLINE bool take_parameters(UsualForm *form, const Token *token) {
    uint32_t left = form->count - form->word, count = token->operand_count;
    if (token->parameters == PARAMETERS_IDS) return take_last_ids(form, token->least_operands, count);
    if (left != count) return false;
    if (token->parameters == PARAMETERS_ENUMERANT) {
        const Token *inner = find_enumerant(token->operands->kind, form->words[form->word]);
        return take_token(form, inner) && !inner->operand_count;
    }
    form->word = form->count;
    return token->parameters == PARAMETERS_LITERALS;
}

// One that has no operands. Of a mask, one bit or none.
static ALWAYS_INLINE bool take_enumerant(UsualForm *form, OperandKind kind) {
    if (is_at_end(form)) return false;
    const Token *token = find_enumerant(kind, form->words[form->word]);
    return take_token(form, token) && !token->operand_count;
}

static ALWAYS_INLINE bool take_last_enumerant(UsualForm *form, OperandKind kind) {
    if (is_at_end(form)) return false;
    const Token *token = find_enumerant(kind, form->words[form->word]);
    return take_token(form, token) && take_parameters(form, token);
}

static ALWAYS_INLINE bool take_extended_instruction(UsualForm *form) {
    const Module *m = form->m;
    uint32_t set = form->words[OpExtInst_Set];
    if (set >= m->bound || m->ids[set].opcode != SpvOpExtInstImport || m->ids[set].flags & ID_POISON)
        return false;
    const Token *token =
        find_extended_instruction(extended_set(m, form->words), form->words[OpExtInst_Instruction]);
    return take_token(form, token) && take_parameters(form, token);
}

// False for an id that needs bookkeeping first. Bailing out leaves the decoders of code with no call to make.
static ALWAYS_INLINE bool take_id(const UsualForm *form, uint32_t word, uint32_t *flags) {
    Module *m = form->m;
    if (expects_later_ids(form->info)) {
        *flags |= use_id(m, form->instruction, form->info, word);
        return true;
    }
    uint32_t number = form->words[word];
    if (UNLIKELY(number >= m->bound) || UNLIKELY(m->ids[number].seen_until <= m->block)) return false;
    *flags |= m->ids[number].flags;
    return true;
}

static ALWAYS_INLINE bool finish_form(const UsualForm *form, Opcode opcode) {
    Module *m = form->m;
    Instruction *instruction = form->instruction;
    const OpcodeInfo *info = opcode.info;
    const uint32_t result = info->flags & OPCODE_HAS_RESULT ? form->words[info->first_operand - 1] : 0;
    uint32_t flags = info->flags & OPCODE_HAS_TYPE ? form->type->value_flags : 0;
    uint32_t id_end = info->id_end <= info->least_words ? info->id_end : MIN(form->count, info->id_end);
    instruction->type = form->type;
    instruction->result = result;
    for (uint32_t word = info->first_operand; word < id_end; word++)
        if (!take_id(form, word, &flags)) return decode_after_noting_use(m, instruction, word);
    if (form->middle_id && !take_id(form, form->middle_id, &flags))
        return decode_after_noting_use(m, instruction, form->middle_id);
    for (uint32_t word = form->last_ids; word < form->count; word++)
        if (!take_id(form, word, &flags)) return decode_after_noting_use(m, instruction, word);
    if (!expects_later_ids(info)) {
        if (UNLIKELY(flags & ID_POISON)) return decode_by_grammar(m, instruction);
        flags &= UINT16_MAX & ~ID_POISON; // tells the compiler that the instruction can be checked
    }
    return enter_instruction(m, instruction, opcode, flags, true);
}
