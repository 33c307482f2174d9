#include "shader_val/module/fold.h"
#include "tests/support/test.h"

#include <spirv/unified1/spirv.h>

enum { UNDEFINED = 0x5A };

// Each holds at every width; negative numbers are truncated to it.
static const struct {
    SpvOp opcode;
    int64_t left, right, result;
} cases[] = {
    {SpvOpSNegate, 5, 0, -5},
    {SpvOpNot, 5, 0, -6},
    {SpvOpIAdd, -1, 3, 2},
    {SpvOpISub, 1, 3, -2},
    {SpvOpIMul, -3, 4, -12},
    {SpvOpUDiv, 7, -2, 0},
    {SpvOpSDiv, 7, -2, -3},
    {SpvOpUMod, 7, -2, 7},
    {SpvOpSRem, -7, 3, -1},
    {SpvOpSMod, -7, 3, 2},
    {SpvOpSMod, 7, -3, -2},
    {SpvOpSMod, -6, 3, 0},
    {SpvOpUDiv, 1, 0, UNDEFINED},
    {SpvOpSDiv, 1, 0, UNDEFINED},
    {SpvOpUMod, 1, 0, UNDEFINED},
    {SpvOpSRem, 1, 0, UNDEFINED},
    {SpvOpSMod, 1, 0, UNDEFINED},
    {SpvOpShiftLeftLogical, -3, 2, -12},
    {SpvOpShiftRightLogical, 12, 2, 3},
    {SpvOpShiftRightArithmetic, -12, 2, -3},
    {SpvOpShiftLeftLogical, 1, 64, UNDEFINED},
    {SpvOpBitwiseOr, 12, 10, 14},
    {SpvOpBitwiseXor, 12, 10, 6},
    {SpvOpBitwiseAnd, 12, 10, 8},
    {SpvOpIEqual, -1, -1, 1},
    {SpvOpINotEqual, -1, -1, 0},
    {SpvOpUGreaterThan, -1, 1, 1},
    {SpvOpSGreaterThan, -1, 1, 0},
    {SpvOpUGreaterThanEqual, 1, 1, 1},
    {SpvOpSGreaterThanEqual, -1, 1, 0},
    {SpvOpULessThan, -1, 1, 0},
    {SpvOpSLessThan, -1, 1, 1},
    {SpvOpULessThanEqual, -1, 1, 0},
    {SpvOpSLessThanEqual, -1, -1, 1},
    {SpvOpLogicalOr, 0, 1, 1},
    {SpvOpLogicalAnd, 0, 1, 0},
    {SpvOpLogicalEqual, 0, 0, 1},
    {SpvOpLogicalNotEqual, 0, 0, 0},
    {SpvOpLogicalNot, 1, 0, 0},
    {SpvOpFConvert, 1, 0, UNDEFINED},
};

static FoldValue known(int64_t value, uint8_t width) {
    return (FoldValue){truncate_bits((uint64_t)value, width), width, true};
}

static FoldValue fold(SpvOp opcode, uint8_t width, int64_t left, int64_t right) {
    return fold_operation(opcode, width, (FoldValue[]){known(left, width), known(right, width)});
}

TEST(fold, every_operation_at_every_width) {
    for (uint8_t width = 8; width <= 64; width *= 2) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            FoldValue result = fold(cases[i].opcode, width, cases[i].left, cases[i].right);
            bool is_right = cases[i].result == UNDEFINED
                                ? !result.is_known
                                : result.is_known && result.bits == known(cases[i].result, width).bits;
            if (!is_right) test_fail(__FILE__, __LINE__, "case %zu at width %u", i, width);
        }
        int64_t lowest = (int64_t)((uint64_t)1 << (width - 1));
        CHECK(!fold(SpvOpSDiv, width, lowest, -1).is_known);
        CHECK(!fold(SpvOpSMod, width, lowest, -1).is_known);
        CHECK(!fold(SpvOpShiftRightLogical, width, 1, width).is_known);
        CHECK_EQUAL(fold(SpvOpShiftRightLogical, width, -1, width - 1).bits, 1);
    }
}

TEST(fold, conversions_extend_by_the_opcode) {
    FoldValue byte = known(-2, 8), wide = known(0x1234, 64);
    CHECK_EQUAL(fold_operation(SpvOpSConvert, 32, &byte).bits, 0xFFFFFFFE);
    CHECK_EQUAL(fold_operation(SpvOpUConvert, 32, &byte).bits, 0xFE);
    CHECK_EQUAL(fold_operation(SpvOpSConvert, 8, &wide).bits, 0x34);
}

TEST(fold, a_select_needs_only_the_chosen_operand) {
    FoldValue operands[] = {known(1, 1), known(9, 32), {.width = 32}};
    CHECK_EQUAL(fold_operation(SpvOpSelect, 32, operands).bits, 9);
    CHECK(!fold_operation(SpvOpIAdd, 32, operands + 1).is_known);
    operands[0] = known(0, 1);
    CHECK(!fold_operation(SpvOpSelect, 32, operands).is_known);
}
