// What a shader may do with an immutable sampler that converts from YCbCr.
#include "interface_match/linkage/mention.h"
#include "interface_match/resources/subjects.h"
#include "resources_rules.h"
#include "shader_val/reflect/operations.h"

// The kind of variable, or SpvOpNop unless it is backed by such a sampler.
static SpvOp converted_kind(const PipelineLayout *layout, const ShaderVariable *variable) {
    const LayoutBinding *binding = variable ? find_binding(layout, variable->set, variable->binding) : NULL;
    if (!binding || !binding->has_ycbcr_sampler || !variable->type ||
        !descriptor_suits(binding->type, variable))
        return SpvOpNop;
    return without_arrays(variable->type)->opcode;
}

static Finding *report(const Match *match, const Rule *rule, const Stage *stage,
                       const ShaderVariable *variable, const char *verb, const char *manner) {
    Finding *finding = findings_add(
        match->findings, rule, "the %s stage %s %s%s, but its immutable sampler converts from YCbCr",
        stage_name(stage->kind), verb, describe_resource(match->arena, stage, variable), manner);
    return finding_at(finding, stage, variable);
}

static void check_declaration(const Match *match, const Stage *stage, const VariableUse *use, SpvOp kind) {
    if (kind == SpvOpTypeSampler || kind == SpvOpTypeImage) {
        bool is_sampler = kind == SpvOpTypeSampler;
        Finding *finding = report(match, &rule_ycbcr_not_combined, stage, use->variable, "declares",
                                  is_sampler ? " as a separate sampler" : " as a separate image");
        finding_cite(finding, is_sampler ? 12203 : 12204)->help = "declare one combined image sampler";
    } else if (kind == SpvOpTypeSampledImage && (use->access & ACCESS_DYNAMIC_INDEX)) {
        report(match, &rule_ycbcr_dynamic_index, stage, use->variable, "indexes", " with a variable")->help =
            "branch on the index, and use a constant in each branch";
    }
}

static void check_operation(const Match *match, const Stage *stage, const Operation *operation) {
    const ShaderVariable *variable = operation->variable;
    Finding *finding = NULL;
    switch (operation->opcode) {
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySizeLod: return;
    // These take the image out of the sampled image first.
    case SpvOpImageFetch:
    case SpvOpImageSparseFetch:
        if (operation->kind != OPERATION_IMAGE_USE) return;
        finding =
            finding_cite(report(match, &rule_ycbcr_not_sampled, stage, variable, "fetches from", ""), 12207);
        break;
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather:
        if (operation->kind != OPERATION_IMAGE_USE) return;
        finding =
            finding_cite(report(match, &rule_ycbcr_not_sampled, stage, variable, "gathers from", ""), 12206);
        break;
    case SpvOpImageQueryLod:
        finding =
            report(match, &rule_ycbcr_not_sampled, stage, variable, "queries the level of detail of", "");
        finding_cite(finding, 12206);
        break;
    default:
        if (operation->kind != OPERATION_TEXEL_OFFSET) return;
        finding = report(match, &rule_ycbcr_texel_offset, stage, variable, "samples", " with an offset");
        finding->help = "add the offset to the coordinates";
    }
    finding_locate(finding, operation->origin);
}

void check_ycbcr_samplers(const Match *match, const Stage *stage, const PipelineLayout *layout) {
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count)
        if (uses_descriptor(use)) check_declaration(match, stage, use, converted_kind(layout, use->variable));
    OperationList operations = entry_operations(match->arena, stage->entry);
    ARRAY_EACH (const Operation *const, operation, operations)
        if (((*operation)->kind == OPERATION_IMAGE_USE || (*operation)->kind == OPERATION_TEXEL_OFFSET) &&
            converted_kind(layout, (*operation)->variable) == SpvOpTypeSampledImage)
            check_operation(match, stage, *operation);
}
