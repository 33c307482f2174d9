// Functions, their parameters, calls and returns.
#include "control_hooks.h"
#include "control_rules.h"
#include "shader_val/analysis/call_graph.h"
#include "shader_val/checks/types/types.h"

bool check_function(Module *m, const Instruction *instruction) {
    const Type *returned = current_function(m)->type->element;
    if (LIKELY(instruction->type == returned)) return true;
    // Either may be the wrong one, so neither calls nor returns are judged.
    poison_result(m, instruction);
    current_function(m)->type = &no_type;
    return report(m, AT(instruction, &rule_function_type),
                  "function %s has result type `%s`, but its function type returns `%s`",
                  id_name(m, instruction->result), type_name(m, instruction->type), type_name(m, returned));
}

bool check_parameter(Module *m, const Instruction *instruction) {
    const Function *function = current_function(m);
    uint32_t index = function->parameter_count - 1;
    if (function->type == &no_type || function->block_count || !function->parameter_count) return true;
    if (index >= function->type->count)
        return report(m, AT(instruction, &rule_function_type),
                      "function %s has more parameters than the %u of its function type",
                      id_name(m, function->id), function->type->count);
    const Type *wanted = function->type->members[index].type;
    if (LIKELY(instruction->type == wanted)) return true;
    poison_result(m, instruction);
    return report(m, AT(instruction, &rule_function_type),
                  "parameter %u of %s has type `%s`, but the function type says `%s`", index,
                  id_name(m, function->id), type_name(m, instruction->type), type_name(m, wanted));
}

// Legalization inlines all calls, after which neither the storage class nor the exact type matters.
static COLD bool fits_once_legalized(Module *m, const Type *given, const Type *wanted) {
    return m->options->before_hlsl_legalization && pointers_match_logically(m, given, wanted);
}

bool check_call(Module *m, const Instruction *instruction) {
    uint32_t id = instruction->words[OpFunctionCall_Function],
             argument_count = instruction->count - OpFunctionCall_Argument0;
    const Function *callee = function_named(m, id);
    if (!callee)
        return report(m, AT(instruction, &rule_call_target), "%s is an %s, and cannot be called",
                      id_name(m, id), opcode_name(m->ids[id].opcode));
    note_call(m, instruction, callee);
    const Type *type = callee->type;
    if (instruction->type != type->element) {
        poison_result(m, instruction);
        return report(m, AT(instruction, &rule_call_mismatch),
                      "the call has result type `%s`, but %s returns `%s`", type_name(m, instruction->type),
                      id_name(m, id), type_name(m, type->element));
    }
    if (argument_count != type->count)
        return report(m, AT(instruction, &rule_call_mismatch), "%s takes %u argument%s, but the call has %u",
                      id_name(m, id), type->count, plural(type->count), argument_count);
    for (uint32_t i = 0; i < argument_count; i++) {
        const Type *given = operand_type(m, instruction, OpFunctionCall_Argument0 + i),
                   *wanted = type->members[i].type;
        if (UNLIKELY(given != wanted) && !fits_once_legalized(m, given, wanted))
            return report(m, AT(instruction, &rule_call_mismatch),
                          "argument %u has type `%s`, but %s takes `%s`", i, type_name(m, given),
                          id_name(m, id), type_name(m, wanted));
    }
    return true;
}

bool check_return(Module *m, const Instruction *instruction) {
    const Function *function = current_function(m);
    const Type *returned = function->type->element;
    return returned->kind == KIND_VOID || returned == &no_type ||
           report(m, AT(instruction, &rule_return_type), "function %s must return a value of type `%s`",
                  id_name(m, function->id), type_name(m, returned));
}

bool check_return_value(Module *m, const Instruction *instruction) {
    const Function *function = current_function(m);
    const Type *returned = function->type->element,
               *given = operand_type(m, instruction, OpReturnValue_Value);
    if (returned->kind == KIND_VOID)
        return report(m, AT(instruction, &rule_return_type),
                      "function %s returns nothing, so it ends with OpReturn", id_name(m, function->id));
    return given == returned || returned == &no_type ||
           report(m, AT(instruction, &rule_return_type),
                  "the value has type `%s`, but function %s returns `%s`", type_name(m, given),
                  id_name(m, function->id), type_name(m, returned));
}

void check_parameter_counts(Module *m) {
    ARRAY_EACH (const Function, function, m->functions) {
        if (function->parameter_count < function->type->count && !m->is_incomplete)
            report(m, AT_OFFSET(function->offset, &rule_parameter_missing),
                   "function %s has %u parameter%s, but its function type has %u", id_name(m, function->id),
                   function->parameter_count, plural(function->parameter_count), function->type->count);
    }
}
