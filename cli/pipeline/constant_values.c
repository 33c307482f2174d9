#include "cli/pipeline/constant_values.h"

#include "base/letter_case.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef union FloatBits {
    uint64_t bits;
    float narrow;
    double wide;
} FloatBits;

static uint64_t all_bits(const SpecConstant *constant) {
    return constant->width >= 64 ? UINT64_MAX : ((uint64_t)1 << constant->width) - 1;
}

const char *constant_type_name(Arena *arena, const SpecConstant *constant) {
    if (constant->width == 1) return "bool";
    if (constant->is_float && constant->width == 64) return "double";
    const char *kind = constant->is_float ? "float" : constant->is_signed ? "int" : "uint";
    return constant->width == 32 ? kind : arena_printf(arena, "%s%u_t", kind, constant->width);
}

static bool parse_boolean(const char *text, uint64_t *bits) {
    *bits = compare_ignoring_case(text, "true") == 0 || strcmp(text, "1") == 0;
    return *bits || compare_ignoring_case(text, "false") == 0 || strcmp(text, "0") == 0;
}

static bool parse_float(uint32_t width, const char *text, uint64_t *bits) {
    FloatBits value = {0};
    char *end;
    errno = 0;
    if (width == 64)
        value.wide = strtod(text, &end);
    else
        value.narrow = strtof(text, &end);
    *bits = value.bits;
    return end != text && !*end && !errno;
}

// Hexadecimal gives the bits, so it may set the sign bit of a signed integer.
static bool parse_integer(const SpecConstant *constant, const char *text, uint64_t *bits) {
    bool is_negative = constant->is_signed && *text == '-';
    const char *digits = text + is_negative;
    bool is_hexadecimal = compare_start_ignoring_case(text, "0x", 2) == 0;
    char *end;
    errno = 0;
    uint64_t magnitude = strtoull(digits, &end, is_hexadecimal ? 16 : 10);
    uint64_t limit = all_bits(constant);
    if (constant->is_signed && !is_hexadecimal) limit = limit / 2 + is_negative;
    *bits = (is_negative ? -magnitude : magnitude) & all_bits(constant);
    return isdigit((unsigned char)*digits) && !*end && !errno && magnitude <= limit &&
           (is_hexadecimal || !constant->is_float);
}

bool parse_constant(const SpecConstant *constant, const char *text, uint64_t *bits) {
    if (constant->width == 1) return parse_boolean(text, bits);
    if (constant->is_float && constant->width >= 32) return parse_float(constant->width, text, bits);
    return parse_integer(constant, text, bits);
}

// The double with the fewest digits that rounds to this float, so that 0.1f prints as 0.1.
static double shortest_double(float value) {
    char text[32];
    for (int digits = 1; digits <= FLT_DECIMAL_DIG; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtof(text, NULL) == value) break;
    }
    return strtod(text, NULL);
}

Json *constant_json(Arena *arena, const SpecConstant *constant, uint64_t bits) {
    bits &= all_bits(constant);
    if (constant->width == 1) return json_new_boolean(arena, bits);
    if (constant->is_float && constant->width < 32)
        return json_new_string(arena, arena_printf(arena, "0x%" PRIx64, bits));
    if (constant->is_float) {
        FloatBits number = {bits};
        double value = constant->width == 64 ? number.wide : shortest_double(number.narrow);
        return isfinite(value) ? json_new_real(arena, value)
                               : json_new_string(arena, arena_printf(arena, "%g", value));
    }
    if (constant->is_signed && bits > all_bits(constant) / 2)
        return json_new_signed(arena, (int64_t)(bits | ~all_bits(constant)));
    return bits > INT64_MAX ? json_new_string(arena, arena_printf(arena, "%" PRIu64, bits))
                            : json_new_unsigned(arena, bits);
}
