// One operation of OpSpecConstantOp on scalars.
#pragma once

#include "base/common.h"

typedef struct FoldValue {
    uint64_t bits; // zero-extended
    uint8_t width; // 1 for a Boolean
    bool is_known;
} FoldValue;

static inline uint64_t truncate_bits(uint64_t bits, uint32_t width) {
    return width >= 64 ? bits : bits & (((uint64_t)1 << width) - 1);
}

static inline int64_t sign_extend(uint64_t bits, uint32_t width) {
    uint64_t sign = (uint64_t)1 << ((width - 1) & 63);
    return (int64_t)((truncate_bits(bits, width) ^ sign) - sign);
}

// Zero for an opcode that cannot be folded.
uint32_t fold_operand_count(uint32_t opcode);

// Reads fold_operand_count(opcode) operands. The result is unknown if it depends on an unknown operand, needs
// floating point, or is undefined: division by zero or with overflow, or a shift by the width or more.
FoldValue fold_operation(uint32_t opcode, uint32_t result_width, const FoldValue *operands);
