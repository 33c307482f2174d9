// What every file of checks needs.
#pragma once

#include "shader_val/checks/spirv_val_quirks.h"
#include "shader_val/module/report.h"

// `wanted` ends "but must be", as in "a float scalar". `related` is a type to show beside it, or NULL.
// Both return as `report` does; the first poisons the result, whose uses would only repeat the fault.
bool fail_result_type(Module *m, const Instruction *instruction, const char *wanted,
                      const Type *related) COLD;
bool fail_operand_type(Module *m, const Instruction *instruction, uint32_t word, const char *wanted,
                       const Type *related) COLD;
// For what spirv-val lets pass. Returns true, as the module stays valid.
bool note_strict_operand_type(Module *m, const Instruction *instruction, uint32_t word, const char *wanted,
                              const Type *related) COLD;

bool require_const_operand(Module *m, const Instruction *instruction, uint32_t word);
// A constant that cannot be specialized.
bool require_fixed_operand(Module *m, const Instruction *instruction, uint32_t word);

// The word of the first id operand that has the flag, or 0.
uint32_t word_with_flag(Module *m, const Instruction *instruction, uint32_t flag) COLD;

static inline void poison_result(Module *m, const Instruction *instruction) {
    // After a finding of kind strict, poison would hide real errors.
    if (instruction->result && !m->is_in_strict_row) m->ids[instruction->result].flags |= ID_POISON;
}

bool have_equal_open_count(Module *m, const Instruction *instruction, const Type *a, const Type *b) COLD;

// A vector whose length can be specialized matches any vector until a pipeline gives the length.
static inline bool have_equal_count(Module *m, const Instruction *instruction, const Type *a, const Type *b) {
    return LIKELY(a->count && b->count) ? a->count == b->count : have_equal_open_count(m, instruction, a, b);
}
