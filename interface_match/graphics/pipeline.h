// A graphics pipeline, or a library that holds some subsets of one.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/stage.h"

// The bits of VkGraphicsPipelineLibraryFlagsEXT.
enum {
    SUBSET_VERTEX_INPUT = VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT,
    SUBSET_PRE_RASTERIZATION = VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT,
    SUBSET_FRAGMENT_SHADER = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT,
    SUBSET_FRAGMENT_OUTPUT = VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT,
    SHADER_SUBSETS = SUBSET_PRE_RASTERIZATION | SUBSET_FRAGMENT_SHADER,
    FRAGMENT_SUBSETS = SUBSET_FRAGMENT_SHADER | SUBSET_FRAGMENT_OUTPUT,
    ALL_SUBSETS = SUBSET_VERTEX_INPUT | SUBSET_PRE_RASTERIZATION | FRAGMENT_SUBSETS,
};

enum {
    TESSELLATION_STAGES =
        VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT | VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    PRIMITIVE_STAGES = VK_SHADER_STAGE_VERTEX_BIT | TESSELLATION_STAGES | VK_SHADER_STAGE_GEOMETRY_BIT,
    MESH_STAGES = VK_SHADER_STAGE_TASK_BIT_EXT | VK_SHADER_STAGE_MESH_BIT_EXT,
    PRE_RASTERIZATION_STAGES = PRIMITIVE_STAGES | MESH_STAGES,
};

typedef struct Attachment {
    bool is_used;
    VkFormat format;               // undefined if it is an external one
    VkSampleCountFlagBits samples; // as a shader sees them; 0 if not known
} Attachment;

// A subpass of a render pass, or what dynamic rendering declares in its place.
typedef struct Subpass {
    bool is_dynamic_rendering, has_depth_stencil;
    VkSubpassDescriptionFlags flags;
    uint32_t view_mask;
    uint32_t color_count, input_count;
    const Attachment *colors, *inputs;
} Subpass;

typedef struct VertexInputState {
    bool is_static; // otherwise there are no bindings and no attributes
    bool has_dynamic_strides;
    uint32_t binding_count, attribute_count;
    const VkVertexInputBindingDescription *bindings;
    const VkVertexInputAttributeDescription *attributes;
    bool has_topology;         // false if any topology may be set when drawing
    bool has_dynamic_topology; // if so, only the class of `topology` is fixed
    VkPrimitiveTopology topology;
} VertexInputState;

typedef struct PreRasterizationState {
    bool discards;           // statically
    uint32_t viewport_count; // 0 if dynamic
    uint32_t stream;         // ABSENT if dynamic
} PreRasterizationState;

// The contents of VkRenderingInputAttachmentIndexInfo.
typedef struct InputIndices {
    bool is_given;
    uint32_t color_count;
    const uint32_t *colors;  // NULL if each is its own index
    uint32_t depth, stencil; // VK_ATTACHMENT_UNUSED unless mapped to an index
} InputIndices;

// State that is dynamic or ignored is zero.
typedef struct FragmentShaderState {
    VkPipelineDepthStencilStateCreateFlags depth_stencil_flags;
    bool writes_depth, writes_stencil;
    bool has_sample_shading;
    float min_sample_shading;
    InputIndices input_indices;
} FragmentShaderState;

typedef struct FragmentOutputState {
    bool has_alpha_to_coverage; // statically
    bool has_dynamic_blending;  // if so, only the write masks of `blends` hold
    uint32_t blend_count;       // 0 if what is written is decided when drawing
    const VkPipelineColorBlendAttachmentState *blends;
    uint32_t location_count;
    const uint32_t *locations; // of each colour attachment; NULL if each is its own index
} FragmentOutputState;

typedef struct GraphicsPipeline GraphicsPipeline;

// Which pipeline holds each subset, and the stages among them. What is not there is NULL.
typedef struct GraphicsParts {
    uint32_t subsets;
    const GraphicsPipeline *vertex_input, *pre_rasterization, *fragment_shader, *fragment_output;
    VkShaderStageFlags stage_kinds;
    const Stage *vertex, *control, *evaluation, *geometry, *task, *mesh, *fragment;
} GraphicsParts;

struct GraphicsPipeline {
    VkPipelineCreateFlags2 flags;
    uint32_t subsets;       // that it holds itself; the state of the others is not read
    bool names_its_subsets; // through VkGraphicsPipelineLibraryCreateInfoEXT
    uint32_t stage_count, library_count;
    const Stage *stages;                      // resolved, and checked one by one already
    const GraphicsPipeline *const *libraries; // each checked already
    bool has_layout;
    const PipelineLayout *layout; // NULL if it has none, or an unknown one
    const Subpass *subpass;       // NULL if unknown
    VertexInputState vertex_input;
    PreRasterizationState pre_rasterization;
    FragmentShaderState fragment_shader;
    FragmentOutputState fragment_output;

    GraphicsParts parts; // its own and its libraries'; set by check_graphics_pipeline
};

// Sets pipeline->parts. Its own stages that do not belong to one of its subsets are left out.
void gather_graphics_parts(GraphicsPipeline *pipeline);
// The kinds of stage that these subsets take.
VkShaderStageFlags stages_of_subsets(uint32_t subsets);

// Runs each check for which no one of the pipeline's libraries had all the state. The pipeline must not move
// afterwards.
void check_graphics_pipeline(const Match *match, GraphicsPipeline *pipeline);

// Why a library's layout is not compatible with that of the pipeline that links it, or NULL. It holds for ray
// tracing libraries too.
const char *library_layout_difference(const Match *match, const PipelineLayout *own,
                                      const PipelineLayout *library);
