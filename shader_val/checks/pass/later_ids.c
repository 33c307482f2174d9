// Checks the instructions that named an id before its definition.
#include "shader_val/checks/dispatch.h"
#include "shader_val/checks/pass/pass.h"
#include "shader_val/module/ids.h"

// The flags of all of the instruction's ids, now that they are known.
static uint32_t final_flags(Module *m, const Instruction *instruction) {
    uint32_t flags = instruction->type->value_flags;
    OperandList *list = &m->decoder->operands;
    read_operands(m, instruction, list);
    EACH (const Operand, operand, list->items, list->count)
        if (is_id_operand(operand)) flags |= operand_id(m, instruction, operand->word)->flags;
    return flags;
}

// These have no check of their own, and may name any id.
static bool only_names_target(const uint32_t *words) {
    uint32_t opcode = opcode_of(words);
    return opcode == SpvOpDecorate || opcode == SpvOpMemberDecorate || opcode == SpvOpName;
}

void check_deferred_instructions(Module *m) {
    Decoder *decoder = m->decoder;
    decoder->operands.renumber = NULL;
    const ForwardUse *use = decoder->forward_uses.items, *end = use ? use + decoder->forward_uses.count : use;
    while (use != end && !decoder->must_stop) {
        uint32_t offset = use->offset, flags = 0;
        if (m->ids[use->id].offset && only_names_target(m->words + offset)) {
            use++;
            continue;
        }
        bool is_readable = is_readable_instruction(m, offset);
        m->block = use->block;
        m->function = m->blocks.items[m->block].function;
        for (; use != end && use->offset == offset; use++)
            flags |= is_readable ? resolve_forward_use(m, use) : ID_POISON;
        if (flags & ID_POISON) continue;
        Instruction instruction = instruction_at(m, offset);
        uint32_t index = opcode_index(instruction.opcode);
        // Before the global section nearly every id is a later one, so there is nothing to add.
        if (opcode_infos[index].section >= SECTION_GLOBAL || m->has_error)
            flags = final_flags(m, &instruction);
        if (!(flags & ID_POISON) && !(m->ids[instruction.result].flags & ID_POISON))
            check_instruction(m, &instruction, index, flags);
    }
    m->block = m->function = 0;
}
