// The vertex shader against the attributes, the vertex buffers and the topology that commands have set.
#include "interface_match/bound_graphics/checks.h"

// NULL with shader objects, and for a pipeline that lacks it.
static const VertexInputState *pipeline_vertex_input(const GraphicsDraw *draw) {
    return draw->pipeline ? draw->pipeline->parts.vertex_input : NULL;
}

static uint64_t key_of_vertex_input(const GraphicsDraw *draw) {
    const Stage *stage = vertex_stage(draw);
    if (draw->draws_meshes || !has_code(stage) || (draw->pipeline && !pipeline_vertex_input(draw))) return 0;
    const GraphicsState *state = draw->state;
    if (!IS_DYNAMIC(draw, VERTEX_INPUT_EXT) && !pipeline_vertex_input(draw)->attribute_count) return 0;
    const uint64_t read[] = {IS_SET(draw, VERTEX_INPUT_EXT) ? state->vertex_input_key
                             : IS_DYNAMIC(draw, VERTEX_INPUT_EXT)
                                 ? 0
                                 : draw->pipeline->owners.vertex_input->keys.vertex_input,
                             state->vertex_buffers, state->null_vertex_buffers};
    return key_with_bytes(stage->key, read, sizeof read);
}

static void check_vertex_buffers(const Match *match, const GraphicsState *state, const Stage *stage,
                                 const VertexInputState *input) {
    uint64_t usable =
        state->vertex_buffers & ~(match->device->features.nullDescriptor ? 0 : state->null_vertex_buffers);
    SlotArray slots =
        interface_slots(match->arena, &stage->specialization, stage->entry, SpvStorageClassInput);
    ARRAY_EACH (const InterfaceSlot, slot, slots) {
        const VkVertexInputAttributeDescription *attribute =
            slot->is_read ? attribute_for(input, slot->location) : NULL;
        if (!attribute || attribute->binding >= VERTEX_BINDING_LIMIT || usable >> attribute->binding & 1)
            continue;
        usable |= (uint64_t)1 << attribute->binding;
        bool is_null = state->vertex_buffers >> attribute->binding & 1;
        const char *help =
            is_null ? "bind a buffer, or enable the nullDescriptor feature"
                    : arena_printf(match->arena,
                                   "call vkCmdBindVertexBuffers for binding %u in this command buffer",
                                   attribute->binding);
        report_fault(match,
                     FAULT(&rule_vertex_buffer_not_bound, .vuid = is_null ? 4008 : 4007, .stage = stage,
                           .variable = slot->use->variable, .help = help),
                     "vertex input %s at location %u reads from vertex binding %u, to which %s is bound",
                     describe_slot(match->arena, stage, slot), slot->location, attribute->binding,
                     is_null ? "VK_NULL_HANDLE" : "no buffer");
    }
}

static void check_vertex_input(const Match *match, const GraphicsDraw *draw) {
    const Stage *stage = vertex_stage(draw);
    if (!IS_DYNAMIC(draw, VERTEX_INPUT_EXT)) {
        check_vertex_buffers(match, draw->state, stage, pipeline_vertex_input(draw));
        return;
    }
    if (!IS_SET(draw, VERTEX_INPUT_EXT)) {
        report_fault(match,
                     FAULT(&rule_vertex_input_not_set, .stage = stage,
                           .help = "call it, even with no attributes, and again after binding a pipeline "
                                   "whose vertex input is static"),
                     "the vertex input is dynamic state, but vkCmdSetVertexInputEXT has not set it");
        return;
    }
    const DynamicVertexInput *set = &draw->state->vertex_input;
    if (set->attribute_count == ABSENT) return;
    VertexInputState input = {
        .has_attributes = true, .attribute_count = set->attribute_count, .attributes = set->attributes};
    check_vertex_inputs(match, &(GraphicsParts){.vertex_input = &input, .vertex = stage});
    check_vertex_buffers(match, draw->state, stage, &input);
}

const GraphicsDrawCheck vertex_input_check = {key_of_vertex_input, check_vertex_input};

static uint64_t key_of_topology(const GraphicsDraw *draw) {
    if (draw->draws_meshes || !IS_SET(draw, PRIMITIVE_TOPOLOGY)) return 0;
    VkPrimitiveTopology topology = draw->state->switches.topology;
    if (!draw->pipeline) return key_with_value(draw->shaders_key, topology);
    const VertexInputState *own = pipeline_vertex_input(draw);
    const GraphicsParts *parts = &draw->pipeline->parts;
    // The pipeline's own topology was judged when it was created, but for its adjacency.
    if (!own || !parts->vertex || (own->has_topology && own->topology == topology && !parts->geometry))
        return 0;
    const uint64_t read[] = {topology, parts->evaluation != NULL, parts->geometry ? parts->geometry->key : 1};
    return key_with_bytes(parts->vertex->key, read, sizeof read);
}

static void check_dynamic_topology(const Match *match, const GraphicsDraw *draw) {
    GraphicsParts parts = bound_stages(draw);
    VkShaderStageFlags unknown = draw->shader_stages & PRIMITIVE_STAGES;
    const Stage *stages[] = {parts.vertex, parts.control, parts.evaluation, parts.geometry};
    EACH (const Stage *, stage, stages, COUNT_OF(stages))
        if (*stage) unknown &= ~(VkShaderStageFlags)(*stage)->kind;
    if (unknown || !parts.control != !parts.evaluation) return;
    parts.vertex_input =
        &(VertexInputState){.has_topology = true, .topology = draw->state->switches.topology};
    check_as_pipeline(match, check_topology, &parts);
}

const GraphicsDrawCheck topology_check = {key_of_topology, check_dynamic_topology};
