// Reading constants. A rule about a constant's value goes through require_constant, so that it is replayed
// with each pipeline's values if the constant can be specialized.
#pragma once

#include "shader_val/module/module.h"

// True for a scalar OpConstant, OpConstantNull, OpConstantTrue or OpConstantFalse. A signed integer is
// sign-extended. Specialization constants have no value yet.
bool constant_value(const Module *m, uint32_t id, uint64_t *value);

// Values compare as unsigned, so a negative one is above any sensible `most`.
typedef struct ConstantRule {
    const Rule *rule;
    const char *what; // a literal that names the operand, as in "the cluster size"
    uint64_t least, most;
    bool power_of_two;
    uint32_t vuid_number; // see rule_vuid_numbered
} ConstantRule;

// Both report and return false only for known values. Ids that are no constants pass.
bool require_constant(Module *m, const Instruction *instruction, uint32_t id, ConstantRule rule);
// `what` is a literal in the plural, as in "the row counts".
bool require_equal_constants(Module *m, const Instruction *instruction, uint32_t first, uint32_t second,
                             const Rule *rule, const char *what);

struct PendingConstantCheck {
    ConstantRule rule;
    uint32_t offset;
    uint32_t id, equal_to; // equal_to is 0 for a range
};

// NULL if the value passes, otherwise the end of a sentence that says why not.
const char *constant_fault(Arena *arena, const ConstantRule *rule, uint64_t value);
