// Dot products: each kind of input has a capability of its own.
#include "shader_val/checks/values/capabilities.h"
#include "values_hooks.h"

bool check_float_dot_product(Module *m, const Instruction *instruction) {
    return LIKELY(instruction->type->encoding != SpvFPEncodingBFloat16KHR) ||
           require_capability_for(m, instruction, instruction->type, CAP_BFloat16DotProductKHR);
}

bool check_mixed_dot_lengths(Module *m, const Instruction *instruction) {
    bool has_four = instruction->opcode == SpvOpFDot4MixAcc32VALVE;
    const char *wanted = has_four ? "a vector of 4 components" : "a vector of 2 components";
    bool first_fits = operand_type(m, instruction, OpFDot2MixAcc32VALVE_Vector1)->count == (has_four ? 4 : 2),
         second_fits =
             operand_type(m, instruction, OpFDot2MixAcc32VALVE_Vector2)->count == (has_four ? 4 : 2);
    if (spirv_val_overlooks_dot_length(first_fits, second_fits))
        return note_strict_operand_type(
            m, instruction, first_fits ? OpFDot2MixAcc32VALVE_Vector2 : OpFDot2MixAcc32VALVE_Vector1, wanted,
            NULL);
    return first_fits || fail_operand_type(m, instruction, OpFDot2MixAcc32VALVE_Vector1, wanted, NULL);
}

bool check_mixed_dot_product(Module *m, const Instruction *instruction) {
    const Type *input = operand_type(m, instruction, OpFDot2MixAcc32VALVE_Vector1);
    Capability for_half_floats = instruction->type->width == 32 ? CAP_DotProductFloat16AccFloat32VALVE
                                                                : CAP_DotProductFloat16AccFloat16VALVE;
    return require_capability_for(
        m, instruction, input, input->encoding == ABSENT ? for_half_floats : CAP_DotProductBFloat16AccVALVE);
}

static bool check_packed_inputs(Module *m, const Instruction *instruction) {
    const Type *input = operand_type(m, instruction, OpSDot_Vector1);
    if (input->width != 32)
        return fail_operand_type(m, instruction, OpSDot_Vector1,
                                 "an integer vector, or one packed into 32 bits", NULL);
    if (!require_capability_for(m, instruction, input, CAP_DotProductInput4x8BitPacked)) return false;
    return instruction->count > opcode_info(instruction->opcode)->least_words ||
           report(m, AT(instruction, &rule_packed_vector_format), "%s of scalars has no Packed Vector Format",
                  instruction_name(m, instruction));
}

// The first word whose vector is read as unsigned; that after them if both are signed.
static uint32_t first_unsigned_word(uint32_t opcode) {
    if (opcode == SpvOpUDot || opcode == SpvOpUDotAccSat) return OpSDot_Vector1;
    return opcode == SpvOpSUDot || opcode == SpvOpSUDotAccSat ? OpSDot_Vector2 : OpSDot_Vector2 + 1;
}

bool check_integer_dot_product(Module *m, const Instruction *instruction) {
    const Type *input = operand_type(m, instruction, OpSDot_Vector1);
    if (input->kind & KIND_INT) return check_packed_inputs(m, instruction);
    for (uint32_t word = first_unsigned_word(instruction->opcode); word <= OpSDot_Vector2; word++)
        if (operand_type(m, instruction, word)->kind != KIND_UINT_VECTOR)
            return fail_operand_type(m, instruction, word, "an unsigned integer vector", NULL);
    if (instruction->type->width < input->width)
        return fail_result_type(m, instruction, "at least as wide as the components of Vector 1", input);
    bool is_four_bytes = input->width == 8 && (input->count == 4 || input->count == 0);
    return m->has_capability[CAP_DotProductInputAll] ||
           require_capability_for(m, instruction, input,
                                  is_four_bytes ? CAP_DotProductInput4x8Bit : CAP_DotProductInputAll);
}
