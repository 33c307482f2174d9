// What is kept of a VkRenderPass.
#pragma once

#include "interface_match/graphics/pipeline.h"

typedef struct RenderPass {
    uint32_t subpass_count;
    const Subpass *subpasses;
} RenderPass;
