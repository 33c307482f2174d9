// Capabilities that the grammar cannot ask for, because they depend on an operand's type.
#pragma once

#include "shader_val/checks/checks.h"
#include "values_rules.h"

static inline bool require_capability_for(Module *m, const Instruction *instruction, const Type *type,
                                          Capability capability) {
    return LIKELY(m->has_capability[capability]) ||
           report(m, AT(instruction, &rule_type_needs_capability), "%s on `%s` needs OpCapability %s",
                  instruction_name(m, instruction), type_name(m, type), capability_name(capability));
}
