// The tensors of SPV_ARM_tensors, and the layouts and views of SPV_NV_tensor_addressing.
#include "shader_val/module/constants.h"
#include "tensor_instructions_rules.h"
#include "tensors_hooks.h"

enum { MOST_DIMENSIONS = 5 };

// Far above any device's rank. It bounds the work if many types share one long shape.
enum { MOST_EXTENTS_CHECKED = 256 };

static bool is_composite_of_ids(uint32_t opcode) {
    return opcode == SpvOpConstantComposite || opcode == SpvOpSpecConstantComposite ||
           opcode == SpvOpConstantCompositeReplicateEXT || opcode == SpvOpSpecConstantCompositeReplicateEXT;
}

static bool require_one_for_each_dimension(Module *m, const Instruction *instruction, const Type *array,
                                           uint32_t rank, const char *what) {
    return require_equal_constants(m, instruction, array->words[OpTypeArray_Length], rank, &rule_tensor_shape,
                                   what);
}

bool check_tensor_type(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    if (instruction->count <= OpTypeTensorARM_Rank) return true;
    if (!require_constant(
            m, instruction, words[OpTypeTensorARM_Rank],
            (ConstantRule){
                .rule = &rule_tensor_shape, .what = "the tensor's rank", .least = 1, .most = UINT64_MAX}))
        return false;
    if (instruction->count <= OpTypeTensorARM_Shape) return true;
    if (!require_one_for_each_dimension(m, instruction, operand_type(m, instruction, OpTypeTensorARM_Shape),
                                        words[OpTypeTensorARM_Rank], "the length of Shape and the rank"))
        return false;
    Instruction shape = definition_of(m, words[OpTypeTensorARM_Shape]);
    if (!is_composite_of_ids(shape.opcode)) return true;
    for (uint32_t word = OpConstantComposite_Constituents;
         word < MIN(shape.count, OpConstantComposite_Constituents + MOST_EXTENTS_CHECKED); word++)
        if (!require_constant(m, instruction, shape.words[word],
                              (ConstantRule){.rule = &rule_tensor_shape,
                                             .what = "a dimension of the tensor",
                                             .least = 1,
                                             .most = UINT64_MAX}))
            return false;
    return true;
}

bool check_ranked_tensor(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *type = operand_type(m, instruction, word);
    return (type->kind == KIND_TENSOR && word_count_of(type->words) > OpTypeTensorARM_Rank) ||
           fail_operand_type(m, instruction, word, "a tensor with a rank", NULL);
}

static bool check_fill_value(Module *m, const Instruction *instruction, uint32_t word, const Type *element) {
    static const char wanted[] = "an element of the tensor";
    const Type *type = operand_type(m, instruction, word);
    if (type == element) return true;
    return spirv_val_takes_for_element(type, element)
               ? note_strict_operand_type(m, instruction, word, wanted, element)
               : fail_operand_type(m, instruction, word, wanted, element);
}

static bool check_tensor_operands(Module *m, const Instruction *instruction, uint32_t word,
                                  const Type *element) {
    enum {
        OUT_OF_BOUNDS = SpvTensorOperandsOutOfBoundsValueARMMask,
        AVAILABLE = SpvTensorOperandsMakeElementAvailableARMMask,
        VISIBLE = SpvTensorOperandsMakeElementVisibleARMMask,
    };
    uint32_t mask = instruction->words[word],
             misplaced = mask & (instruction->result ? AVAILABLE : OUT_OF_BOUNDS | VISIBLE);
    if (misplaced)
        return report(m, AT(instruction, &rule_tensor_operands), "%s cannot go with %s",
                      enumerant_name(OPERAND_TensorOperands, misplaced & -misplaced),
                      opcode_name(instruction->opcode));
    if (mask & OUT_OF_BOUNDS && !check_fill_value(m, instruction, word + 1, element)) return false;
    if (mask & (AVAILABLE | VISIBLE) && !(mask & SpvTensorOperandsNonPrivateElementARMMask))
        return report(m, AT(instruction, &rule_tensor_operands), "%s needs NonPrivateElementARM too",
                      enumerant_name(OPERAND_TensorOperands, mask & (AVAILABLE | VISIBLE)));
    return true;
}

