// Where the members of a uniform, storage or push constant block lie.
#pragma once

#include "interface_match/stage.h"

// From `start` up to, and not including, `end`.
typedef struct ByteRange {
    uint32_t start, end;
} ByteRange;

static inline bool same_bytes(ByteRange a, ByteRange b) {
    return a.start == b.start && a.end == b.end;
}

// A block as one stage uses it.
typedef struct Block {
    const Stage *stage;
    const VariableUse *use;
    const ShaderType *type; // without the descriptor array; NULL for an untyped variable
    const ShaderMember *members;
    uint32_t member_count; // 0 unless it is a struct
} Block;

Block block_of(const Stage *stage, const VariableUse *use);
// A runtime array is empty.
ByteRange member_bytes(const Block *block, uint32_t index);
// From the first byte of any member to the last.
ByteRange block_bytes(const Block *block);
// The smallest push constant range that holds the block.
ByteRange push_range_bytes(const Block *block);
// Of a block's type as a C struct of plain scalars would have it; 0 for NULL.
uint32_t c_struct_size(const Specialization *specialization, const ShaderType *type);
bool member_is_used(const Block *block, uint32_t index);

// Such as "`tint`", or "member 2" in a stripped module.
const char *describe_member(Arena *arena, const Block *block, uint32_t index);
// Such as "vec4 tint".
const char *spell_member(Arena *arena, const Block *block, uint32_t index);
// With the last byte included, as in "16 to 27".
const char *spell_bytes(Arena *arena, ByteRange bytes);
