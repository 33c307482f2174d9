// vkCreateGraphicsPipelines.
#pragma once

#include "layer/check.h"

// Takes a VkGraphicsPipelineCreateInfo, and keeps a GraphicsPipeline for a library.
CheckFunction check_graphics_create_info;
