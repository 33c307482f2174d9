// Vertex bindings and attributes against each other and the device.
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "vertex_input_rules.h"

static const char bindings_name[] = "pVertexBindingDescriptions";
static const char attributes_name[] = "pVertexAttributeDescriptions";

typedef struct Field {
    const char *array;
    uint32_t index;
    const char *name;
    uint32_t value;
} Field;

static COLD void report_limit(const Match *match, Field field, const char *limit_name, uint32_t limit,
                              uint32_t vuid) {
    report_fault(match, FAULT(&rule_vertex_input_limit, .vuid = vuid), "%s[%u].%s is %u, but %s is %u",
                 field.array, field.index, field.name, field.value, limit_name, limit);
}

static bool count_fits(const Match *match, uint32_t count, const char *things, const char *limit_name,
                       uint32_t limit, uint32_t vuid) {
    if (count <= limit) return true;
    report_fault(match, FAULT(&rule_vertex_input_limit, .vuid = vuid), "there are %u vertex %s, but %s is %u",
                 count, things, limit_name, limit);
    return false;
}

static COLD void report_repeat(const Match *match, Field field, uint32_t earlier, uint32_t vuid) {
    report_fault(match, FAULT(&rule_vertex_description_repeated, .vuid = vuid),
                 "%s[%u] and [%u] both have %s %u", field.array, earlier, field.index, field.name,
                 field.value);
}

// The index of the first description of this binding, or ABSENT.
static uint32_t find_vertex_binding(const VertexInputState *state, uint32_t binding) {
    for (uint32_t i = 0; i < state->binding_count; i++)
        if (state->bindings[i].binding == binding) return i;
    return ABSENT;
}

static void check_binding(const Match *match, const VertexInputState *state, uint32_t index) {
    const Device *device = match->device;
    Field number = {bindings_name, index, "binding", state->bindings[index].binding};
    if (number.value >= device->limits.maxVertexInputBindings)
        report_limit(match, number, "maxVertexInputBindings", device->limits.maxVertexInputBindings, 618);
    uint32_t first = find_vertex_binding(state, number.value);
    if (first != index) report_repeat(match, number, first, 616);

    if (state->has_dynamic_strides) return;
    Field stride = {bindings_name, index, "stride", state->bindings[index].stride};
    if (stride.value > device->limits.maxVertexInputBindingStride)
        report_limit(match, stride, "maxVertexInputBindingStride", device->limits.maxVertexInputBindingStride,
                     619);
    uint32_t alignment = device->properties.minVertexInputBindingStrideAlignment;
    if (device->extensions.KHR_portability_subset && alignment && (stride.value % alignment || !stride.value))
        report_fault(match, FAULT(&rule_vertex_stride_not_portable, .vuid = 4456),
                     "%s[%u].stride is %u, which is not a positive multiple of "
                     "minVertexInputBindingStrideAlignment (%u)",
                     bindings_name, index, stride.value, alignment);
}

static void check_attribute_source(const Match *match, const VertexInputState *state, uint32_t index) {
    const Device *device = match->device;
    const VkVertexInputAttributeDescription *attribute = &state->attributes[index];
    uint32_t binding = find_vertex_binding(state, attribute->binding);
    if (attribute->binding >= device->limits.maxVertexInputBindings)
        report_limit(match, (Field){attributes_name, index, "binding", attribute->binding},
                     "maxVertexInputBindings", device->limits.maxVertexInputBindings, 621);
    else if (binding == ABSENT)
        report_fault(match, FAULT(&rule_vertex_binding_missing),
                     "the attribute at location %u reads from vertex binding %u, which is not in %s",
                     attribute->location, attribute->binding, bindings_name);

    if (binding == ABSENT || state->has_dynamic_strides || !device->extensions.KHR_portability_subset ||
        device->features.vertexAttributeAccessBeyondStride)
        return;
    const FormatFacts *format = format_facts(attribute->format);
    uint64_t end = (uint64_t)attribute->offset + (format ? format->block_size : 0);
    if (end > state->bindings[binding].stride)
        report_fault(match, FAULT(&rule_vertex_stride_not_portable, .vuid = 4457),
                     "the attribute at location %u ends at byte %u, past its binding's stride of %u, "
                     "and vertexAttributeAccessBeyondStride is not enabled",
                     attribute->location, saturate(end), state->bindings[binding].stride);
}

static void check_attribute(const Match *match, const VertexInputState *state, uint32_t index) {
    const Device *device = match->device;
    const VkVertexInputAttributeDescription *attribute = &state->attributes[index];
    Field location = {attributes_name, index, "location", attribute->location};
    if (location.value >= device->limits.maxVertexInputAttributes)
        report_limit(match, location, "maxVertexInputAttributes", device->limits.maxVertexInputAttributes,
                     620);
    uint32_t first = 0;
    while (state->attributes[first].location != location.value) first++;
    if (first != index) report_repeat(match, location, first, 617);

    if (attribute->offset > device->limits.maxVertexInputAttributeOffset)
        report_limit(match, (Field){attributes_name, index, "offset", attribute->offset},
                     "maxVertexInputAttributeOffset", device->limits.maxVertexInputAttributeOffset, 622);
    if (!(device_format_features(device, attribute->format).buffer & VK_FORMAT_FEATURE_2_VERTEX_BUFFER_BIT))
        report_fault(
            match, FAULT(&rule_vertex_format_unsupported),
            "the attribute at location %u has format %s, which the device cannot read from a vertex buffer",
            attribute->location, name_of_VkFormat(attribute->format));
    check_attribute_source(match, state, index);
}

void check_vertex_input_state(const Match *match, const GraphicsParts *parts) {
    const VertexInputState *state = parts->vertex_input;
    const Device *device = match->device;
    bool bindings_fit = count_fits(match, state->binding_count, "bindings", "maxVertexInputBindings",
                                   device->limits.maxVertexInputBindings, 613);
    bool attributes_fit = count_fits(match, state->attribute_count, "attributes", "maxVertexInputAttributes",
                                     device->limits.maxVertexInputAttributes, 614);
    // The limits also keep the searches below short.
    if (!bindings_fit || !attributes_fit) return;
    for (uint32_t i = 0; i < state->binding_count; i++) check_binding(match, state, i);
    for (uint32_t i = 0; i < state->attribute_count; i++) check_attribute(match, state, i);
}
