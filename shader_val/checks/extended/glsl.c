// The instructions of GLSL.std.450 that have a second result or read through a pointer.
#include "extended_hooks.h"
#include "extended_rules.h"

enum { FIRST_OPERAND = 5, SECOND_OPERAND };

bool check_reserved_instruction(Module *m, const Instruction *instruction) {
    return report(m, AT(instruction, &rule_reserved_extended_instruction),
                  "%s is reserved; OpSelect does its work", instruction_name(m, instruction));
}

static bool points_to(const Type *pointer, const Type *type) {
    return pointer->kind == KIND_UNTYPED_POINTER ||
           (pointer->kind == KIND_TYPED_POINTER && pointer->element == type);
}

static bool is_exponent_of(Module *m, const Instruction *instruction, const Type *exponent,
                           const Type *value) {
    return exponent->kind & KIND_INTS && have_equal_count(m, instruction, exponent, value) &&
           (exponent->width == 32 || (exponent->width == 16 && m->has_extension[EXT_AMD_gpu_shader_int16]));
}

bool check_modf(Module *m, const Instruction *instruction) {
    return points_to(operand_type(m, instruction, SECOND_OPERAND), instruction->type) ||
           fail_operand_type(m, instruction, SECOND_OPERAND, "a pointer to the type of the result",
                             instruction->type);
}

bool check_frexp(Module *m, const Instruction *instruction) {
    const Type *pointer = operand_type(m, instruction, SECOND_OPERAND);
    return pointer->kind == KIND_UNTYPED_POINTER ||
           is_exponent_of(m, instruction, pointer->element, instruction->type) ||
           fail_operand_type(m, instruction, SECOND_OPERAND,
                             "a pointer to a 32-bit integer for each component of the result",
                             instruction->type);
}

static bool is_pair_led_by_floats(const Type *type) {
    return type->kind == KIND_STRUCT && type->count == 2 && type->members[0].type->kind & KIND_FLOATS;
}

static bool check_split_operand(Module *m, const Instruction *instruction) {
    const Type *first = instruction->type->members[0].type;
    return operand_type(m, instruction, FIRST_OPERAND) == first ||
           fail_operand_type(m, instruction, FIRST_OPERAND,
                             "a value with the type of the result's first member", first);
}

bool check_modf_struct(Module *m, const Instruction *instruction) {
    const Type *pair = instruction->type;
    if (!is_pair_led_by_floats(pair) || pair->members[1].type != pair->members[0].type)
        return fail_result_type(m, instruction, "a struct of two members of one float scalar or vector type",
                                NULL);
    return check_split_operand(m, instruction);
}

bool check_frexp_struct(Module *m, const Instruction *instruction) {
    const Type *pair = instruction->type;
    if (!is_pair_led_by_floats(pair) ||
        !is_exponent_of(m, instruction, pair->members[1].type, pair->members[0].type))
        return fail_result_type(m, instruction,
                                "a struct of a float scalar or vector and as many 32-bit integers", NULL);
    return check_split_operand(m, instruction);
}

bool check_interpolant(Module *m, const Instruction *instruction, uint32_t word) {
    const Id *interpolant = operand_id(m, instruction, word);
    // HLSL passes the loaded value, and legalization puts the pointer in its place.
    if (m->options->before_hlsl_legalization && interpolant->opcode == SpvOpLoad) return true;
    return (interpolant->type->storage_class == SpvStorageClassInput &&
            points_to(interpolant->type, instruction->type)) ||
           fail_operand_type(m, instruction, word, "an Input pointer to the type of the result",
                             instruction->type);
}
