// What is done with an instruction once its operands are read, by whichever way: it is placed, defined,
// declared and checked. This is inlined into each opcode's decoder, where most of it folds away.
#pragma once

#include "shader_val/checks/dispatch.h"
#include "shader_val/checks/pass/sections.h"
#include "shader_val/module/declarations.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/ids.h"

enum { UNCHECKABLE = ID_POISON | USES_LATER_ID | IS_UNREADABLE };

typedef struct Opcode {
    uint32_t number;
    const OpcodeInfo *info;
    OpcodeCheck check;
} Opcode;

// For an instruction that cannot be checked now.
void pass_over(Module *m, const Instruction *instruction, uint32_t flags);

static ALWAYS_INLINE void define_result(Module *m, const Instruction *instruction, Opcode opcode,
                                        uint32_t flags, bool is_usual) {
    const OpcodeInfo *info = opcode.info;
    const uint32_t block = m->block, result = instruction->result;
    const Type *type = info->flags & OPCODE_HAS_TYPE ? instruction->type : &no_type;
    Id *id = &m->ids[result];
    uint32_t own_flags = is_usual ? 0 : id->flags, root = result;
    id->type = type;
    id->offset = m->decoder->offset;
    id->opcode = (uint16_t)opcode.number;
    if (own_flags & ID_TYPE) {
        // Announced by OpTypeForwardPointer: declare_type completes the record, and anything else drops it.
        id->flags |= ID_GLOBAL;
        id->seen_until = UINT32_MAX;
        if (info->flags & OPCODE_DECLARES_TYPE) return;
        own_flags = 0;
    }
    bool is_global = !(is_usual && info->section == SECTION_BLOCK) && !block;
    id->flags = (uint16_t)(own_flags | (info->flags & OPCODE_HAS_TYPE ? type->value_flags : ID_NOT_VALUE) |
                           (is_global ? ID_GLOBAL : 0));
    id->seen_until = is_global ? UINT32_MAX : block + 1;
    if (info->flags & OPCODE_KEEPS_ROOT && !(flags & UNCHECKABLE) && type->kind & KIND_POINTER) {
        const Id *base = operand_id(m, instruction, access_chain_base_word(m, instruction->words));
        if (base->type->kind & KIND_POINTER) root = base->root;
    }
    id->block = block;
    id->root = root;
}

// For a readable instruction. False if the result must be poisoned.
static ALWAYS_INLINE bool record_instruction(Module *m, const Instruction *instruction, Opcode opcode,
                                             uint32_t flags) {
    switch (opcode.info->section) {
    case SECTION_BLOCK:
    case SECTION_NAME:
    case SECTION_MERGE:
    case SECTION_TERMINATOR: break;
    case SECTION_ANNOTATION: record_decoration(m, instruction, opcode.number); break;
    case SECTION_ENTRY_POINT: declare_entry_point(m, instruction); break;
    case SECTION_EXECUTION_MODE: ARRAY_PUSH(m->arena, m->execution_modes, offset_of(m, instruction)); break;
    default:
        if (opcode.number == SpvOpTypeForwardPointer)
            declare_forward_pointer(m, instruction);
        else if (!(flags & (ID_POISON | USES_LATER_ID)))
            return declare(m, instruction, opcode.info, opcode.number);
    }
    return true;
}

// `flags` are those of its ids. For a usual instruction, has_usual_head holds. False if its check has failed.
static ALWAYS_INLINE bool enter_instruction(Module *m, const Instruction *instruction, Opcode opcode,
                                            uint32_t flags, bool is_usual) {
    const OpcodeInfo *info = opcode.info;
    if (!is_usual && !m->decoder->is_met[info->requirement]) check_opcode_requirement(m, instruction);
    if (is_usual && info->section == SECTION_BLOCK)
        m->decoder->section = SECTION_BLOCK;
    else
        place_instruction(m, instruction, info->section, opcode.number, !(flags & IS_UNREADABLE));
    if (info->flags & OPCODE_HAS_RESULT && (is_usual || instruction->result))
        define_result(m, instruction, opcode, flags, is_usual);
    if (!(flags & IS_UNREADABLE) && UNLIKELY(!record_instruction(m, instruction, opcode, flags)))
        flags |= ID_POISON;
    // An OpPhi is checked when its function ends.
    bool is_phi = info->section == SECTION_VARIES && opcode.number == SpvOpPhi;
    if (!(flags & UNCHECKABLE) && !is_phi) return run_check(m, instruction, opcode.check, flags);
    if (flags & UNCHECKABLE && (info->flags & OPCODE_HAS_RESULT || flags & IS_UNREADABLE))
        pass_over(m, instruction, flags);
    return true;
}
