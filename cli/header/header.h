// `tenon reflect --write-header`: the shaders' blocks as C structs, and their numbers as constants.
#pragma once

#include "cli/pipeline/shaders.h"

const char *host_header_for(const Shaders *shaders);