bool check_tensor_access(Module *m, const Instruction *instruction) {
    uint32_t tensor_word = instruction->result ? OpTensorReadARM_Tensor : OpTensorWriteARM_Tensor,
             mask_word =
                 instruction->result ? OpTensorReadARM_TensorOperands : OpTensorWriteARM_TensorOperands;
    const Type *tensor = operand_type(m, instruction, tensor_word);
    const Type *data =
        instruction->result ? instruction->type : operand_type(m, instruction, OpTensorWriteARM_Object);
    if ((data->kind == KIND_SIZED_ARRAY ? data->element : data) != tensor->element) {
        const char *wanted = "an element of the tensor, or an array of them";
        return instruction->result
                   ? fail_result_type(m, instruction, wanted, tensor->element)
                   : fail_operand_type(m, instruction, OpTensorWriteARM_Object, wanted, tensor->element);
    }
    return require_one_for_each_dimension(m, instruction, operand_type(m, instruction, tensor_word + 1),
                                          tensor->words[OpTypeTensorARM_Rank],
                                          "the length of Coordinates and the tensor's rank") &&
           (mask_word >= instruction->count ||
            check_tensor_operands(m, instruction, mask_word, tensor->element));
}

bool check_tensor_query(Module *m, const Instruction *instruction) {
    uint64_t rank;
    return !judged_value(
               m, operand_type(m, instruction, OpTensorQuerySizeARM_Tensor)->words[OpTypeTensorARM_Rank],
               &rank) ||
           require_constant(m, instruction, instruction->words[OpTensorQuerySizeARM_Dimension],
                            (ConstantRule){.rule = &rule_tensor_shape,
                                           .what = "the dimension that is queried",
                                           .least = 0,
                                           .most = rank - 1});
}

static bool require_range(Module *m, const Instruction *instruction, uint32_t word, uint64_t least,
                          uint64_t most, const char *what) {
    return require_constant(
        m, instruction, instruction->words[word],
        (ConstantRule){.rule = &rule_tensor_addressing_type, .what = what, .least = least, .most = most});
}

bool check_tensor_layout_type(Module *m, const Instruction *instruction) {
    return require_range(m, instruction, OpTypeTensorLayoutNV_Dim, 1, MOST_DIMENSIONS,
                         "the layout's dimension count") &&
           require_range(m, instruction, OpTypeTensorLayoutNV_ClampMode, 0, SpvTensorClampModeRepeatMirrored,
                         "the clamp mode");
}

bool check_tensor_view_type(Module *m, const Instruction *instruction) {
    uint32_t count = instruction->count - OpTypeTensorViewNV_P, seen = 0;
    if (!count || count > MOST_DIMENSIONS)
        return report(m, AT(instruction, &rule_tensor_addressing_type),
                      "the view permutes %u dimensions, but must have from 1 to %d", count, MOST_DIMENSIONS);
    if (!require_range(m, instruction, OpTypeTensorLayoutNV_Dim, count, count,
                       "Dim, the length of the permutation,"))
        return false;
    for (uint32_t word = OpTypeTensorViewNV_P; word < instruction->count; word++) {
        if (!require_range(m, instruction, word, 0, count - 1, "a dimension in the permutation"))
            return false;
        uint64_t dimension;
        if (!judged_value(m, instruction->words[word], &dimension)) continue;
        if (seen >> dimension & 1)
            return report(m, AT(instruction, &rule_tensor_addressing_type),
                          "the permutation has dimension %u twice", (uint32_t)dimension);
        seen |= 1u << dimension;
    }
    return true;
}

bool check_values_by_dimension(Module *m, const Instruction *instruction) {
    uint64_t dimensions;
    if (!judged_value(m, instruction->type->words[OpTypeTensorLayoutNV_Dim], &dimensions)) return true;
    uint32_t given = instruction->count - OpTensorLayoutSetDimensionNV_Dim,
             wanted = (uint32_t)dimensions * (instruction->opcode == SpvOpTensorLayoutSliceNV ? 2 : 1);
    return given == wanted || report(m, AT(instruction, &rule_tensor_addressing_operands),
                                     "%s has %u values, but %u dimensions need %u",
                                     opcode_name(instruction->opcode), given, (uint32_t)dimensions, wanted);
}
