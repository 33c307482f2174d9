// Whether each constant and each undefined value is legal.
#include "shader_val/checks/dispatch.h"
#include "shader_val/checks/types/types.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/disassemble.h"
#include "types_hooks.h"
#include "types_rules.h"

#include <inttypes.h>

static bool is_constant_or_undefined(const Id *id) {
    return id->flags & ID_CONSTANT || id->opcode == SpvOpUndef || id->opcode == SpvOpPoisonKHR;
}

static bool check_constituent(Module *m, const Instruction *instruction, uint32_t word) {
    const Id *id = operand_id(m, instruction, word);
    if (UNLIKELY(!is_constant_or_undefined(id)))
        return report(m, AT(instruction, &rule_constituent_not_constant),
                      "constituent %s is an %s, not a constant", id_name(m, instruction->words[word]),
                      opcode_name(id->opcode));
    return !(id->flags & ID_SPEC_CONSTANT) || m->ids[instruction->result].flags & ID_SPEC_CONSTANT ||
           report(m, AT(instruction, &rule_constituent_not_constant),
                  "constituent %s can be specialized, so the composite must be a specialization constant too",
                  id_name(m, instruction->words[word]));
}

// The length of one dimension of a tensor that has a shape, or 0 if that is not known.
static uint32_t tensor_extent(const Module *m, const Type *tensor, uint32_t dimension) {
    const uint32_t *shape = words_of(m, tensor->words[OpTypeTensorARM_Shape]);
    uint64_t extent;
    bool is_listed = opcode_of(shape) == SpvOpConstantComposite &&
                     OpConstantComposite_Constituents + dimension < word_count_of(shape);
    return is_listed && judged_value(m, shape[OpConstantComposite_Constituents + dimension], &extent)
               ? saturate(extent)
               : 0;
}

static bool is_shaped_tensor(const Type *type) {
    return type->kind == KIND_TENSOR && word_count_of(type->words) > OpTypeTensorARM_Shape;
}

// The constituents of a tensor are its elements, or tensors without its first dimension.
static bool is_tensor_slice(const Module *m, const Type *tensor, const Type *slice) {
    uint64_t rank, slice_rank;
    if (!judged_value(m, tensor->words[OpTypeTensorARM_Rank], &rank)) return true;
    if (rank == 1) return slice == tensor->element;
    if (!is_shaped_tensor(slice) || slice->element != tensor->element) return false;
    if (judged_value(m, slice->words[OpTypeTensorARM_Rank], &slice_rank) && slice_rank + 1 != rank)
        return false;
    for (uint32_t dimension = 1;
         dimension < MIN(rank, word_count_of(words_of(m, tensor->words[OpTypeTensorARM_Shape])));
         dimension++) {
        uint32_t whole = tensor_extent(m, tensor, dimension), part = tensor_extent(m, slice, dimension - 1);
        if (whole && part && whole != part) return false;
    }
    return true;
}

static bool check_constituent_count(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type;
    uint32_t given = instruction->count - OpConstantComposite_Constituents, wanted = type->count;
    if (LIKELY(given == wanted)) return true;
    if (type->kind & KIND_COOP_MATRIX)
        wanted = 1;
    else if (type->kind == KIND_TENSOR)
        wanted = tensor_extent(m, type, 0);
    if (!wanted && type->kind == KIND_TENSOR) return true;
    if (!wanted && type->kind != KIND_STRUCT) {
        validate_again_when_specialized(m);
        return true;
    }
    return given == wanted ||
           report(m, AT(instruction, &rule_constituent_count), "`%s` needs %u constituent%s, not %u",
                  type_name(m, type), wanted, plural(wanted), given);
}

bool check_composite_constant(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type;
    if (!(type->kind & (KIND_VECTOR | KIND_MATRIX | KIND_SIZED_ARRAY | KIND_STRUCT | KIND_COOP_MATRIX)) &&
        !is_shaped_tensor(type))
        return fail_result_type(m, instruction, "a composite of a known size", NULL);
    bool replicates = instruction->opcode == SpvOpConstantCompositeReplicateEXT ||
                      instruction->opcode == SpvOpSpecConstantCompositeReplicateEXT;
    if (!replicates && !check_constituent_count(m, instruction)) return false;
    uint32_t part_count = replicates && type->kind == KIND_STRUCT
                              ? type->count
                              : instruction->count - OpConstantComposite_Constituents;
    for (uint32_t part = 0; part < part_count; part++) {
        uint32_t word =
            replicates ? OpConstantCompositeReplicateEXT_Value : OpConstantComposite_Constituents + part;
        if (!check_constituent(m, instruction, word)) return false;
        const Type *given = operand_type(m, instruction, word);
        if (UNLIKELY(type->kind == KIND_TENSOR)) {
            if (!is_tensor_slice(m, type, given))
                return fail_operand_type(m, instruction, word,
                                         "a slice of the result along its first dimension", NULL);
            continue;
        }
        const Type *wanted = type->kind == KIND_STRUCT ? type->members[part].type : type->element;
        if (given != wanted)
            return fail_operand_type(m, instruction, word, "that of its part of the result", wanted);
    }
    return true;
}

