#include "shader_val/module/disassemble.h"

#include "shader_val/module/debug_info.h"
#include "shader_val/module/operands.h"

#include <inttypes.h>

enum { LONGEST_STRING = 200, MOST_OPERANDS = 24 };

const char *abridged(Arena *arena, const char *string) {
    size_t length = strnlen(string, LONGEST_STRING);
    Text text = {.arena = arena};
    text_append_printable(&text, string, length);
    if (string[length]) text_append(&text, "...");
    return text_string(&text);
}

uint32_t original_id(const Module *m, uint32_t id) {
    return m->original_ids && id < m->bound ? m->original_ids[id] : id;
}

static void append_id(Module *m, Text *out, uint32_t id) {
    const char *name = debug_name(m, id);
    if (name)
        text_printf(out, "%%%s", abridged(m->arena, name));
    else
        text_printf(out, "%%%u", original_id(m, id));
}

static void append_number(Text *out, const Type *type, const uint32_t *words) {
    uint64_t bits = type->width > 32 ? (uint64_t)words[1] << 32 | words[0] : words[0];
    float single;
    double wide;
    memcpy(&single, words, sizeof single);
    memcpy(&wide, &bits, sizeof wide);
    if (type->kind == KIND_SINT)
        text_printf(out, "%" PRId64, type->width > 32 ? (int64_t)bits : (int32_t)words[0]);
    else if (type->kind == KIND_UINT)
        text_printf(out, "%" PRIu64, bits);
    else if (type->width == 32 || type->width == 64)
        text_printf(out, "%g", type->width == 32 ? single : wide);
    else
        text_printf(out, "0x%" PRIx64, bits);
}

static void append_operand(Module *m, Text *out, const Operand *operand, const uint32_t *words) {
    Category category = operand_kinds[operand->kind].category;
    if (category == CATEGORY_ID) {
        append_id(m, out, *words);
    } else if (category == CATEGORY_MASK) {
        if (!*words) text_append(out, "None");
        for (uint32_t bits = *words; bits; bits &= bits - 1)
            text_printf(out, "%s%s", bits == *words ? "" : "|", enumerant_name(operand->kind, bits & -bits));
    } else if (operand->kind == OPERAND_LiteralString) {
        text_printf(out, "\"%s\"", abridged(m->arena, (const char *)words));
    } else if (operand->kind == OPERAND_LiteralContextDependentNumber) {
        append_number(out, operand->type, words);
    } else if (operand->token) {
        text_append(out, operand->token->name);
    } else {
        text_printf(out, "%u", *words);
    }
}

const char *disassemble(Module *m, const Instruction *instruction) {
    Text out = {.arena = m->arena};
    const OpcodeInfo *info = opcode_info(instruction->opcode);
    const uint32_t *words = instruction->words;
    bool has_results = instruction->count >= info->first_operand;
    if (has_results && info->flags & OPCODE_HAS_RESULT) {
        append_id(m, &out, words[info->first_operand - 1]);
        text_append(&out, " = ");
    }
    if (opcode_index(instruction->opcode))
        text_append(&out, opcode_name(instruction->opcode));
    else
        text_printf(&out, "Op%u", instruction->opcode);
    if (has_results && info->flags & OPCODE_HAS_TYPE) {
        text_append(&out, " ");
        append_id(m, &out, words[1]);
    }
    OperandList *list = &module_lookups(m)->operands;
    read_operands(m, instruction, list);
    uint32_t word = has_results ? info->first_operand : 1, shown = 0;
    for (; word < instruction->count && shown < MOST_OPERANDS; shown++) {
        text_append(&out, " ");
        if (shown < list->count)
            append_operand(m, &out, &list->items[shown], words + word);
        else
            text_printf(&out, "!%u", words[word]);
        word += shown < list->count ? list->items[shown].length : 1;
    }
    if (word < instruction->count) text_append(&out, " ...");
    return text_string(&out);
}
