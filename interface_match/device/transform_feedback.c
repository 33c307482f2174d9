// Captured outputs and vertex streams against the device's limits.
#include "interface_match/device/shader.h"

#include "base/word_map.h"
#include "transform_feedback_rules.h"

static void check_stream(DeviceShader *shader, const Operation *operation, uint32_t vuid, uint32_t stream) {
    uint32_t count = shader->properties->maxTransformFeedbackStreams;
    if (stream && stream >= count)
        report_fault(
            shader->match,
            DEVICE_FAULT(shader, &rule_vertex_stream_limit, .vuid = vuid, .origin = operation->origin),
            "%s %s stream %u, but `maxTransformFeedbackStreams` is %u",
            operation->variable ? subject_variable(shader, operation->variable) : "the shader",
            operation->variable ? "is in" : "emits to", stream, count);
}

void check_emitted_stream(DeviceShader *shader, const Operation *emission) {
    uint32_t stream;
    if (read_argument(shader, emission, 0, &stream)) check_stream(shader, emission, 6310, stream);
}

void check_output_capture(DeviceShader *shader, const Operation *output) {
    check_stream(shader, output, 6312, fixed_argument(output, CAPTURE_STREAM));
    uint32_t stride = fixed_argument(output, CAPTURE_STRIDE);
    if (stride != ABSENT)
        require_at_most(
            shader,
            DEVICE_FAULT(shader, &rule_transform_feedback_limit, .vuid = 6313, .origin = output->origin),
            "the stride of a captured vertex", stride,
            PROPERTY(shader, maxTransformFeedbackBufferDataStride));
}

// In bytes from the start of the vertex; 0 if it is not captured.
static uint32_t capture_end(const DeviceShader *shader, const Operation *output) {
    const ShaderVariable *variable = output->variable;
    if (fixed_argument(output, CAPTURE_BUFFER) == ABSENT || !variable->type) return 0;
    const ShaderType *type = variable->type;
    uint32_t offset = variable->qualifiers.offset, member = fixed_argument(output, CAPTURE_MEMBER);
    if (member != ABSENT) {
        type = without_arrays(type);
        if (type->opcode != SpvOpTypeStruct || member >= type->count.fixed) return 0;
        offset = type->members[member].qualifiers.offset;
        type = type->members[member].type;
    }
    // Captured components are packed tightly.
    uint64_t component_size = scalar_of(type)->width == 16 ? 2 : 4;
    return offset == ABSENT
               ? 0
               : saturate(offset + component_size * measure_type(shader->specialization, type).components);
}

static void check_captured_sizes(DeviceShader *shader) {
    Arena *arena = shader->match->arena;
    WordMap in_interface = {0}, buffer_sizes = {0}, stream_sizes = {0};
    EACH (const VariableUse, use, shader->entry->uses, shader->entry->use_count)
        *word_map_at(arena, &in_interface, (uintptr_t)use->variable) = true;
    EACH_OPERATION(output, shader, OPERATION_CAPTURED_OUTPUT) {
        uint32_t end =
            word_map_get(&in_interface, (uintptr_t)output->variable) ? capture_end(shader, output) : 0;
        if (!end) continue;
        Trait limit = PROPERTY(shader, maxTransformFeedbackBufferDataSize);
        if (end > limit.value) {
            const char *what = arena_printf(arena, "the offset plus the size of the captured output %s",
                                            subject_variable(shader, output->variable));
            require_at_most(
                shader,
                DEVICE_FAULT(shader, &rule_transform_feedback_limit, .vuid = 6308, .origin = output->origin),
                what, end, limit);
            return;
        }
        uint32_t *buffer_size =
            word_map_at(arena, &buffer_sizes, pair_key(1, fixed_argument(output, CAPTURE_BUFFER)));
        if (end <= *buffer_size) continue;
        uint32_t *stream_size =
            word_map_at(arena, &stream_sizes, pair_key(1, fixed_argument(output, CAPTURE_STREAM)));
        *stream_size = saturate((uint64_t)*stream_size + end - *buffer_size);
        *buffer_size = end;
        if (!require_at_most(
                shader,
                DEVICE_FAULT(shader, &rule_transform_feedback_limit, .vuid = 6309, .origin = output->origin),
                "the size of a vertex over the buffers of one stream", *stream_size,
                PROPERTY(shader, maxTransformFeedbackStreamDataSize)))
            return;
    }
}

static void check_stream_primitives(DeviceShader *shader) {
    uint32_t first = ABSENT, stream;
    EACH_OPERATION(emission, shader, OPERATION_STREAM) {
        if (emission->opcode == SpvOpEndStreamPrimitive || !read_argument(shader, emission, 0, &stream))
            continue;
        if (first == ABSENT) first = stream;
        if (stream == first) continue;
        require_property(shader,
                         DEVICE_FAULT(shader, &rule_vertex_streams_need_points, .origin = emission->origin),
                         "emitting lines or triangles to several streams",
                         PROPERTY(shader, transformFeedbackStreamsLinesTriangles));
        return;
    }
}

void check_transform_feedback(DeviceShader *shader) {
    if (declares_capability(shader->reflection, SpvCapabilityTransformFeedback)) check_captured_sizes(shader);
    if (shader->stage->kind == VK_SHADER_STAGE_GEOMETRY_BIT &&
        !find_execution_mode(shader->entry, SpvExecutionModeOutputPoints))
        check_stream_primitives(shader);
}
