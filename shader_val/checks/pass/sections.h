// The order of a module's sections, and the nesting of functions and blocks.
#pragma once

#include "shader_val/module/decoder.h"

void place_label(Module *m, const Instruction *instruction);
void place_terminator(Module *m, const Instruction *instruction);
void place_function(Module *m, const Instruction *instruction);
void place_function_end(Module *m, const Instruction *instruction);
// Any other instruction that does not simply continue the current section.
void place_elsewhere(Module *m, const Instruction *instruction, Section section, bool is_readable);
void place_end(Module *m);

static ALWAYS_INLINE bool takes_code(Section current) {
    return (uint32_t)current - SECTION_BLOCK_START <= SECTION_BLOCK - SECTION_BLOCK_START;
}

// Whether an instruction that may stand in several sections changes nothing in this one.
static ALWAYS_INLINE bool is_at_home(const Module *m, uint32_t opcode, Section current) {
    if (opcode == SpvOpLine) return current >= SECTION_GLOBAL && current != SECTION_AFTER_MERGE;
    return opcode == SpvOpVariable &&
           (current == SECTION_GLOBAL ||
            (current == SECTION_BLOCK_START && m->block == current_function(m)->first_block));
}

static ALWAYS_INLINE void end_block(Module *m, uint32_t opcode) {
    m->blocks.items[m->block].terminator = opcode;
    m->blocks.items[m->block].terminator_offset = m->decoder->offset;
    m->decoder->section = SECTION_BETWEEN_BLOCKS;
}

static ALWAYS_INLINE void place_instruction(Module *m, const Instruction *instruction, Section section,
                                            uint32_t opcode, bool is_readable) {
    Section current = m->decoder->section;
    bool is_code =
        section == SECTION_BLOCK || (section == SECTION_VARIES && opcode == SpvOpExtInst && is_readable &&
                                     extended_set(m, instruction->words) == SET_GLSL);
    if (is_code && takes_code(current))
        m->decoder->section = SECTION_BLOCK;
    else if (section <= SECTION_GLOBAL && LIKELY(current <= section))
        m->decoder->section = section;
    else if (section == SECTION_TERMINATOR && takes_code(current))
        end_block(m, opcode);
    else if (section == SECTION_TERMINATOR)
        place_terminator(m, instruction);
    else if (section != SECTION_VARIES ? section == current : is_at_home(m, opcode, current))
        return;
    else if (section == SECTION_VARIES && opcode == SpvOpLabel)
        place_label(m, instruction);
    else if (section == SECTION_VARIES && opcode == SpvOpFunction)
        place_function(m, instruction);
    else if (section == SECTION_VARIES && opcode == SpvOpFunctionEnd)
        place_function_end(m, instruction);
    else
        place_elsewhere(m, instruction, section, is_readable);
}
