// Writes modules that are too large for an assembler to be quick. Each has a vertex and a fragment entry
// point, which pass a variable from one to the other and call the same function.
#pragma once

#include "base/arena.h"
#include "tests/support/compile.h"

#include <spirv/unified1/spirv.h>

typedef enum Part {
    PART_ENTRIES,
    PART_MODES,
    PART_NAMES,
    PART_DECORATIONS,
    PART_GLOBALS,
    PART_CODE,
    PART_COUNT
} Part;

// The ids that every module has. ID_SIZE is a specialization constant, and ID_WORK is the function to write.
enum {
    ID_VOID_TYPE = 1,
    ID_BOOL,
    ID_UINT,
    ID_FLOAT,
    ID_PROCEDURE_TYPE,
    ID_ZERO,
    ID_ONE,
    ID_SIZE,
    ID_TRUE,
    ID_PRIVATE_UINT,
    ID_COUNTER,
    ID_WORK,
    FIRST_FREE_ID
};

typedef struct Writer {
    WordArray parts[PART_COUNT];
    uint32_t bound;
    uint32_t varying_type;
    uint32_t entry_count;
} Writer;

Writer start_module(void);
Code finish_module(Writer *writer);

// The first word is the opcode.
void write_words(Writer *writer, Part part, const uint32_t *words, size_t count);
// Puts a new id in as the result, and returns it.
uint32_t define_words(Writer *writer, Part part, const uint32_t *words, size_t count);
// Adds an operand to the instruction that starts at `offset`, which is the last of its part.
void append_operand(Writer *writer, Part part, uint32_t offset, uint32_t operand);

#define WORD_LIST(...) (const uint32_t[]){__VA_ARGS__}, COUNT_OF(((const uint32_t[]){__VA_ARGS__}))
#define WRITE(part, ...) write_words(writer, part, WORD_LIST(__VA_ARGS__))
#define CODE(...) WRITE(PART_CODE, __VA_ARGS__)
#define GLOBAL(...) define_words(writer, PART_GLOBALS, WORD_LIST(__VA_ARGS__))
#define VALUE(...) define_words(writer, PART_CODE, WORD_LIST(__VA_ARGS__))

// The first of `count` new ids.
uint32_t reserve_ids(Writer *writer, uint32_t count);
// Returns the first label.
uint32_t begin_procedure(Writer *writer, uint32_t id);
void end_procedure(Writer *writer);
// Under a new name. `variable` is its interface, or 0.
void add_entry_point(Writer *writer, SpvExecutionModel model, uint32_t function, uint32_t variable);
