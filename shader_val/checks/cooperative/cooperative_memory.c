// Cooperative matrices and vectors in memory.
#include "cooperative_hooks.h"
#include "cooperative_types_rules.h"
#include "shader_val/checks/cooperative/matrix_type.h"
#include "shader_val/checks/memory/memory.h"

static bool check_storage_class(Module *m, const Instruction *instruction, uint32_t word) {
    uint32_t storage_class = operand_type(m, instruction, word)->storage_class;
    bool is_khr = instruction->opcode == SpvOpCooperativeMatrixLoadKHR ||
                  instruction->opcode == SpvOpCooperativeMatrixStoreKHR;
    if (storage_class == SpvStorageClassWorkgroup || storage_class == SpvStorageClassStorageBuffer ||
        storage_class == SpvStorageClassPhysicalStorageBuffer || (is_khr && !m->is_vulkan))
        return true;
    return report(
        m, AT(instruction, &rule_cooperative_memory, .vuid = is_khr ? 8973 : NO_VUID),
        "%s of %s is in %s memory, but must be in Workgroup, StorageBuffer or PhysicalStorageBuffer memory",
        operand_name(m, instruction, word), opcode_name(instruction->opcode),
        enumerant_name(OPERAND_StorageClass, storage_class));
}

bool check_buffer_or_shared_pointer(Module *m, const Instruction *instruction, uint32_t word) {
    return operand_type(m, instruction, word)->kind & KIND_POINTER
               ? check_points_to_object(m, instruction, word) && check_storage_class(m, instruction, word)
               : fail_operand_type(m, instruction, word, "a pointer", NULL);
}

bool check_matrix_pointer(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *pointer = operand_type(m, instruction, word);
    if (pointer->kind == KIND_TYPED_POINTER && !(pointer->element->kind & KIND_NUMBERS))
        return fail_operand_type(m, instruction, word, "a pointer to a number or a vector of numbers", NULL);
    return check_buffer_or_shared_pointer(m, instruction, word);
}

bool check_vector_pointer(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *pointer = operand_type(m, instruction, word), *array = pointer->element;
    if (pointer->kind == KIND_TYPED_POINTER &&
        !(array->kind & KIND_ARRAY && array->element->kind & KIND_NUMBERS))
        return fail_operand_type(m, instruction, word, "a pointer to an array of numbers or of vectors",
                                 NULL);
    return check_buffer_or_shared_pointer(m, instruction, word);
}

// A load or a store, whose first operand is the pointer.
bool check_cooperative_access(Module *m, const Instruction *instruction) {
    const Token *token = &opcode_tokens[opcode_index(instruction->opcode)];
    uint32_t pointer_word = opcode_info(instruction->opcode)->first_operand, mask_word = pointer_word;
    while (token->operands[mask_word - pointer_word].kind != OPERAND_MemoryAccess) mask_word++;
    const Type *object = instruction->result
                             ? instruction->type
                             : operand_type(m, instruction,
                                            instruction->opcode == SpvOpCooperativeVectorStoreNV
                                                ? OpCooperativeVectorStoreNV_Object
                                                : OpCooperativeMatrixStoreKHR_Object);
    return check_memory_operands(m, instruction, mask_word, instruction->words[pointer_word], object,
                                 instruction->result ? MEMORY_READ : MEMORY_WRITE);
}

static bool require_multiple(Module *m, const Instruction *instruction, uint32_t id, uint32_t factor,
                             const char *what) {
    uint32_t count = known_value(m, id);
    return count == ABSENT || count % factor == 0 ||
           report(m, AT(instruction, &rule_cooperative_matrix_layout),
                  "the matrix has %u %s, but its layout and stride need a multiple of %u", count, what,
                  factor);
}

