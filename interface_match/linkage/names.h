// What the names in a shader say about their author's intent. Every function accepts NULL.
#pragma once

#include "base/arena.h"

// Non-zero, and chained from `seed`.
uint64_t name_hash(uint64_t seed, const char *name);

// Whether there is no name, or one that a compiler numbered, as `_m3` or `member_1`.
bool is_generated_name(const char *name);
// The name's words in lower case, run together, without those that only tell a stage or a direction:
// "worldpos" for `outWorldPos`, `v_world_pos` and `in.var.WORLDPOS`. NULL if nothing meaningful is left, as
// with the names that compilers number.
const char *name_stem(Arena *arena, const char *name);
// Whether a member is only there to take up room, as `_pad0` and `unused` are.
bool names_padding(const char *name);
// Whether a name tells how data is represented, as `asFloats`, `words` and `data_u32` do.
bool names_representation(const char *name);
// Whether two names start with the same word.
bool names_are_related(const char *a, const char *b);
