// The values of specialization constants, from text and to JSON.
#pragma once

#include "base/json/json.h"
#include "shader_val/reflect/reflection.h"

static inline bool is_settable(const SpecConstant *constant) {
    return constant->opcode == SpvOpSpecConstant && constant->spec_id != ABSENT;
}

// Such as "uint" or "float16_t".
const char *constant_type_name(Arena *arena, const SpecConstant *constant);
// False if the text is no value of the constant's type. A float narrower than 32 bits takes only its bits, in
// hexadecimal.
bool parse_constant(const SpecConstant *constant, const char *text, uint64_t *bits);
// A Boolean or a number; a string where JSON has no number for it.
Json *constant_json(Arena *arena, const SpecConstant *constant, uint64_t bits);
