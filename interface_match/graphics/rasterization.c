// Built-ins that steer the rasterizer: views, layers, shading rates and primitive ids.
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "rasterization_rules.h"
#include "shader_val/module/source_language.h"

static uint32_t highest_view(const Multiview *subpass) {
    return highest_set_bit(subpass->view_mask);
}

// NULL without multiview.
static const Multiview *multiview_subpass(const GraphicsParts *parts) {
    return parts->multiview.view_mask ? &parts->multiview : NULL;
}

static void check_layer(const Match *match, const Multiview *subpass, const Stage *stage,
                        SpvStorageClass direction) {
    if (!has_code(stage)) return;
    BuiltinUse layer = find_builtin(stage->entry, direction, SpvBuiltInLayer);
    // Compilers declare whole blocks of built-ins, so a member counts only if it is used.
    if (!layer.use || (layer.member != ABSENT && !layer.is_read && !layer.is_written)) return;
    report_fault(match,
                 FAULT(&rule_multiview_with_layer, .vuid = subpass->is_dynamic_rendering ? 6059 : 6050,
                       .stage = stage, .variable = layer.use->variable,
                       .help = "each view goes to its own layer; read ViewIndex to tell them apart"),
                 "the %s shader has the Layer built-in, but multiview is on (view mask 0x%x)",
                 stage_name(stage->kind), subpass->view_mask);
}

static void check_per_view_array(const Match *match, const Multiview *subpass, const Stage *stage,
                                 SpvBuiltIn builtin, const char *name) {
    BuiltinUse array = stage_output(stage, builtin);
    if (!array.is_written || array.type->opcode != SpvOpTypeArray) return;
    if (!amount_is_known(&stage->specialization, array.type->count)) return;
    uint32_t length = amount_of(&stage->specialization, array.type->count);
    if (length > highest_view(subpass)) return;
    report_fault(match,
                 FAULT(&rule_per_view_array_too_short, .vuid_of = name, .stage = stage,
                       .variable = array.use->variable),
                 "%s has %u element%s in the %s shader, but view mask 0x%x includes view %u", name, length,
                 plural(length), stage_name(stage->kind), subpass->view_mask, highest_view(subpass));
}

static void check_multiview_features(const Match *match, const GraphicsParts *parts,
                                     const Multiview *subpass) {
    const Device *device = match->device;
    const struct Need {
        const Stage *stage;
        bool is_enabled;
        const char *feature;
        uint32_t vuids[2]; // with a render pass, and with dynamic rendering
    } needs[] = {
        {parts->evaluation,
         device->features.multiviewTessellationShader,
         "multiviewTessellationShader",
         {6047, 6057}},
        {parts->geometry, device->features.multiviewGeometryShader, "multiviewGeometryShader", {6048, 6058}},
        // The feature belongs to the EXT extension; NV mesh shaders have multiview without it.
        {parts->mesh,
         device->features.multiviewMeshShader || !has_code(parts->mesh) ||
             parts->mesh->entry->model == SpvExecutionModelMeshNV,
         "multiviewMeshShader",
         {7064, 7720}},
    };
    EACH (const struct Need, need, needs, COUNT_OF(needs)) {
        if (!need->stage || need->is_enabled) continue;
        report_fault(match,
                     FAULT(&rule_multiview_stage_not_enabled,
                           .vuid = need->vuids[subpass->is_dynamic_rendering], .stage = need->stage),
                     "a %s shader runs with multiview (view mask 0x%x), but the %s feature is not enabled",
                     stage_name(need->stage->kind), subpass->view_mask, need->feature);
    }

    if (!has_code(parts->mesh) || parts->mesh->entry->model != SpvExecutionModelMeshEXT) return;
    uint32_t limit = device->properties.maxMeshMultiviewViewCount;
    if (!device->features.multiviewMeshShader || highest_view(subpass) < limit) return;
    report_fault(match,
                 FAULT(&rule_multiview_mesh_view_limit, .vuid = subpass->is_dynamic_rendering ? 12326 : 12325,
                       .stage = parts->mesh),
                 "view mask 0x%x includes view %u, but maxMeshMultiviewViewCount is %u", subpass->view_mask,
                 highest_view(subpass), limit);
}

