// The C face of RapidJSON.
#pragma once

#include "base/json/value.h"

#ifdef __cplusplus
extern "C" {
#endif

// Fills `values`, which are zero and enough, and unescapes the strings within `text`. Allocates nothing.
// Returns NULL, or why the text is no JSON; `*line` is where it stopped.
const char *json_parse_in_place(char *text, Json *values, uint32_t *line);

#ifdef __cplusplus
}
#endif
