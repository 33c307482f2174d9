#include "shader_val/module/declarations.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/unchecked.h"
#include "structure_rules.h"

bool declare_variable(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    if (!(instruction->type->kind & KIND_POINTER))
        return report(m, AT(instruction, &rule_variable_not_pointer),
                      "variable %s has type %s, which is not a pointer", id_name(m, instruction->result),
                      type_name(m, instruction->type));
    bool is_untyped = instruction->opcode == SpvOpUntypedVariableKHR;
    ARRAY_PUSH(m->arena, m->variables,
               (Variable){.id = instruction->result,
                          .storage_class = words[OpVariable_StorageClass],
                          .type = instruction->type->element});
    Variable *variable = &m->variables.items[m->variables.count - 1];
    if (is_untyped)
        variable->type = instruction->count > OpUntypedVariableKHR_DataType
                             ? declared_type(m, words[OpUntypedVariableKHR_DataType])
                             : &no_type;
    uint32_t initializer_word = is_untyped ? OpUntypedVariableKHR_Initializer : OpVariable_Initializer;
    if (instruction->count > initializer_word) variable->initializer = words[initializer_word];
    qualify_variable(m, variable);
    // Lengths decide locations, captured bytes and the types of built-ins.
    if (variable->type->holds & HOLDS_SPECIALIZED_LENGTH &&
        (variable->storage_class == SpvStorageClassInput || variable->storage_class == SpvStorageClassOutput))
        validate_again_when_specialized(m);
    Id *id = &m->ids[instruction->result];
    id->flags |= ID_GLOBAL_VARIABLE;
    id->index = m->variables.count - 1;
    id->seen_until = 1;
    return true;
}

bool declare_function(Module *m, const Instruction *instruction) {
    Id *id = &m->ids[instruction->result];
    id->type = &no_type;
    id->flags = (id->flags & ID_ROUNDED) | ID_GLOBAL | ID_NOT_VALUE | ID_FUNCTION;
    id->index = m->function;
    id->seen_until = UINT32_MAX;
    const Type *type = declared_type(m, instruction->words[OpFunction_FunctionType]);
    if (type->kind != KIND_FUNCTION)
        return report(m, AT(instruction, &rule_not_a_type), "%s is not a function type",
                      id_name(m, instruction->words[OpFunction_FunctionType]));
    current_function(m)->type = type;
    return true;
}

bool declare_import(Module *m, const Instruction *instruction) {
    const char *name = operand_string(instruction, 2);
    InstructionSet set = find_instruction_set(name);
    m->ids[instruction->result].root = set;
    if (set == SET_NONE && excuse_instruction_set(m, instruction, name)) return false;
    if (set == SET_NONE)
        return report(m, AT(instruction, &rule_unknown_instruction_set),
                      "`%s` is no known extended instruction set", printable(m->arena, name));
    if (is_non_semantic_set(set) && m->version < SPIRV_VERSION(1, 6) &&
        !m->has_extension[EXT_KHR_non_semantic_info])
        report(m, AT(instruction, &rule_extension_not_declared),
               "`%s` needs SPIR-V 1.6 or OpExtension \"SPV_KHR_non_semantic_info\"",
               printable(m->arena, name));
    return true;
}

void declare_memory_model(Module *m, const Instruction *instruction) {
    if (m->memory_model != ABSENT) {
        report(m, AT(instruction, &rule_memory_model_count), "the module has an OpMemoryModel already");
        return;
    }
    m->addressing_model = instruction->words[1];
    m->memory_model = instruction->words[2];
}

void declare_entry_point(Module *m, const Instruction *instruction) {
    uint32_t model_word = instruction->opcode == SpvOpEntryPoint ? 1 : 2,
             model = instruction->words[model_word];
    Entry entry = {.offset = offset_of(m, instruction),
                   .model = model,
                   .stage = stage_bit_of_model(model),
                   .name = operand_string(instruction, model_word + 2)};
    m->entry_stages |= entry.stage;
    ARRAY_PUSH(m->arena, m->entries, entry);
}
