// A graphics pipeline, or a library that holds some subsets of one.
#pragma once

#include "interface_match/graphics/dynamic_states.h"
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

// state.c lists the arrays that the structs below point to.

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
    VkFormat depth_format, stencil_format;
    bool has_unknown_formats; // of dynamic rendering; then no colour attachment counts as used
    // In a render pass object: its place, and a hash that compatible render passes share.
    uint32_t index;
    uint64_t render_pass_key;
} Subpass;

// All that the stages before the rasterizer see of a subpass.
typedef struct Multiview {
    uint32_t view_mask;
    bool is_dynamic_rendering;
} Multiview;

typedef struct VertexInputState {
    bool has_attributes; // false in a pipeline that leaves them, and the bindings, to a command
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
    bool has_dynamic_writes;    // if so, only a draw tells what is written
    bool may_ignore_source;     // through its logic operation
    uint32_t blend_count;       // 0 if `blends` is ignored
    const VkPipelineColorBlendAttachmentState *blends;
    uint32_t location_count;
    const uint32_t *locations; // of each colour attachment; NULL if each is its own index
} FragmentOutputState;

typedef struct GraphicsPipeline GraphicsPipeline;

// Some subsets of a pipeline, wherever they come from: their state and their stages. The rest is zero. A
// check is given only the subsets that it is listed for, so it cannot read what its key leaves out.
typedef struct GraphicsParts {
    const VertexInputState *vertex_input;

    const PreRasterizationState *pre_rasterization;
    VkPipelineCreateFlags2 pre_rasterization_flags;
    Multiview multiview;
    const Stage *vertex, *control, *evaluation, *geometry, *task, *mesh;

    const FragmentShaderState *fragment_shader;
    const Subpass *shader_subpass; // NULL if unknown
    const Stage *fragment;

    const FragmentOutputState *fragment_output;
    const Subpass *output_subpass; // NULL if unknown
} GraphicsParts;

// Which of a pipeline and its libraries holds each subset; NULL if none does.
typedef struct SubsetOwners {
    uint32_t subsets;
    VkShaderStageFlags stage_kinds;
    uint64_t dynamic_states, static_states; // DYNAMIC_BIT of each, of the subsets that are there
    const GraphicsPipeline *vertex_input, *pre_rasterization, *fragment_shader, *fragment_output;
} SubsetOwners;

// Hashes of a pipeline's own state; see passed_checks.h.
typedef struct StateKeys {
    uint64_t vertex_input, pre_rasterization, fragment_shader, fragment_output, subpass;
    uint64_t shaders; // of its flags, stages, layout and libraries
} StateKeys;

struct GraphicsPipeline {
    uint32_t subsets;        // that it holds itself; the state of the others is not read
    bool names_its_subsets;  // through VkGraphicsPipelineLibraryCreateInfoEXT
    uint64_t dynamic_states; // DYNAMIC_BIT of each
    const Subpass *subpass;  // NULL if unknown
    VertexInputState vertex_input;
    PreRasterizationState pre_rasterization;
    FragmentShaderState fragment_shader;
    FragmentOutputState fragment_output;

    // The rest is set by check_program.
    VkPipelineCreateFlags2 flags;
    uint32_t stage_count, library_count;
    const Stage *stages;                      // its own
    const GraphicsPipeline *const *libraries; // the known ones
    bool has_layout;
    const PipelineLayout *layout; // NULL if it has none, or an unknown one
    StateKeys keys;
    SubsetOwners owners;
    GraphicsParts parts; // its own and its libraries'
};

// Sets pipeline->owners and pipeline->parts, so the pipeline must not move afterwards. Its own stages that do
// not belong to one of its subsets are left out.
void gather_graphics_parts(GraphicsPipeline *pipeline);
// The kinds of stage that these subsets take.
static inline VkShaderStageFlags stages_of_subsets(uint32_t subsets) {
    return (subsets & SUBSET_PRE_RASTERIZATION ? PRE_RASTERIZATION_STAGES : 0) |
           (subsets & SUBSET_FRAGMENT_SHADER ? VK_SHADER_STAGE_FRAGMENT_BIT : 0);
}

// For a pipeline whose parts are gathered. Runs each check for which no one of its libraries had all the
// state.
void check_graphics_pipeline(const Match *match, const GraphicsPipeline *pipeline);

// Why a library's layout is not compatible with that of the pipeline that links it, or NULL. It holds for ray
// tracing libraries too.
const char *library_layout_difference(const Match *match, const PipelineLayout *own,
                                      const PipelineLayout *library);
