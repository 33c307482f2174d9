// Any name of a module as an identifier that is safe in C and in C++.
#pragma once

#include "base/text.h"
#include "base/word_map.h"

// The identifiers of one scope. Zero is an empty one.
typedef struct Identifiers {
    WordMap taken;                   // by hash: the last number that was put after it
    const struct Identifiers *outer; // whose names are avoided too; may be NULL
} Identifiers;

// Neither reserved nor a keyword. `fallback` stands for a name that is NULL, or has no letter or digit.
const char *safe_identifier(Arena *arena, const char *name, const char *fallback);
// The same, but a member may start as `_pad` does.
const char *safe_member_identifier(Arena *arena, const char *name, const char *fallback);
// Such as SHADOW_MAP for shadowMap.
const char *macro_case(Arena *arena, const char *identifier);
// The identifier, with a number after it if it is taken.
const char *take_identifier(Arena *arena, Identifiers *scope, const char *identifier);
// Without anything that could end a comment or join it to the next line.
const char *safe_comment(Arena *arena, const char *text);

uint64_t text_key(const char *text);
