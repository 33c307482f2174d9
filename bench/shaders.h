// Generated GLSL, compiled by glslang. The same on every run.
#pragma once

#include "bench/bench.h"

// Every shader uses set 0 as below, and a push constant block of this size.
enum { FRAME_BINDING, LIGHTS_BINDING, TEXTURES_BINDING, RESULTS_BINDING };
enum { TEXTURE_COUNT = 8, PUSH_SIZE = 80 };

// Fills bench->compute, vertex and fragment. A compute shader has the constants 0 (its workgroup size),
// 1 (a count) and 2 (a Boolean). A vertex shader reads four vec4 attributes, and fits any fragment shader.
void generate_shaders(Bench *bench);
