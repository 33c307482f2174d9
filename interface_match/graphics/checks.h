// The checks behind check_graphics_pipeline. Each may rely on the subsets that pipeline.c lists for it.
#pragma once

#include "interface_match/device/device.h"
#include "interface_match/graphics/pipeline.h"
#include "shader_val/specialize/slots.h"

// For subsets that the pipeline or its libraries hold.
GraphicsParts parts_of_subsets(const GraphicsPipeline *pipeline, uint32_t subsets);

// Of the state and the stages of each subset; see passed_checks.h.
typedef struct SubsetKeys {
    uint64_t vertex_input, pre_rasterization, fragment_shader, fragment_output;
} SubsetKeys;

SubsetKeys keys_of_subsets(const GraphicsPipeline *pipeline);

// False if the stages make no pipeline, so that checks across them would only repeat the fault.
bool check_stage_set(const Match *match, const GraphicsPipeline *pipeline);
void check_own_layout(const Match *match, const GraphicsPipeline *pipeline);
// For a pipeline that has both fragment subsets.
void check_color_attachment_count(const Match *match, const GraphicsPipeline *pipeline);
void check_library_layouts(const Match *match, const GraphicsPipeline *pipeline);
// If the libraries do not agree, no layout can suit them both, and that is not said again.
void check_linked_layout(const Match *match, const GraphicsPipeline *pipeline, bool libraries_agree);

typedef void GraphicsCheck(const Match *match, const GraphicsParts *parts);

GraphicsCheck check_vertex_input_state, check_vertex_inputs;
GraphicsCheck check_mesh_stages, check_tessellation, check_topology, check_generated_point_size;
GraphicsCheck check_multiview, check_fragment_layer, check_primitive_shading_rate, check_primitive_id;
GraphicsCheck check_viewport_choice, check_streams;
GraphicsCheck check_fragment_state, check_subpass_inputs, check_local_reads, check_fragment_outputs;

// The parts of check_fragment_outputs, of which a draw repeats those that its state decides.
enum {
    OUTPUT_COVERAGE = 1 << 0,
    OUTPUT_WRITES = 1 << 1,
    OUTPUT_SECOND_SOURCE = 1 << 2,
    OUTPUT_DUAL_SOURCE_LIMIT = 1 << 3
};
void check_some_fragment_outputs(const Match *match, const GraphicsParts *parts, uint32_t due);

// NULL if none feeds that location.
const VkVertexInputAttributeDescription *attribute_for(const VertexInputState *state, uint32_t location);
bool is_subpass_input(const VariableUse *use);

static inline bool has_code(const Stage *stage) {
    return stage && stage->entry;
}

// NULL if the stage or its code is not there.
static inline const ExecutionMode *stage_mode(const Stage *stage, SpvExecutionMode mode) {
    return has_code(stage) ? find_execution_mode(stage->entry, mode) : NULL;
}

static inline BuiltinUse stage_output(const Stage *stage, SpvBuiltIn builtin) {
    return has_code(stage) ? find_builtin(stage->entry, SpvStorageClassOutput, builtin) : (BuiltinUse){0};
}

// The stage that feeds the rasterizer, or NULL.
static inline const Stage *last_geometric_stage(const GraphicsParts *parts) {
    if (parts->mesh) return parts->mesh;
    return parts->geometry ? parts->geometry : parts->evaluation ? parts->evaluation : parts->vertex;
}

// For use in a sentence, such as "`position`" or "`in.color`".
const char *describe_slot(Arena *arena, const Stage *stage, const InterfaceSlot *slot);
// For a table: the declarations of the slots at this location, or "-".
const char *spell_location(Arena *arena, const Stage *stage, SlotArray slots, uint32_t location);

// Of a scalar or a vector. Booleans, which no interface may have, count as unsigned.
NumericType numeric_type_of(const ShaderType *type);
// Such as "unsigned integer".
const char *numeric_type_name(NumericType type);
