#include "shader_val/module/decoder.h"

bool is_readable_instruction(const Module *m, uint32_t offset) {
    return !m->decoder->unreadable.count || !word_map_get(&m->decoder->unreadable, offset);
}

Instruction instruction_at(const Module *m, uint32_t offset) {
    const uint32_t *words = m->words + offset;
    Instruction instruction = {
        .words = words, .type = &no_type, .count = word_count_of(words), .opcode = opcode_of(words)};
    const OpcodeInfo *info = opcode_info(instruction.opcode);
    if (instruction.count < info->first_operand) return instruction;
    if (info->flags & OPCODE_HAS_TYPE && words[1] < m->bound) instruction.type = declared_type(m, words[1]);
    if (info->flags & OPCODE_HAS_RESULT && words[info->first_operand - 1] < m->bound)
        instruction.result = words[info->first_operand - 1];
    return instruction;
}
