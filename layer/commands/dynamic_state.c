// The commands that set dynamic state or bind vertex buffers. One that changes nothing leaves the next draw
// nothing to check.
#include "layer/commands/graphics.h"

// Such commands bind vertex buffers by address, and are newer than the headers that Tenon must build with.
static bool may_bind_unseen(const Device *device) {
#ifdef VK_KHR_device_address_commands
    if (device->extensions.KHR_device_address_commands) return true;
#endif
    return device->unknown_extensions && strstr(device->unknown_extensions, "device_address_commands");
}

void forget_graphics_state(CommandBuffer *commands) {
    GraphicsState *state = &commands->graphics;
    state->is_set = state->null_vertex_buffers = 0;
    state->vertex_buffers = may_bind_unseen(commands->device->description) ? UINT64_MAX : 0;
    mark_graphics_dirty(commands);
}

// True if it was not set.
static bool mark_set(CommandBuffer *commands, uint64_t bit) {
    if (commands->graphics.is_set & bit) return false;
    commands->graphics.is_set |= bit;
    mark_graphics_dirty(commands);
    return true;
}

#define SET_SWITCH(commands, name, member, value)                                                            \
    (mark_set(commands, DYNAMIC_BIT(name)),                                                                  \
     (commands)->graphics.switches.member != (value) ? mark_graphics_dirty(commands) : (void)0,              \
     (commands)->graphics.switches.member = (value), true)

#define SWITCH_HOOK(Name, Type, name, member)                                                                \
    COMMAND_HOOK(Name, (Type value), (value), SET_SWITCH(commands, name, member, value))

SWITCH_HOOK(CmdSetPrimitiveTopology, VkPrimitiveTopology, PRIMITIVE_TOPOLOGY, topology)
SWITCH_HOOK(CmdSetPrimitiveTopologyEXT, VkPrimitiveTopology, PRIMITIVE_TOPOLOGY, topology)
SWITCH_HOOK(CmdSetRasterizerDiscardEnable, VkBool32, RASTERIZER_DISCARD_ENABLE, discards)
SWITCH_HOOK(CmdSetRasterizerDiscardEnableEXT, VkBool32, RASTERIZER_DISCARD_ENABLE, discards)
SWITCH_HOOK(CmdSetDepthWriteEnable, VkBool32, DEPTH_WRITE_ENABLE, writes_depth)
SWITCH_HOOK(CmdSetDepthWriteEnableEXT, VkBool32, DEPTH_WRITE_ENABLE, writes_depth)
SWITCH_HOOK(CmdSetAlphaToCoverageEnableEXT, VkBool32, ALPHA_TO_COVERAGE_ENABLE_EXT, has_alpha_to_coverage)
SWITCH_HOOK(CmdSetLogicOpEnableEXT, VkBool32, LOGIC_OP_ENABLE_EXT, has_logic_op)

static bool set_stencil_write_mask(CommandBuffer *commands, VkStencilFaceFlags faces, uint32_t mask) {
    const GraphicsState *state = &commands->graphics;
    VkStencilFaceFlags others =
        state->is_set & DYNAMIC_BIT(STENCIL_WRITE_MASK) ? state->switches.stencil_faces_written & ~faces : 0;
    VkStencilFaceFlags written = others | (mask ? faces : 0);
    return SET_SWITCH(commands, STENCIL_WRITE_MASK, stencil_faces_written, written);
}

COMMAND_HOOK(CmdSetStencilWriteMask, (VkStencilFaceFlags faces, uint32_t mask), (faces, mask),
             set_stencil_write_mask(commands, faces, mask))

static bool set_vertex_input(CommandBuffer *commands, uint32_t count,
                             const VkVertexInputAttributeDescription2EXT *attributes) {
    DynamicVertexInput *input = &commands->graphics.vertex_input;
    if (count > ATTRIBUTE_LIMIT || (count && !attributes)) count = ABSENT;
    bool has_changed = mark_set(commands, DYNAMIC_BIT(VERTEX_INPUT_EXT)) | (input->attribute_count != count);
    input->attribute_count = count;
    for (uint32_t i = 0; count != ABSENT && i < count; i++) {
        VkVertexInputAttributeDescription attribute = {.location = attributes[i].location,
                                                       .binding = attributes[i].binding,
                                                       .format = attributes[i].format};
        has_changed |= memcmp(&input->attributes[i], &attribute, sizeof attribute) != 0;
        input->attributes[i] = attribute;
    }
    if (!has_changed) return true;
    commands->graphics.vertex_input_key = 0;
    mark_graphics_dirty(commands);
    return true;
}

COMMAND_HOOK(CmdSetVertexInputEXT,
             (uint32_t binding_count, const VkVertexInputBindingDescription2EXT *bindings, uint32_t count,
              const VkVertexInputAttributeDescription2EXT *attributes),
             (binding_count, bindings, count, attributes), set_vertex_input(commands, count, attributes))

static bool bind_vertex_buffers(CommandBuffer *commands, uint32_t first, uint32_t count,
                                const VkBuffer *buffers) {
    GraphicsState *state = &commands->graphics;
    uint64_t bound = state->vertex_buffers, null = state->null_vertex_buffers;
    for (uint32_t i = 0; i < count && (uint64_t)first + i < VERTEX_BINDING_LIMIT; i++) {
        uint64_t bit = (uint64_t)1 << (first + i);
        bound |= bit;
        null = buffers && !buffers[i] ? null | bit : null & ~bit;
    }
    if (bound != state->vertex_buffers || null != state->null_vertex_buffers) mark_graphics_dirty(commands);
    state->vertex_buffers = bound;
    state->null_vertex_buffers = null;
    return true;
}