void check_multiview(const Match *match, const GraphicsParts *parts) {
    const Multiview *subpass = multiview_subpass(parts);
    if (!subpass) return;
    check_multiview_features(match, parts, subpass);
    const Stage *stages[] = {parts->vertex, parts->evaluation, parts->geometry, parts->mesh};
    EACH (const Stage *, stage, stages, COUNT_OF(stages)) {
        check_layer(match, subpass, *stage, SpvStorageClassOutput);
        check_per_view_array(match, subpass, *stage, SpvBuiltInPositionPerViewNV, "PositionPerViewNV");
        check_per_view_array(match, subpass, *stage, SpvBuiltInViewportMaskPerViewNV,
                             "ViewportMaskPerViewNV");
    }
}

void check_fragment_layer(const Match *match, const GraphicsParts *parts) {
    const Multiview *subpass = multiview_subpass(parts);
    if (subpass) check_layer(match, subpass, parts->fragment, SpvStorageClassInput);
}

static void report_shading_rate(const Match *match, const Stage *stage, BuiltinUse rate, const char *conflict,
                                uint32_t vuid) {
    report_fault(match,
                 FAULT(&rule_shading_rate_with_viewports, .vuid = vuid, .stage = stage,
                       .variable = rate.use->variable),
                 "the %s shader writes PrimitiveShadingRateKHR %s, but the device lacks "
                 "primitiveFragmentShadingRateWithMultipleViewports",
                 stage_name(stage->kind), conflict);
}

void check_primitive_shading_rate(const Match *match, const GraphicsParts *parts) {
    if (match->device->properties.primitiveFragmentShadingRateWithMultipleViewports) return;
    uint32_t viewports = parts->pre_rasterization->viewport_count;
    const Stage *stages[] = {parts->vertex, parts->geometry, parts->mesh};
    EACH (const Stage *, stage, stages, COUNT_OF(stages)) {
        BuiltinUse rate = stage_output(*stage, SpvBuiltInPrimitiveShadingRateKHR);
        if (!rate.is_written) continue;
        if (viewports > 1)
            report_shading_rate(match, *stage, rate,
                                arena_printf(match->arena, "with %u viewports", viewports), 4503);
        if (stage_output(*stage, SpvBuiltInViewportIndex).is_written)
            report_shading_rate(match, *stage, rate, "and ViewportIndex", 4504);
        if (stage_output(*stage, SpvBuiltInViewportMaskNV).is_written)
            report_shading_rate(match, *stage, rate, "and ViewportMaskNV", 4505);
    }
}

void check_viewport_choice(const Match *match, const GraphicsParts *parts) {
    const Stage *stages[] = {parts->vertex, parts->control, parts->evaluation, parts->geometry, parts->mesh};
    EACH (const Stage *, masking, stages, COUNT_OF(stages)) {
        BuiltinUse mask = stage_output(*masking, SpvBuiltInViewportMaskNV);
        if (!mask.is_written) continue;
        EACH (const Stage *, indexing, stages, COUNT_OF(stages)) {
            if (!stage_output(*indexing, SpvBuiltInViewportIndex).is_written) continue;
            report_fault(match,
                         FAULT(&rule_viewport_index_and_mask_across_stages, .stage = *masking,
                               .variable = mask.use->variable, .stages = (*indexing)->kind),
                         "the %s shader writes ViewportMaskNV, and the %s shader ViewportIndex",
                         stage_name((*masking)->kind), stage_name((*indexing)->kind));
            return;
        }
    }
}

void check_primitive_id(const Match *match, const GraphicsParts *parts) {
    const Stage *producer = parts->mesh ? parts->mesh : parts->geometry;
    if (!has_code(producer) || !has_code(parts->fragment)) return;
    BuiltinUse input = find_builtin(parts->fragment->entry, SpvStorageClassInput, SpvBuiltInPrimitiveId);
    if (!input.is_read || stage_output(producer, SpvBuiltInPrimitiveId).is_written) return;
    // A pass-through geometry shader forwards it without a store.
    if (declares_capability(producer->reflection, SpvCapabilityGeometryShaderPassthroughNV)) return;
    const char *help = speaks_hlsl(producer->reflection->source_language)
                           ? "give each primitive an output with the semantic SV_PrimitiveID"
                       : parts->mesh ? "write gl_MeshPrimitivesEXT[i].gl_PrimitiveID for each primitive"
                                     : "write gl_PrimitiveID = gl_PrimitiveIDIn before each EmitVertex()";
    report_fault(
        match,
        FAULT(&rule_primitive_id_unwritten, .vuid = parts->mesh ? 6264 : 740, .stage = parts->fragment,
              .variable = input.use->variable, .other_stage = producer, .help = help),
        "the fragment shader reads PrimitiveId (%s), which the %s shader never writes",
        in_language(parts->fragment->reflection->source_language, "gl_PrimitiveID", "SV_PrimitiveID"),
        stage_name(producer->kind));
}
