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
void pass_over(Module *m, const Instruction *instruction, const OpcodeInfo *info, uint32_t flags);

static ALWAYS_INLINE void define_result(Module *m, const Instruction *instruction, const OpcodeInfo *info,
                                        uint32_t flags, bool is_usual) {
    const uint32_t block = m->block, result = instruction->result;
    const Type *type = info->flags & OPCODE_HAS_TYPE ? instruction->type : &no_type;
    Id *id = &m->ids[result];
    id->type = type;
    id->offset = m->decoder->offset;
    id->opcode = (uint16_t)instruction->opcode;
    if (!is_usual && id->flags & ID_TYPE) {
        // Announced by OpTypeForwardPointer: declare_type completes the record, and anything else drops it.
        id->flags |= ID_GLOBAL;
        id->seen_until = UINT32_MAX;
        if (info->flags & OPCODE_DECLARES_TYPE) return;
        id->flags = 0;
    }
    id->flags |= info->flags & OPCODE_HAS_TYPE ? type->value_flags : ID_NOT_VALUE;
    id->seen_until = block + 1;
    if (info->section == SECTION_BLOCK ? UNLIKELY(!block) : !block) {
        id->flags |= ID_GLOBAL;
        id->seen_until = UINT32_MAX;
    }
    id->block = block;
    id->root = result;
    if (info->flags & OPCODE_KEEPS_ROOT && !(flags & UNCHECKABLE) && type->kind & KIND_POINTER) {
        const Id *base = operand_id(m, instruction, access_chain_base_word(m, instruction->words));
        if (base->type->kind & KIND_POINTER) id->root = base->root;
    }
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

// `flags` are those of its ids. A usual instruction has a result, if its opcode has, that is new to the
// module.
static ALWAYS_INLINE void enter_instruction(Module *m, const Instruction *instruction, Opcode opcode,
                                            uint32_t flags, bool is_usual) {
    const OpcodeInfo *info = opcode.info;
    if (info->requirement && UNLIKELY(!m->decoder->is_met[info->requirement]))
        check_opcode_requirement(m, instruction);
    place_instruction(m, instruction, info->section, opcode.number, !(flags & IS_UNREADABLE));
    if (info->flags & OPCODE_HAS_RESULT && (is_usual || instruction->result))
        define_result(m, instruction, info, flags, is_usual);
    if (LIKELY(!(flags & IS_UNREADABLE)) && !record_instruction(m, instruction, opcode, flags))
        flags |= ID_POISON;
    if (info->section < SECTION_GLOBAL ? !(flags & UNCHECKABLE) : LIKELY(!(flags & UNCHECKABLE))) {
        // An OpPhi is checked when its function ends.
        if (info->section != SECTION_VARIES || opcode.number != SpvOpPhi)
            run_check(m, instruction, opcode.check, info->section, flags);
    } else if (info->flags & OPCODE_HAS_RESULT || flags & IS_UNREADABLE) {
        pass_over(m, instruction, opcode_info(instruction->opcode), flags);
    }
}
