// The functions that an instruction calls for the elements of a cooperative matrix.
#include "cooperative_hooks.h"
#include "cooperative_types_rules.h"
#include "shader_val/checks/cooperative/matrix_type.h"
#include "shader_val/checks/memory/memory.h"

// A function of each element takes the row, the column and the element before the instruction's own operands.
enum { FIRST_EXTRA_WORD = OpCooperativeMatrixPerElementOpNV_Operands, FIRST_EXTRA_PARAMETER = 3 };

// An operand that names a function.
typedef struct Callback {
    Module *m;
    const Instruction *instruction;
    uint32_t id;
    const Type *type;
} Callback;

static bool returns_components(const Type *returned, const Type *matrix, bool is_vector) {
    if (!is_vector) return returned == matrix->element;
    return returned->kind & KIND_VECTOR && returned->element == matrix->element &&
           (!returned->count || returned->count == 2 || returned->count == 4 || returned->count == 8);
}

// It must return a component of the result, or a vector of them.
static bool read_callback(Module *m, const Instruction *instruction, uint32_t word, uint32_t parameter_count,
                          bool returns_vector, Callback *callback) {
    const Function *function = function_named(m, instruction->words[word]);
    *callback = (Callback){.m = m,
                           .instruction = instruction,
                           .id = instruction->words[word],
                           .type = function ? function->type : &no_type};
    if (!function) return fail_operand_type(m, instruction, word, "a function", NULL);
    if (!returns_components(function->type->element, instruction->type, returns_vector))
        return report(m, AT(instruction, &rule_cooperative_function), "%s returns `%s`, but %s `%s`",
                      id_name(m, callback->id), type_name(m, function->type->element),
                      returns_vector ? "must return 2, 4 or 8 of the matrix's" : "the matrix holds",
                      type_name(m, instruction->type->element));
    if (function->type->count == parameter_count) return true;
    bool is_overlooked = spirv_val_overlooks_extra_parameters(instruction->opcode) &&
                         function->type->count >= FIRST_EXTRA_PARAMETER;
    report(m,
           AT(instruction, is_overlooked ? &rule_cooperative_by_specification : &rule_cooperative_function),
           "%s has %u parameters, but %s passes it %u", id_name(m, callback->id), function->type->count,
           opcode_name(instruction->opcode), parameter_count);
    return is_overlooked;
}

static const Type *parameter(const Callback *callback, uint32_t index) {
    return callback->type->members[index].type;
}

static COLD bool fail_parameter(const Callback *callback, uint32_t index, const char *wanted) {
    Module *m = callback->m;
    return report(m, AT(callback->instruction, &rule_cooperative_function),
                  "parameter %u of %s has type `%s`, but must be %s", index, id_name(m, callback->id),
                  type_name(m, parameter(callback, index)), wanted);
}

static bool require_component_parameter(const Callback *callback, uint32_t index) {
    return parameter(callback, index) == callback->instruction->type->element ||
           fail_parameter(callback, index, "a component of the matrix");
}

static bool is_index(const Type *type) {
    return type->kind & KIND_INT && type->width == 32;
}

bool check_combining_function(Module *m, const Instruction *instruction) {
    Callback callback;
    return read_callback(m, instruction, OpCooperativeMatrixReduceNV_CombineFunc, 2, false, &callback) &&
           require_component_parameter(&callback, 0) && require_component_parameter(&callback, 1);
}

bool check_per_element_function(Module *m, const Instruction *instruction) {
    uint32_t extra_count = instruction->count - FIRST_EXTRA_WORD;
    Callback callback;
    if (!read_callback(m, instruction, OpCooperativeMatrixPerElementOpNV_Func,
                       FIRST_EXTRA_PARAMETER + extra_count, false, &callback))
        return false;
    for (uint32_t index = 0; index < 2; index++)
        if (!is_index(parameter(&callback, index)))
            return fail_parameter(&callback, index, "a 32-bit integer");
    for (uint32_t extra = 0; extra < MIN(extra_count, callback.type->count - FIRST_EXTRA_PARAMETER);
         extra++) {
        const Type *given = operand_type(m, instruction, FIRST_EXTRA_WORD + extra),
                   *wanted = parameter(&callback, FIRST_EXTRA_PARAMETER + extra);
        if (given != wanted && !(given->kind & KIND_COOP_MATRIX && given->element == wanted))
            note_strict_operand_type(m, instruction, FIRST_EXTRA_WORD + extra, "what Func takes in its place",
                                     wanted);
    }
    return require_component_parameter(&callback, 2);
}

static bool check_decoding_function(Module *m, const Instruction *instruction, uint32_t word,
                                    bool returns_vector) {
    if (instruction->opcode != SpvOpCooperativeMatrixLoadTensorNV)
        return report(m, AT(instruction, &rule_cooperative_function),
                      "a store takes no function that decodes");
    Callback callback;
    if (!read_callback(m, instruction, word, 3, returns_vector, &callback)) return false;
    if (parameter(&callback, 0)->storage_class != SpvStorageClassPhysicalStorageBuffer)
        return fail_parameter(&callback, 0, "a PhysicalStorageBuffer pointer");
    uint32_t dimensions = operand_type(m, instruction, OpCooperativeMatrixLoadTensorNV_TensorLayout)
                              ->words[OpTypeTensorLayoutNV_Dim];
    for (uint32_t index = 1; index < 3; index++) {
        const Type *coordinates = parameter(&callback, index);
        if (coordinates->kind != KIND_SIZED_ARRAY || !is_index(coordinates->element))
            return fail_parameter(&callback, index, "an array of 32-bit integers");
        if (!require_equal_constants(m, instruction, coordinates->words[OpTypeArray_Length], dimensions,
                                     &rule_cooperative_function,
                                     "the decoding function's coordinates and the layout's dimensions"))
            return false;
    }
    return true;
}

bool check_tensor_addressing(Module *m, const Instruction *instruction) {
    uint32_t word = memory_operands_end(instruction, instruction->result
                                                         ? OpCooperativeMatrixLoadTensorNV_MemoryOperand
                                                         : OpCooperativeMatrixStoreTensorNV_MemoryOperand),
             mask = instruction->words[word];
    if (mask & SpvTensorAddressingOperandsTensorViewMask &&
        operand_type(m, instruction, ++word)->opcode != SpvOpTypeTensorViewNV)
        return fail_operand_type(m, instruction, word, "a tensor view", NULL);
    bool decodes_vectors = mask & SpvTensorAddressingOperandsDecodeVectorFuncMask;
    if (!(mask & SpvTensorAddressingOperandsDecodeFuncMask))
        return !decodes_vectors || report(m, AT(instruction, &rule_cooperative_function),
                                          "DecodeVectorFunc needs DecodeFunc too");
    return check_decoding_function(m, instruction, word + 1, false) &&
           (!decodes_vectors || check_decoding_function(m, instruction, word + 2, true));
}
