// key_with_bytes for the work that every pipeline does. With a size that the compiler knows, it is a few
// multiplications.
#pragma once

#include "interface_match/passed_checks.h"

#include <xxhash.h>

static FLATTEN ALWAYS_INLINE uint64_t inline_key_with_bytes(uint64_t key, const void *bytes, size_t size) {
    return key ? XXH3_64bits_withSeed(bytes, size, key) | 1 : 0;
}

#define KEY_WITH_OBJECT(key, object) inline_key_with_bytes(key, &(object), sizeof(object))
