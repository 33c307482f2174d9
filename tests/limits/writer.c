#include "tests/limits/writer.h"

#include "shader_val/grammar/grammar.h"
#include "tests/support/test.h"

#include <stdio.h>

void append_operand(Writer *writer, Part part, uint32_t offset, uint32_t operand) {
    ARRAY_PUSH(test_arena(), writer->parts[part], operand);
    writer->parts[part].items[offset] += 1 << 16;
}

void write_words(Writer *writer, Part part, const uint32_t *words, size_t count) {
    ARRAY_PUSH(test_arena(), writer->parts[part], (uint32_t)count << 16 | words[0]);
    EACH (const uint32_t, word, words + 1, count - 1) ARRAY_PUSH(test_arena(), writer->parts[part], *word);
}

uint32_t reserve_ids(Writer *writer, uint32_t count) {
    writer->bound += count;
    return writer->bound - count;
}

uint32_t define_words(Writer *writer, Part part, const uint32_t *words, size_t count) {
    uint32_t offset = writer->parts[part].count, before = opcode_info(words[0])->first_operand - 1U;
    write_words(writer, part, words, before);
    append_operand(writer, part, offset, writer->bound);
    EACH (const uint32_t, word, words + before, count - before) append_operand(writer, part, offset, *word);
    return writer->bound++;
}

uint32_t begin_procedure(Writer *writer, uint32_t id) {
    CODE(SpvOpFunction, ID_VOID_TYPE, id, SpvFunctionControlMaskNone, ID_PROCEDURE_TYPE);
    return VALUE(SpvOpLabel);
}

void end_procedure(Writer *writer) {
    CODE(SpvOpReturn);
    CODE(SpvOpFunctionEnd);
}

void add_entry_point(Writer *writer, SpvExecutionModel model, uint32_t function, uint32_t variable) {
    uint32_t name[2] = {0}, offset = writer->parts[PART_ENTRIES].count;
    snprintf((char *)name, sizeof name, "e%06x", writer->entry_count++ & 0xffffff);
    WRITE(PART_ENTRIES, SpvOpEntryPoint, model, function, name[0], name[1]);
    if (variable) append_operand(writer, PART_ENTRIES, offset, variable);
}

Writer start_module(void) {
    Writer *writer = &(Writer){.bound = FIRST_FREE_ID, .varying_type = ID_FLOAT};
    WRITE(PART_GLOBALS, SpvOpTypeVoid, ID_VOID_TYPE);
    WRITE(PART_GLOBALS, SpvOpTypeBool, ID_BOOL);
    WRITE(PART_GLOBALS, SpvOpTypeInt, ID_UINT, 32, 0);
    WRITE(PART_GLOBALS, SpvOpTypeFloat, ID_FLOAT, 32);
    WRITE(PART_GLOBALS, SpvOpTypeFunction, ID_PROCEDURE_TYPE, ID_VOID_TYPE);
    WRITE(PART_GLOBALS, SpvOpConstant, ID_UINT, ID_ZERO, 0);
    WRITE(PART_GLOBALS, SpvOpConstant, ID_UINT, ID_ONE, 1);
    WRITE(PART_GLOBALS, SpvOpSpecConstant, ID_UINT, ID_SIZE, 1);
    WRITE(PART_DECORATIONS, SpvOpDecorate, ID_SIZE, SpvDecorationSpecId, 0);
    WRITE(PART_GLOBALS, SpvOpConstantTrue, ID_BOOL, ID_TRUE);
    WRITE(PART_GLOBALS, SpvOpTypePointer, ID_PRIVATE_UINT, SpvStorageClassPrivate, ID_UINT);
    WRITE(PART_GLOBALS, SpvOpVariable, ID_PRIVATE_UINT, ID_COUNTER, SpvStorageClassPrivate);
    return *writer;
}

static void add_stage(Writer *writer, SpvExecutionModel model, SpvStorageClass direction) {
    uint32_t pointer = GLOBAL(SpvOpTypePointer, direction, writer->varying_type);
    uint32_t variable = GLOBAL(SpvOpVariable, pointer, direction), function = reserve_ids(writer, 1);
    WRITE(PART_DECORATIONS, SpvOpDecorate, variable, SpvDecorationLocation, 0);
    add_entry_point(writer, model, function, variable);
    begin_procedure(writer, function);
    VALUE(SpvOpFunctionCall, ID_VOID_TYPE, ID_WORK);
    if (model == SpvExecutionModelFragment) {
        WRITE(PART_MODES, SpvOpExecutionMode, function, SpvExecutionModeOriginUpperLeft);
        VALUE(SpvOpLoad, writer->varying_type, variable);
    } else {
        CODE(SpvOpStore, variable, GLOBAL(SpvOpConstantNull, writer->varying_type));
    }
    end_procedure(writer);
}

Code finish_module(Writer *writer) {
    add_stage(writer, SpvExecutionModelVertex, SpvStorageClassOutput);
    add_stage(writer, SpvExecutionModelFragment, SpvStorageClassInput);
    const uint32_t start[] = {SpvMagicNumber,
                              SPIRV_VERSION(1, 3),
                              0,
                              writer->bound,
                              0,
                              2 << 16 | SpvOpCapability,
                              SpvCapabilityShader,
                              3 << 16 | SpvOpMemoryModel,
                              SpvAddressingModelLogical,
                              SpvMemoryModelGLSL450};
    size_t count = COUNT_OF(start);
    EACH (const WordArray, part, writer->parts, PART_COUNT) count += part->count;
    uint32_t *words = memcpy(ARENA_RAW(test_arena(), uint32_t, count), start, sizeof start),
             *next = words + COUNT_OF(start);
    EACH (const WordArray, part, writer->parts, PART_COUNT) {
        if (part->count) memcpy(next, part->items, part->count * sizeof *next);
        next += part->count;
    }
    return (Code){words, count * sizeof *words};
}
