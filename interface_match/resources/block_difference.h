// Two declarations of the same bytes, compared number by number.
#pragma once

#include "interface_match/resources/block_layout.h"

typedef enum DifferenceKind {
    DIFFERENCE_NONE,
    DIFFERENCE_TYPE,  // the two fields share bytes, and are of different types
    DIFFERENCE_PLACE, // the two fields have one name, and different offsets
} DifferenceKind;

// A scalar, vector or matrix somewhere in a block, or a struct or array on the way to one.
typedef struct Field {
    const struct Field *parent; // NULL for a member of the block
    const ShaderType *type;
    const char *name; // NULL for an array element, and in a stripped module
    uint32_t index;   // in its parent
    uint32_t member;  // of the block
    ByteRange bytes;
    uint32_t matrix_stride;
    bool is_element, is_row_major;
    uint64_t path_hash; // of the names that lead to it; 0 if one is missing or means nothing
} Field;

typedef struct BlockDifference {
    DifferenceKind kind;
    const Field *fields[2];
    bool is_one_block; // the names say that both were meant to be the same declaration
} BlockDifference;

// The first difference that matters to what either stage uses.
// Takes the fields that it looks at from `budget`, and finds nothing once that is spent.
BlockDifference compare_blocks(Arena *arena, const Block blocks[2], uint32_t *budget);

// Such as "`lights[1].color`", or "member 2" in a stripped module.
const char *describe_field(Arena *arena, const Block *block, const Field *field);
// With its majorness and stride if it is a matrix and `other` is one of the same size.
const char *spell_field_type(Arena *arena, const Block *block, const Field *field, const Field *other);
// The members of both blocks by offset, under these headings.
const char *difference_table(Arena *arena, const Block blocks[2], const char *const headings[2],
                             const BlockDifference *difference);