// A block has four rows of 16 bytes, and Stride blocks are interleaved.
static bool check_blocked_layout(Module *m, const Instruction *instruction, uint32_t stride_word,
                                 bool is_by_rows) {
    uint32_t stride_id = instruction->words[stride_word];
    if (!require_const_operand(m, instruction, stride_word) ||
        !require_constant(m, instruction, stride_id,
                          (ConstantRule){.rule = &rule_cooperative_matrix_layout,
                                         .what = "the stride of a blocked layout",
                                         .least = 1,
                                         .most = 4,
                                         .power_of_two = true}))
        return false;
    const Type *matrix = instruction->result
                             ? instruction->type
                             : operand_type(m, instruction, OpCooperativeMatrixStoreKHR_Object);
    uint32_t stride = known_value(m, stride_id), block_columns = MAX(128 / MAX(matrix->width, 1), 1);
    if (stride == ABSENT) stride = 1;
    return require_multiple(m, instruction, matrix->words[OpTypeCooperativeMatrixKHR_Rows],
                            4 * (is_by_rows ? 1 : stride), "rows") &&
           require_multiple(m, instruction, matrix->words[OpTypeCooperativeMatrixKHR_Columns],
                            block_columns * (is_by_rows ? stride : 1), "columns");
}

bool check_matrix_layout(Module *m, const Instruction *instruction) {
    uint32_t layout_word = instruction->result ? OpCooperativeMatrixLoadKHR_MemoryLayout
                                               : OpCooperativeMatrixStoreKHR_MemoryLayout,
             stride_word = layout_word + 1;
    uint32_t layout = known_value(m, instruction->words[layout_word]);
    if (layout == ABSENT) return true;
    const Token *token = find_enumerant(OPERAND_CooperativeMatrixLayout, layout);
    if (!token) {
        report(m, AT(instruction, &rule_cooperative_by_specification), "%u is no cooperative matrix layout",
               layout);
        return true;
    }
    if (stride_word >= instruction->count)
        return report(m, AT(instruction, &rule_cooperative_matrix_layout), "layout %s needs a Stride",
                      token->name);
    if (layout > SpvCooperativeMatrixLayoutColumnMajorKHR)
        return check_blocked_layout(m, instruction, stride_word,
                                    layout == SpvCooperativeMatrixLayoutRowBlockedInterleavedARM);
    if (!instruction->result && known_value(m, instruction->words[stride_word]) == 0)
        report(m, AT(instruction, &rule_cooperative_by_specification), "the Stride of a store must not be 0");
    return true;
}

bool check_vector_product(Module *m, const Instruction *instruction) {
    const Type *result = instruction->type,
               *input = operand_type(m, instruction, OpCooperativeVectorMatrixMulNV_Input);
    if (result->width != 32 && !(result->width == 16 && result->kind == KIND_FLOAT_VECTOR))
        return fail_result_type(m, instruction, "a vector of 32-bit integers, or of 16- or 32-bit floats",
                                NULL);
    const uint32_t *sizes = instruction->words + (instruction->opcode == SpvOpCooperativeVectorMatrixMulNV
                                                      ? OpCooperativeVectorMatrixMulNV_M
                                                      : OpCooperativeVectorMatrixMulAddNV_M);
    uint32_t interpretation =
        known_value(m, instruction->words[OpCooperativeVectorMatrixMulNV_InputInterpretation]);
    bool may_be_packed = interpretation == ABSENT || interpretation == SpvComponentTypeSignedInt8PackedNV ||
                         interpretation == SpvComponentTypeUnsignedInt8PackedNV;
    return require_equal_constants(m, instruction, result->words[OpTypeVectorIdEXT_ComponentCount], sizes[0],
                                   &rule_cooperative_dimensions, "the components of the result and M") &&
           (may_be_packed || input->opcode != SpvOpTypeVectorIdEXT ||
            require_equal_constants(m, instruction, input->words[OpTypeVectorIdEXT_ComponentCount], sizes[1],
                                    &rule_cooperative_dimensions, "the components of Input and K"));
}
