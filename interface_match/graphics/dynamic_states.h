// The dynamic states that matter to shaders, or that decide which of a create info's pointers may be
// followed.
#pragma once

#include <stdint.h>

// Each is a VkDynamicState without its prefix.
#define DYNAMIC_STATES(X)                                                                                    \
    X(VERTEX_INPUT_EXT)                                                                                      \
    X(VERTEX_INPUT_BINDING_STRIDE)                                                                           \
    X(PRIMITIVE_TOPOLOGY)                                                                                    \
    X(RASTERIZER_DISCARD_ENABLE)                                                                             \
    X(RASTERIZATION_STREAM_EXT)                                                                              \
    X(POLYGON_MODE_EXT)                                                                                      \
    X(VIEWPORT_WITH_COUNT)                                                                                   \
    X(DEPTH_WRITE_ENABLE)                                                                                    \
    X(DEPTH_TEST_ENABLE)                                                                                     \
    X(DEPTH_COMPARE_OP)                                                                                      \
    X(DEPTH_BOUNDS_TEST_ENABLE)                                                                              \
    X(STENCIL_TEST_ENABLE)                                                                                   \
    X(STENCIL_OP)                                                                                            \
    X(DEPTH_BOUNDS)                                                                                          \
    X(STENCIL_WRITE_MASK)                                                                                    \
    X(RASTERIZATION_SAMPLES_EXT)                                                                             \
    X(SAMPLE_MASK_EXT)                                                                                       \
    X(ALPHA_TO_COVERAGE_ENABLE_EXT)                                                                          \
    X(COLOR_WRITE_MASK_EXT)                                                                                  \
    X(COLOR_WRITE_ENABLE_EXT)                                                                                \
    X(COLOR_BLEND_ENABLE_EXT)                                                                                \
    X(COLOR_BLEND_EQUATION_EXT)                                                                              \
    X(COLOR_BLEND_ADVANCED_EXT)                                                                              \
    X(LOGIC_OP_EXT)                                                                                          \
    X(LOGIC_OP_ENABLE_EXT)

#define DYNAMIC_STATE_INDEX(name) DYNAMIC_INDEX_##name,
enum { DYNAMIC_STATES(DYNAMIC_STATE_INDEX) DYNAMIC_STATE_COUNT };
_Static_assert(DYNAMIC_STATE_COUNT <= 64, "dynamic states are kept as the bits of a uint64_t");

#define DYNAMIC_BIT(name) ((uint64_t)1 << DYNAMIC_INDEX_##name)

// The subset that each belongs to, as far as a draw is checked against it.
#define VERTEX_INPUT_STATES (DYNAMIC_BIT(VERTEX_INPUT_EXT) | DYNAMIC_BIT(PRIMITIVE_TOPOLOGY))
#define PRE_RASTERIZATION_STATES DYNAMIC_BIT(RASTERIZER_DISCARD_ENABLE)
#define FRAGMENT_SHADER_STATES (DYNAMIC_BIT(DEPTH_WRITE_ENABLE) | DYNAMIC_BIT(STENCIL_WRITE_MASK))
#define BLENDING_STATES                                                                                      \
    (DYNAMIC_BIT(COLOR_WRITE_MASK_EXT) | DYNAMIC_BIT(COLOR_WRITE_ENABLE_EXT) |                               \
     DYNAMIC_BIT(COLOR_BLEND_ENABLE_EXT) | DYNAMIC_BIT(COLOR_BLEND_EQUATION_EXT) |                           \
     DYNAMIC_BIT(COLOR_BLEND_ADVANCED_EXT))
#define FRAGMENT_OUTPUT_STATES                                                                               \
    (BLENDING_STATES | DYNAMIC_BIT(ALPHA_TO_COVERAGE_ENABLE_EXT) | DYNAMIC_BIT(LOGIC_OP_ENABLE_EXT))
