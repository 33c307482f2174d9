// Splits an instruction into its operands by the grammar.
#pragma once

#include "shader_val/module/module.h"

typedef struct Operand {
    uint16_t kind; // OperandKind; a pair comes as its two parts
    uint16_t word, length;
    const char *name;
    union {
        const Token *token; // of an enumerant, an extended instruction or an operation; NULL for a mask
        const Type *type;   // of an OPERAND_LiteralContextDependentNumber
    };
} Operand;

typedef enum OperandFault {
    OPERANDS_FINE,
    OPERANDS_MISSING,
    OPERANDS_EXCESS,
    OPERANDS_OPEN_STRING,
    OPERANDS_UNKNOWN_VALUE,
    OPERANDS_NOT_A_SET,
    OPERANDS_UNTYPED_NUMBER,
} OperandFault;

// Start one zeroed, and reuse it. The result type and the result are not in it.
typedef struct OperandList {
    Operand *items;
    uint32_t count, capacity;
    Operand culprit; // where a fault lies; the items are those before it
    // If set, it is given each id in turn before that is looked at.
    void (*renumber)(Module *m, const uint32_t *word);
} OperandList;

OperandFault read_operands(Module *m, const Instruction *instruction, OperandList *list);

static inline bool is_id_operand(const Operand *operand) {
    return operand_kinds[operand->kind].category == CATEGORY_ID;
}
