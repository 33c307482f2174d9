// Reading constants. If a constant can be specialized, a rule about its value must run again for each
// pipeline. Through require_constant that costs a comparison; through judged_value, a whole validation.
#pragma once

#include "shader_val/module/module.h"

// True for a scalar OpConstant, OpConstantNull, OpConstantTrue or OpConstantFalse. A signed integer is
// sign-extended. Specialization constants have a value only while a module is validated again.
bool constant_value(const Module *m, uint32_t id, uint64_t *value);
// The same, for a rule of a specification that require_constant cannot express.
bool judged_value(const Module *m, uint32_t id, uint64_t *value);
// For such a rule about a type whose length can be specialized.
void validate_again_when_specialized(const Module *m);

// One pipeline's values.
typedef struct SpecializedValues {
    WordMap positions;      // by the offset of the constant's instruction, counted from 1
    const uint64_t *values; // as constant_value gives them
} SpecializedValues;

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
    bool is_strict;
};

// NULL if the value passes, otherwise the end of a sentence that says why not.
const char *constant_fault(Arena *arena, const ConstantRule *rule, uint64_t value);
// What follows the name of an operand that is this specialization constant. `name` may be NULL.
const char *spec_constant_label(Arena *arena, const char *name, uint32_t spec_id);
