// The table of ids, and the bookkeeping of their uses.
#pragma once

#include "shader_val/module/decoder.h"

void prepare_ids(Module *m);
void renumber_id(Module *m, const uint32_t *word);
// The slow path of a use; returns the id's flags, or what went wrong.
uint32_t note_use(Module *m, const Instruction *instruction, uint32_t word);
void report_bad_id(Module *m, const Instruction *instruction, uint32_t id);
// Gives the flags of the instruction's id once it has been declared, or ID_POISON after a report.
uint32_t resolve_forward_use(Module *m, const ForwardUse *use);

// When a function ends.
void forget_uses_of_function(Module *m);

static ALWAYS_INLINE bool expects_later_ids(const OpcodeInfo *info) {
    return info->section < SECTION_GLOBAL || info->flags & OPCODE_NAMES_LABELS;
}

// Whether it is a global variable, or is defined in the current function.
static inline bool is_in_scope(const Module *m, uint32_t number) {
    return number < m->bound && m->ids[number].offset &&
           (m->ids[number].flags & ID_GLOBAL_VARIABLE ||
            m->ids[number].block >= current_function(m)->first_block);
}

// For an id that has no definition yet.
static ALWAYS_INLINE uint32_t note_later_id(Module *m, const Instruction *instruction, const OpcodeInfo *info,
                                            uint32_t word) {
    uint32_t number = instruction->words[word];
    Id *id = &m->ids[number];
    // The result of this instruction stays usable, so a check that looks through it may come here.
    id->type = &no_type;
    // A pointer that OpTypeForwardPointer has announced is a type already, for other types.
    if (info->flags & OPCODE_DECLARES_TYPE && id->flags & ID_TYPE) return id->flags;
    // Labels, and the values of OpPhi, are judged when their function ends. A condition or a type is neither.
    if (info->flags & OPCODE_NAMES_LABELS &&
        (word > 1 || info->section == SECTION_MERGE || instruction->opcode == SpvOpBranch))
        return 0;
    ARRAY_PUSH(m->arena, m->decoder->forward_uses, (ForwardUse){m->decoder->offset, number, m->block});
    return USES_LATER_ID;
}

// Returns the flags of the id in that word, or what went wrong.
static ALWAYS_INLINE uint32_t use_id(Module *m, const Instruction *instruction, const OpcodeInfo *info,
                                     uint32_t word) {
    uint32_t number = instruction->words[word];
    if (LIKELY(number < m->bound)) {
        const Id *id = &m->ids[number];
        if (expects_later_ids(info) && !id->offset && LIKELY(number))
            return note_later_id(m, instruction, info, word);
        if (LIKELY(id->seen_until > m->block)) return id->flags;
    }
    return note_use(m, instruction, word);
}
