// The graphics state that commands have set, as far as shaders meet it. Each part is hashed as bytes.
#pragma once

#include "interface_match/graphics/pipeline.h"

// State with more than this is not checked.
enum { ATTRIBUTE_LIMIT = 64, VERTEX_BINDING_LIMIT = 64, COLOR_LIMIT = 16 };

typedef enum RenderingKind {
    RENDERING_UNKNOWN, // or there is no render pass instance
    RENDERING_IN_RENDER_PASS,
    RENDERING_DYNAMIC,
} RenderingKind;

typedef struct RenderingAttachment {
    VkBool32 is_used;
    VkFormat format;               // undefined if it is not known
    VkSampleCountFlagBits samples; // 0 if not known
} RenderingAttachment;

// The current subpass of a render pass instance.
typedef struct Rendering {
    RenderingKind kind;
    uint32_t subpass_index;
    uint64_t render_pass_key; // see Subpass
    uint32_t view_mask, color_count;
    RenderingAttachment depth, stencil, colors[COLOR_LIMIT];
    // What vkCmdSetRenderingAttachmentLocations and vkCmdSetRenderingInputAttachmentIndices leave.
    uint32_t locations[COLOR_LIMIT], input_indices[COLOR_LIMIT];
    uint32_t depth_index, stencil_index;
    VkBool32 has_depth_index, has_stencil_index;
} Rendering;

typedef struct DynamicVertexInput {
    uint32_t attribute_count; // ABSENT past the limit
    VkVertexInputAttributeDescription attributes[ATTRIBUTE_LIMIT];
} DynamicVertexInput;

// Bit n of a mask stands for colour attachment n.
typedef struct DynamicBlending {
    uint32_t has_write_mask, write_enabled, blend_enabled, has_equation;
    uint8_t write_masks[COLOR_LIMIT];
    VkColorBlendEquationEXT equations[COLOR_LIMIT];
} DynamicBlending;

typedef struct DynamicSwitches {
    VkPrimitiveTopology topology;
    VkBool32 discards, has_alpha_to_coverage, writes_depth, has_logic_op;
    VkStencilFaceFlags stencil_faces_written;
} DynamicSwitches;

typedef struct GraphicsState {
    uint64_t is_set; // DYNAMIC_BIT of each state that has been set and not invalidated; the rest is not read
    uint64_t vertex_buffers, null_vertex_buffers; // by binding
    bool has_mesh_query;                          // one is active
    DynamicSwitches switches;
    // Hashes of the three below, which are kept up to date when drawing; zero if one has changed.
    uint64_t rendering_key, vertex_input_key, blending_key;
    Rendering rendering;
    DynamicVertexInput vertex_input;
    DynamicBlending blending;
} GraphicsState;
