// Which instruction an operand of a describing instruction comes from.
#pragma once

#include "shader_val/checks/checks.h"

// `wanted` ends "but must be". Returns false.
bool fail_operand_origin(Module *m, const Instruction *instruction, uint32_t word, const char *wanted) COLD;

static inline bool is_extended_result(const Id *id) {
    return id->opcode == SpvOpExtInst || id->opcode == SpvOpExtInstWithForwardRefsKHR;
}

// The value of an operand that check_number_operand has accepted.
static inline uint32_t number_operand(const Module *m, const Instruction *instruction, uint32_t word) {
    return words_of(m, instruction->words[word])[OpConstant_Value];
}

// The text of an operand that check_string_operand has accepted.
static inline const char *string_operand(const Module *m, const Instruction *instruction, uint32_t word) {
    return (const char *)&words_of(m, instruction->words[word])[OpString_String];
}
