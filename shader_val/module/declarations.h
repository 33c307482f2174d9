// Records what an instruction declares, beyond the plain value that the decoder has entered. Those that
// return false have reported, and the result must be poisoned.
#pragma once

#include "shader_val/module/decoder.h"

// Not for a sound one inside a function.
bool declare_variable(Module *m, const Instruction *instruction);
bool declare_function(Module *m, const Instruction *instruction);
bool declare_import(Module *m, const Instruction *instruction);
void declare_memory_model(Module *m, const Instruction *instruction);
void declare_entry_point(Module *m, const Instruction *instruction);
// types.c
// The commonest types each have a function in which the compiler has settled the opcode.
#define COMMON_TYPES(X) X(TypePointer) X(TypeVector) X(TypeInt) X(TypeFloat) X(TypeStruct) X(TypeArray)
#define DECLARER(Name) bool declare_##Name(Module *m, const Instruction *instruction);
COMMON_TYPES(DECLARER)
bool declare_other_type(Module *m, const Instruction *instruction);
void declare_forward_pointer(Module *m, const Instruction *instruction);

#define CALL_DECLARER(Name)                                                                                  \
    case SpvOp##Name: return declare_##Name(m, instruction);

static ALWAYS_INLINE bool declare_type(Module *m, const Instruction *instruction, uint32_t opcode) {
    switch (opcode) {
        COMMON_TYPES(CALL_DECLARER)
    default: return declare_other_type(m, instruction);
    }
}

static ALWAYS_INLINE bool declare(Module *m, const Instruction *instruction, const OpcodeInfo *info,
                                  uint32_t opcode) {
    if (info->flags & OPCODE_DECLARES_TYPE) return declare_type(m, instruction, opcode);
    Id *id = &m->ids[instruction->result];
    if (info->flags & OPCODE_DECLARES_CONSTANT) id->flags |= ID_CONSTANT;
    if (info->flags & OPCODE_DECLARES_SPEC_CONSTANT) {
        id->flags |= ID_SPEC_CONSTANT;
        ARRAY_PUSH(m->arena, m->spec_constants, instruction->result);
    }
    switch (opcode) {
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return (m->function && instruction->type->kind & KIND_POINTER) || declare_variable(m, instruction);
    case SpvOpFunction: return declare_function(m, instruction);
    case SpvOpExtInstImport: return declare_import(m, instruction);
    case SpvOpMemoryModel: declare_memory_model(m, instruction); break;
    case SpvOpSource: m->source_language = instruction->words[OpSource_SourceLanguage]; break;
    case SpvOpString: m->has_strings = true; break;
    case SpvOpExtInst:
    case SpvOpExtInstWithForwardRefsKHR:
        if (is_non_semantic_set(extended_set(m, instruction->words))) id->flags |= ID_NON_SEMANTIC;
        break;
    default: break;
    }
    return true;
}
