// What the fragment shader asks for, against depth, stencil, multisample and subpass state.
#include "fragment_rules.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "shader_val/reflect/operations.h"

// The capability spares most shaders the search.
static bool reads_tile(const Match *match, const Stage *stage, SpvCapability capability, SpvOp opcode) {
    if (!declares_capability(stage->reflection, capability)) return false;
    OperationList operations = entry_operations(match->arena, stage->entry);
    return find_operation(&operations, opcode);
}

static bool reads_tile_depth(const Match *match, const Stage *stage) {
    return reads_tile(match, stage, SpvCapabilityTileImageDepthReadAccessEXT, SpvOpDepthAttachmentReadEXT);
}

static bool reads_tile_stencil(const Match *match, const Stage *stage) {
    return reads_tile(match, stage, SpvCapabilityTileImageStencilReadAccessEXT,
                      SpvOpStencilAttachmentReadEXT);
}

static bool reads_tile_image(const Match *match, const Stage *stage) {
    return reads_tile(match, stage, SpvCapabilityTileImageColorReadAccessEXT, SpvOpColorAttachmentReadEXT) ||
           reads_tile_depth(match, stage) || reads_tile_stencil(match, stage);
}

static void check_early_tests(const Match *match, const Stage *stage, const FragmentShaderState *state) {
    if (!stage_mode(stage, SpvExecutionModeEarlyFragmentTests)) return;
    if (state->depth_stencil_flags &
        (VK_PIPELINE_DEPTH_STENCIL_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_DEPTH_ACCESS_BIT_EXT |
         VK_PIPELINE_DEPTH_STENCIL_STATE_CREATE_RASTERIZATION_ORDER_ATTACHMENT_STENCIL_ACCESS_BIT_EXT))
        report_fault(match, FAULT(&rule_early_tests_with_ordered_access, .stage = stage),
                     "the fragment shader has EarlyFragmentTests, but pDepthStencilState->flags (0x%x) asks "
                     "for rasterization-order access",
                     state->depth_stencil_flags);
    if (state->writes_depth && reads_tile_depth(match, stage))
        report_fault(match,
                     FAULT(&rule_early_tests_read_written_aspect, .stage = stage, .vuid = 8711,
                           .draw_vuid = match->kind == PROGRAM_GRAPHICS ? 8715 : 0),
                     "the fragment shader reads the depth attachment after "
                     "EarlyFragmentTests, but depthWriteEnable is VK_TRUE");
    if (state->writes_stencil && reads_tile_stencil(match, stage))
        report_fault(match,
                     FAULT(&rule_early_tests_read_written_aspect, .stage = stage, .vuid = 8712,
                           .draw_vuid = match->kind == PROGRAM_GRAPHICS ? 8716 : 0),
                     "the fragment shader reads the stencil attachment after "
                     "EarlyFragmentTests, but a stencil writeMask is not 0");
}

static void check_render_pass_capabilities(const Match *match, const Stage *stage, const Subpass *subpass) {
    const Reflection *reflection = stage->reflection;
    if (declares_capability(reflection, SpvCapabilityTileImageColorReadAccessEXT) ||
        declares_capability(reflection, SpvCapabilityTileImageDepthReadAccessEXT) ||
        declares_capability(reflection, SpvCapabilityTileImageStencilReadAccessEXT))
        report_fault(match,
                     FAULT(&rule_tile_image_in_render_pass, .stage = stage,
                           .help = "use dynamic rendering, or read an input attachment"),
                     "the fragment shader has a tile image capability, but the pipeline is for a "
                     "render pass object");
    if (subpass->flags & VK_SUBPASS_DESCRIPTION_FRAGMENT_REGION_BIT_EXT &&
        declares_capability(reflection, SpvCapabilitySampleRateShading))
        report_fault(match, FAULT(&rule_fragment_region_with_sample_shading, .stage = stage),
                     "the fragment shader has the SampleRateShading capability, but its subpass has "
                     "VK_SUBPASS_DESCRIPTION_FRAGMENT_REGION_BIT_EXT");
}

void check_fragment_state(const Match *match, const GraphicsParts *parts) {
    const Stage *stage = parts->fragment;
    if (!has_code(stage)) return;
    const FragmentShaderState *state = parts->fragment_shader;
    check_early_tests(match, stage, state);
    const Subpass *subpass = parts->shader_subpass;
    if (subpass && !subpass->is_dynamic_rendering) check_render_pass_capabilities(match, stage, subpass);
    if (state->has_sample_shading && state->min_sample_shading < 1 && reads_tile_image(match, stage))
        report_fault(match, FAULT(&rule_tile_image_partial_sample_shading, .stage = stage),
                     "the fragment shader reads a tile image, but minSampleShading is %g and not 1",
                     state->min_sample_shading);
}
