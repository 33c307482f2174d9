// A pipeline layout as JSON. docs/link-and-reflect.md has the format.
#pragma once

#include "cli/pipeline/shaders.h"
#include "interface_match/layout/layout.h"

enum { LAYOUT_FILE_VERSION = 1, LAYOUT_FILE_LAST_SET = 1023 };

// Gives up on a mistake, naming its line or its key.
const PipelineLayout *read_layout_file(Arena *arena, const char *path);

// The smallest layout that suits all the stages. NULL, after a complaint, if there is none.
const char *layout_file_for(const Shaders *shaders);
