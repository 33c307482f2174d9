// From an access back to the descriptor array that it goes through, into callers and out of callees.
#pragma once

#include "shader_val/module/module.h"

// An instruction that needs invocations to agree.
typedef struct Use {
    uint32_t offset, block;
    uint32_t index, array; // of an access through a descriptor array
    bool is_marked;        // NonUniform is somewhere on the way
    uint32_t node;
} Use;

typedef ARRAY(Use) UseArray;

// Start one with `m` alone.
typedef struct DescriptorTrails {
    Module *m;
    UseArray uses;      // those with an index that may vary
    UseArray crossings; // those whose trail ends at a parameter or a call, which is their `array` for now
    WordMap crossed;    // such ids
    WordMap functions_taking_turns;
} DescriptorTrails;

bool is_descriptor_array(const Variable *variable);
bool is_marked_nonuniform(const Module *m, uint32_t id);

// `id` is the pointer or the image that the instruction uses.
void trace_descriptor(DescriptorTrails *trails, Use use, uint32_t id);
// After all instructions.
void trace_across_calls(DescriptorTrails *trails);
