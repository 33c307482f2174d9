// Jansson's values in the command's arena, so that none needs releasing and no allocation returns NULL.
#pragma once

#include "base/arena.h"

#include <jansson.h>

// Call it before any other use of Jansson.
void keep_json_in(Arena *arena);
// Any bytes; those that are not UTF-8 become U+FFFD.
json_t *json_from_text(Arena *arena, const char *string);
