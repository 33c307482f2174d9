#include "shader_val/module/fold.h"

#include <spirv/unified1/spirv.h>

uint32_t fold_operand_count(uint32_t opcode) {
    switch (opcode) {
    case SpvOpSConvert:
    case SpvOpUConvert:
    case SpvOpSNegate:
    case SpvOpNot:
    case SpvOpLogicalNot: return 1;
    case SpvOpIAdd:
    case SpvOpISub:
    case SpvOpIMul:
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpUMod:
    case SpvOpSRem:
    case SpvOpSMod:
    case SpvOpLogicalEqual:
    case SpvOpLogicalNotEqual:
    case SpvOpLogicalOr:
    case SpvOpLogicalAnd: return 2;
    case SpvOpSelect: return 3;
    default: break;
    }
    bool compares = opcode >= SpvOpIEqual && opcode <= SpvOpSLessThanEqual;
    bool is_bitwise = opcode >= SpvOpShiftRightLogical && opcode <= SpvOpBitwiseAnd;
    return compares || is_bitwise ? 2 : 0;
}

static bool is_defined(uint32_t opcode, FoldValue left, FoldValue right) {
    switch (opcode) {
    case SpvOpUDiv:
    case SpvOpUMod: return right.bits != 0;
    case SpvOpSDiv:
    case SpvOpSRem:
    case SpvOpSMod: {
        bool is_lowest = left.bits == (uint64_t)1 << ((left.width - 1) & 63);
        int64_t divisor = sign_extend(right.bits, right.width);
        return divisor != 0 && !(is_lowest && divisor == -1);
    }
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
    case SpvOpShiftLeftLogical: return right.bits < MIN(left.width, 64U);
    default: return true;
    }
}

// The result takes the sign of the divisor.
static int64_t floored_modulo(int64_t dividend, int64_t divisor) {
    int64_t remainder = dividend % divisor;
    return remainder && (remainder < 0) != (divisor < 0) ? remainder + divisor : remainder;
}

static uint64_t evaluate(uint32_t opcode, FoldValue left, FoldValue right) {
    uint64_t a = left.bits, b = right.bits;
    int64_t signed_a = sign_extend(a, left.width), signed_b = sign_extend(b, right.width);
    switch (opcode) {
    case SpvOpSConvert: return (uint64_t)signed_a;
    case SpvOpSNegate: return 0 - a;
    case SpvOpNot: return ~a;
    case SpvOpLogicalNot: return !a;
    case SpvOpIAdd: return a + b;
    case SpvOpISub: return a - b;
    case SpvOpIMul: return a * b;
    case SpvOpUDiv: return a / b;
    case SpvOpUMod: return a % b;
    case SpvOpSDiv: return (uint64_t)(signed_a / signed_b);
    case SpvOpSRem: return (uint64_t)(signed_a % signed_b);
    case SpvOpSMod: return (uint64_t)floored_modulo(signed_a, signed_b);
    case SpvOpShiftRightLogical: return a >> b;
    case SpvOpShiftRightArithmetic: return signed_a < 0 ? ~(~(uint64_t)signed_a >> b) : a >> b;
    case SpvOpShiftLeftLogical: return a << b;
    case SpvOpBitwiseOr:
    case SpvOpLogicalOr: return a | b;
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd: return a & b;
    case SpvOpBitwiseXor: return a ^ b;
    case SpvOpIEqual:
    case SpvOpLogicalEqual: return a == b;
    case SpvOpINotEqual:
    case SpvOpLogicalNotEqual: return a != b;
    case SpvOpUGreaterThan: return a > b;
    case SpvOpUGreaterThanEqual: return a >= b;
    case SpvOpULessThan: return a < b;
    case SpvOpULessThanEqual: return a <= b;
    case SpvOpSGreaterThan: return signed_a > signed_b;
    case SpvOpSGreaterThanEqual: return signed_a >= signed_b;
    case SpvOpSLessThan: return signed_a < signed_b;
    case SpvOpSLessThanEqual: return signed_a <= signed_b;
    default: return a; // OpUConvert
    }
}

FoldValue fold_operation(uint32_t opcode, uint32_t result_width, const FoldValue *operands) {
    FoldValue unknown = {.width = (uint8_t)result_width};
    uint32_t count = fold_operand_count(opcode);
    if (!count || !operands[0].is_known) return unknown;
    if (opcode == SpvOpSelect) return operands[operands[0].bits ? 1 : 2];
    FoldValue left = operands[0], right = operands[count - 1];
    if (!right.is_known || !is_defined(opcode, left, right)) return unknown;
    return (FoldValue){truncate_bits(evaluate(opcode, left, right), result_width), unknown.width, true};
}