COMMAND_HOOK(CmdBindVertexBuffers,
             (uint32_t first, uint32_t count, const VkBuffer *buffers, const VkDeviceSize *offsets),
             (first, count, buffers, offsets), bind_vertex_buffers(commands, first, count, buffers))

#define VERTEX_BUFFERS_2_HOOK(Name)                                                                          \
    COMMAND_HOOK(Name,                                                                                       \
                 (uint32_t first, uint32_t count, const VkBuffer *buffers, const VkDeviceSize *offsets,      \
                  const VkDeviceSize *sizes, const VkDeviceSize *strides),                                   \
                 (first, count, buffers, offsets, sizes, strides),                                           \
                 bind_vertex_buffers(commands, first, count, buffers))

VERTEX_BUFFERS_2_HOOK(CmdBindVertexBuffers2)
VERTEX_BUFFERS_2_HOOK(CmdBindVertexBuffers2EXT)

static void mark_blending_changed(CommandBuffer *commands) {
    commands->graphics.blending_key = 0;
    mark_graphics_dirty(commands);
}

// How many of the attachments from `first` on are kept. A state that is set anew starts with an empty mask.
static uint32_t start_attachments(CommandBuffer *commands, uint64_t bit, uint32_t *mask, uint32_t first,
                                  uint32_t count) {
    if (mark_set(commands, bit) && *mask) {
        *mask = 0;
        mark_blending_changed(commands);
    }
    return first < COLOR_LIMIT ? MIN(count, COLOR_LIMIT - first) : 0;
}

static void set_attachment_bit(CommandBuffer *commands, uint32_t *mask, uint32_t color, bool is_on) {
    if ((*mask >> color & 1) == is_on) return;
    *mask ^= 1U << color;
    mark_blending_changed(commands);
}

static bool set_attachment_flags(CommandBuffer *commands, uint64_t bit, uint32_t *mask, uint32_t first,
                                 uint32_t count, const VkBool32 *values) {
    count = start_attachments(commands, bit, mask, first, values ? count : 0);
    for (uint32_t i = 0; i < count; i++) set_attachment_bit(commands, mask, first + i, values[i]);
    return true;
}

static bool set_write_masks(CommandBuffer *commands, uint32_t first, uint32_t count,
                            const VkColorComponentFlags *masks) {
    DynamicBlending *blending = &commands->graphics.blending;
    count = start_attachments(commands, DYNAMIC_BIT(COLOR_WRITE_MASK_EXT), &blending->has_write_mask, first,
                              masks ? count : 0);
    for (uint32_t i = 0; i < count; i++) {
        set_attachment_bit(commands, &blending->has_write_mask, first + i, true);
        if (blending->write_masks[first + i] != masks[i]) mark_blending_changed(commands);
        blending->write_masks[first + i] = (uint8_t)masks[i];
    }
    return true;
}

// `equations` is NULL for advanced blending, which takes the place of an equation.
static bool set_equations(CommandBuffer *commands, uint32_t first, uint32_t count,
                          const VkColorBlendEquationEXT *equations) {
    DynamicBlending *blending = &commands->graphics.blending;
    count = start_attachments(commands, DYNAMIC_BIT(COLOR_BLEND_EQUATION_EXT), &blending->has_equation, first,
                              count);
    for (uint32_t i = 0; i < count; i++) {
        set_attachment_bit(commands, &blending->has_equation, first + i, equations != NULL);
        if (!equations || memcmp(&blending->equations[first + i], &equations[i], sizeof *equations) == 0)
            continue;
        blending->equations[first + i] = equations[i];
        mark_blending_changed(commands);
    }
    return true;
}

COMMAND_HOOK(CmdSetColorWriteMaskEXT, (uint32_t first, uint32_t count, const VkColorComponentFlags *masks),
             (first, count, masks), set_write_masks(commands, first, count, masks))
COMMAND_HOOK(CmdSetColorWriteEnableEXT, (uint32_t count, const VkBool32 *values), (count, values),
             set_attachment_flags(commands, DYNAMIC_BIT(COLOR_WRITE_ENABLE_EXT),
                                  &commands->graphics.blending.write_enabled, 0, count, values))
COMMAND_HOOK(CmdSetColorBlendEnableEXT, (uint32_t first, uint32_t count, const VkBool32 *values),
             (first, count, values),
             set_attachment_flags(commands, DYNAMIC_BIT(COLOR_BLEND_ENABLE_EXT),
                                  &commands->graphics.blending.blend_enabled, first, count, values))
COMMAND_HOOK(CmdSetColorBlendEquationEXT,
             (uint32_t first, uint32_t count, const VkColorBlendEquationEXT *equations),
             (first, count, equations), set_equations(commands, first, count, equations))
COMMAND_HOOK(CmdSetColorBlendAdvancedEXT,
             (uint32_t first, uint32_t count, const VkColorBlendAdvancedEXT *advanced),
             (first, count, advanced), set_equations(commands, first, count, NULL))

#define LIST_HOOK(Name) HOOK(Name),

const Hook dynamic_state_hooks[] = {DYNAMIC_STATE_FUNCTIONS(LIST_HOOK){0}};
