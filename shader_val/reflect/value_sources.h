// What a value is computed from, seen through the variables that are stored only once.
#pragma once

#include "shader_val/module/module.h"

// Start one as `ValueSources sources = {.m = m};`. The code is read only once a variable is met.
typedef struct ValueSources {
    Module *m;
    uint32_t *stored_values; // by the id of a variable
} ValueSources;

// Both look a bounded number of steps back.
bool is_made_of_constants(ValueSources *sources, uint32_t id);

// Members of a push constant block or a uniform block.
typedef struct BlockMembers {
    const Variable *block; // NULL if there is none
    uint64_t members;      // see part_bit
} BlockMembers;

// Adds those that the value is computed from. It keeps to the first block that it meets.
void add_uniform_sources(ValueSources *sources, uint32_t id, BlockMembers *found);