bool check_null_constant(Module *m, const Instruction *instruction) {
    return !(instruction->type->holds & HOLDS_NO_NULL) ||
           report(m, AT(instruction, &rule_no_null_value), "type `%s` has no null value",
                  type_name(m, instruction->type));
}

bool check_undefined_value(Module *m, const Instruction *instruction) {
    return !(instruction->type->kind & (KIND_VOID | KIND_FUNCTION)) ||
           fail_result_type(m, instruction, "a type that has values", NULL);
}

bool check_constant_data(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type;
    bool is_open = m->ids[type->words[OpTypeArray_Length]].flags & ID_SPEC_CONSTANT;
    if (is_open) validate_again_when_specialized(m);
    if (type->array_stride != ABSENT)
        return report(m, AT(instruction, &rule_constant_data, .is_strict = spirv_val_overlooks_array(type)),
                      "constant data is packed, but its type has an ArrayStride");
    uint64_t needed = round_up((uint64_t)type->count * type->element->width, 32) / 32;
    // A pipeline that sets the length of such data sets the data too.
    if (is_open && m->ids[instruction->result].flags & ID_SPEC_CONSTANT) return true;
    return !type->count || needed == instruction->count - OpConstantDataKHR_Data ||
           report(m, AT(instruction, &rule_constant_data), "`%s` needs %" PRIu64 " word%s of data, not %u",
                  type_name(m, type), needed, plural(needed), instruction->count - OpConstantDataKHR_Data);
}

static bool is_shader_operation(const Module *m, uint32_t opcode) {
    switch (opcode) {
    case SpvOpUConvert:
        return m->version >= SPIRV_VERSION(1, 4) || m->has_extension[EXT_AMD_gpu_shader_int16];
    case SpvOpQuantizeToF16: return m->has_capability[CAP_Shader];
    case SpvOpSConvert:
    case SpvOpFConvert:
    case SpvOpSNegate:
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpVectorShuffle:
    case SpvOpCompositeExtract:
    case SpvOpCompositeInsert:
    case SpvOpCooperativeMatrixLengthKHR:
    case SpvOpCooperativeMatrixLengthNV: return true;
    default:
        return (opcode >= SpvOpUMod && opcode <= SpvOpSMod) ||
               (opcode >= SpvOpLogicalEqual && opcode <= SpvOpSLessThanEqual) ||
               (opcode >= SpvOpShiftRightLogical && opcode <= SpvOpNot);
    }
}

// The operation's operands start one word later than its own instruction's would, so a view that starts
// one word in has them where that instruction's checks look.
static bool check_as_operation(Module *m, const Instruction *instruction) {
    Instruction view = {.words = instruction->words + 1,
                        .type = instruction->type,
                        .count = instruction->count - 1,
                        .opcode = instruction->words[OpSpecConstantOp_Opcode],
                        .result = instruction->result};
    const OpcodeCheck *check = &opcode_checks[opcode_index(view.opcode)];
    m->spec_operation = instruction;
    bool is_sound = !check->run || check->run(m, &view);
    m->spec_operation = NULL;
    return is_sound;
}

bool check_spec_constant_operation(Module *m, const Instruction *instruction) {
    uint32_t opcode = instruction->words[OpSpecConstantOp_Opcode];
    if (!is_shader_operation(m, opcode))
        return (m->has_capability[CAP_Kernel] && opcode != SpvOpQuantizeToF16) ||
               report(m, AT(instruction, &rule_spec_constant_operation),
                      "a specialization constant cannot use %s%s", opcode_name(opcode),
                      opcode == SpvOpUConvert ? " before SPIR-V 1.4" : " in a shader");
    return check_as_operation(m, instruction);
}
