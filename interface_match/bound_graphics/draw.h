// The graphics pipeline or shader objects that are bound, against the state that commands have set.
#pragma once

#include "interface_match/bound_graphics/state.h"
#include "interface_match/program.h"

// The stages that take shader objects have the lowest bits.
enum { SHADER_SLOT_COUNT = 8 };

typedef struct GraphicsDraw {
    GraphicsState *state;
    bool draws_meshes;
    const GraphicsPipeline *pipeline; // NULL with shader objects
    // Of shader objects: the stages that vkCmdBindShadersEXT has named, and those that it gave a shader.
    VkShaderStageFlags named_stages, shader_stages;
    const Program *shaders[SHADER_SLOT_COUNT]; // by the number of the stage's bit; NULL if absent or unknown
    uint64_t shaders_key;                      // of all that
} GraphicsDraw;

typedef struct GraphicsDrawCheck {
    // A hash of all that `run` reads, or zero if there is nothing to check. Draws with one key share a
    // verdict.
    uint64_t (*key)(const GraphicsDraw *draw);
    void (*run)(const Match *match, const GraphicsDraw *draw);
} GraphicsDrawCheck;

enum { GRAPHICS_DRAW_CHECK_COUNT = 6 };
// In order.
extern const GraphicsDrawCheck *const graphics_draw_checks[GRAPHICS_DRAW_CHECK_COUNT];

// Sets `shaders_key`, and brings the keys of the state up to date.
void prepare_graphics_draw(GraphicsDraw *draw);

// The attachment of a dynamic render pass that an InputAttachmentIndex stands for.
enum { DEPTH_ATTACHMENT = COLOR_LIMIT, STENCIL_ATTACHMENT, ATTACHMENT_COUNT };
// A mask of those that it may stand for. `index` is ABSENT for a variable without one.
uint32_t attachments_of_input(const Rendering *rendering, uint32_t index);
void report_foreign_input_view(const Match *match, const Stage *stage, const ShaderVariable *variable,
                               uint32_t attachments) COLD;
