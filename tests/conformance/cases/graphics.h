// What the cases about graphics pipelines share.
#pragma once

#include "tests/conformance/harness/case.h"

#define RGBA VK_FORMAT_R8G8B8A8_UNORM
#define NO_DEFAULT_ATTRIBUTES "-maintenance9 -vertexAttributeRobustness"
#define POSITIONED                                                                                           \
    GLSL(vert, "layout(location = 1) in vec4 position; void main() { gl_Position = position; }")

// Creates it. With "" it must be created without a message.
#define EXPECT_PIPELINE(vk, graphics, expected)                                                              \
    do {                                                                                                     \
        create_graphics(vk, graphics);                                                                       \
        if (*(expected))                                                                                     \
            EXPECT_MESSAGES(vk, expected);                                                                   \
        else                                                                                                 \
            EXPECT_CLEAN(vk);                                                                                \
    } while (0)
