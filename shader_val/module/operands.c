#include "shader_val/module/operands.h"

typedef struct Reader {
    Module *m;
    const Instruction *instruction;
    OperandList *list;
    uint32_t word;
} Reader;

static OperandFault read_sequence(Reader *reader, const Token *token);

static OperandFault accept(Reader *reader, uint32_t length) {
    OperandList *list = reader->list;
    if (length > reader->instruction->count - reader->word) return OPERANDS_MISSING;
    list->culprit.length = (uint16_t)length;
    list->items[list->count++] = list->culprit;
    reader->word += length;
    return OPERANDS_FINE;
}

static const Id *known_id(const Reader *reader, uint32_t word) {
    uint32_t id = reader->instruction->words[word];
    return id < reader->m->bound && reader->m->ids[id].offset ? &reader->m->ids[id] : NULL;
}

static OperandFault read_number(Reader *reader) {
    const Type *type = reader->instruction->type;
    uint32_t allowed = KIND_NUMBER;
    if (reader->instruction->opcode == SpvOpSwitch) {
        const Id *selector = known_id(reader, 1);
        type = selector ? selector->type : &no_type;
        allowed = KIND_INT;
    }
    reader->list->culprit.type = type;
    if (!(type->kind & allowed) || !type->width) return OPERANDS_UNTYPED_NUMBER;
    return accept(reader, (type->width - 1) / 32 + 1);
}

static OperandFault read_string(Reader *reader) {
    const char *start = operand_string(reader->instruction, reader->word);
    const char *end = memchr(start, 0, (size_t)(reader->instruction->count - reader->word) * 4);
    return end ? accept(reader, (uint32_t)(end - start) / 4 + 1) : OPERANDS_OPEN_STRING;
}

static OperandFault read_token(Reader *reader, const Token *token) {
    if (!token) return OPERANDS_UNKNOWN_VALUE;
    reader->list->culprit.token = token;
    accept(reader, 1);
    return token->operand_count ? read_sequence(reader, token) : OPERANDS_FINE;
}

static OperandFault read_mask(Reader *reader, OperandKind kind, uint32_t mask) {
    for (uint32_t bits = mask; bits; bits &= bits - 1)
        if (!find_enumerant(kind, bits & -bits)) return OPERANDS_UNKNOWN_VALUE;
    OperandFault fault = accept(reader, 1);
    for (uint32_t bits = mask; bits && !fault; bits &= bits - 1)
        fault = read_sequence(reader, find_enumerant(kind, bits & -bits));
    return fault;
}

static OperandFault read_extended_instruction(Reader *reader, uint32_t number) {
    const Id *import = known_id(reader, 3);
    if (!import || import->opcode != SpvOpExtInstImport || import->flags & ID_POISON)
        return OPERANDS_NOT_A_SET;
    InstructionSet set = (InstructionSet)import->root;
    const Token *token = find_extended_instruction(set, number);
    // What a non-semantic set does not describe is a list of ids.
    if (!token && is_non_semantic_set(set)) return accept(reader, 1);
    OperandFault fault = read_token(reader, token);
    // Later versions of a non-semantic set may add operands.
    bool has_excess = reader->word < reader->instruction->count && !is_non_semantic_set(set);
    return !fault && has_excess ? OPERANDS_EXCESS : fault;
}

static OperandFault read_operation(Reader *reader, uint32_t opcode) {
    const OpcodeInfo *info = opcode_info(opcode);
    bool computes_value = info->section == SECTION_BLOCK && info->flags & OPCODE_HAS_TYPE;
    return read_token(reader, computes_value ? &opcode_tokens[opcode_index(opcode)] : NULL);
}

static OperandFault read_operand(Reader *reader, OperandKind kind, const char *name);

static OperandFault read_pair(Reader *reader, OperandKind first, OperandKind second, const char *name) {
    OperandFault fault = read_operand(reader, first, name);
    return fault ? fault : read_operand(reader, second, name);
}

static OperandFault read_operand(Reader *reader, OperandKind kind, const char *name) {
    reader->list->culprit = (Operand){.kind = kind, .word = (uint16_t)reader->word, .name = name};
    if (reader->word == reader->instruction->count) return OPERANDS_MISSING;
    const uint32_t *word = &reader->instruction->words[reader->word];
    switch (operand_kinds[kind].category) {
    case CATEGORY_ID:
        if (reader->list->renumber) reader->list->renumber(reader->m, word);
        return accept(reader, 1);
    case CATEGORY_ENUM: return read_token(reader, find_enumerant(kind, *word));
    case CATEGORY_MASK: return read_mask(reader, kind, *word);
    default: break;
    }
    switch (kind) {
    case OPERAND_LiteralString: return read_string(reader);
    case OPERAND_LiteralContextDependentNumber: return read_number(reader);
    case OPERAND_LiteralExtInstInteger: return read_extended_instruction(reader, *word);
    case OPERAND_LiteralSpecConstantOpInteger: return read_operation(reader, *word);
    case OPERAND_PairLiteralIntegerIdRef:
        return read_pair(reader, OPERAND_LiteralContextDependentNumber, OPERAND_IdRef, name);
    case OPERAND_PairIdRefLiteralInteger:
        return read_pair(reader, OPERAND_IdRef, OPERAND_LiteralInteger, name);
    case OPERAND_PairIdRefIdRef: return read_pair(reader, OPERAND_IdRef, OPERAND_IdRef, name);
    default: return accept(reader, 1);
    }
}

// Only the grammar nests, three deep at most, so the recursion is bounded.
static OperandFault read_sequence(Reader *reader, const Token *token) {
    EACH (const OperandSpec, spec, token->operands, token->operand_count) {
        do {
            if (spec->quantity != QUANTITY_ONE && reader->word == reader->instruction->count) break;
            OperandFault fault = read_operand(reader, spec->kind, spec->name);
            if (fault) return fault;
        } while (spec->quantity == QUANTITY_REPEATED);
    }
    return OPERANDS_FINE;
}

OperandFault read_operands(Module *m, const Instruction *instruction, OperandList *list) {
    if (list->capacity < instruction->count) {
        list->capacity = MAX(2 * instruction->count, 32);
        list->items = ARENA_RAW(m->arena, Operand, list->capacity);
    }
    list->count = 0;
    uint32_t index = opcode_index(instruction->opcode);
    Reader reader = {
        .m = m, .instruction = instruction, .list = list, .word = opcode_infos[index].first_operand};
    if (reader.word > instruction->count) {
        list->culprit = (Operand){.kind = OPERAND_IdResult, .name = "Result"};
        return OPERANDS_MISSING;
    }
    OperandFault fault = read_sequence(&reader, &opcode_tokens[index]);
    if (!fault && reader.word < instruction->count) fault = OPERANDS_EXCESS;
    if (fault == OPERANDS_EXCESS) list->culprit.word = (uint16_t)reader.word;
    return fault;
}
