// What a shader may do with an immutable sampler that converts from YCbCr.
#include "interface_match/fault.h"
#include "interface_match/linkage/wording.h"
#include "interface_match/resources/parts.h"
#include "resources_rules.h"
#include "shader_val/module/source_language.h"
#include "shader_val/reflect/operations.h"

// The kind of variable, or SpvOpNop unless it is backed by such a sampler.
static SpvOp converted_kind(const PipelineLayout *layout, const ShaderVariable *variable) {
    const LayoutBinding *binding = variable ? find_binding(layout, variable->set, variable->binding) : NULL;
    if (!binding || !binding->has_ycbcr_sampler || !variable->type ||
        !descriptor_suits(binding->type, variable))
        return SpvOpNop;
    return without_arrays(variable->type)->opcode;
}

static void report_misuse(const Match *match, const Fault *fault, const char *verb, const char *manner) {
    report_fault(match, fault, "the %s stage %s %s%s, but its immutable sampler converts from YCbCr",
                 stage_name(fault->stage->kind), verb,
                 describe_resource(match->arena, fault->stage, fault->variable), manner);
}

static void check_declaration(const Match *match, const Stage *stage, const VariableUse *use, SpvOp kind) {
    if (kind == SpvOpTypeSampler || kind == SpvOpTypeImage) {
        bool is_sampler = kind == SpvOpTypeSampler;
        report_misuse(
            match,
            FAULT(&rule_ycbcr_not_combined, .vuid = is_sampler ? 12203 : 12204, .stage = stage,
                  .variable = use->variable,
                  .help = in_language(
                      stage->reflection->source_language, "declare one combined image sampler",
                      "give the texture and its sampler one binding and [[vk::combinedImageSampler]]")),
            "declares", is_sampler ? " as a separate sampler" : " as a separate image");
    } else if (kind == SpvOpTypeSampledImage && (use->access & ACCESS_DYNAMIC_INDEX)) {
        report_misuse(match,
                      FAULT(&rule_ycbcr_dynamic_index, .stage = stage, .variable = use->variable,
                            .help = "branch on the index, and use a constant in each branch"),
                      "indexes", " with a variable");
    }
}

static void check_operation(const Match *match, const Stage *stage, const Operation *operation) {
    Fault fault = {.rule = &rule_ycbcr_not_sampled,
                   .vuid = 12206,
                   .stage = stage,
                   .variable = operation->variable,
                   .origin = operation->origin};
    switch (operation->opcode) {
    case SpvOpImageQueryLevels:
    case SpvOpImageQuerySizeLod: return;
    // These take the image out of the sampled image first.
    case SpvOpImageFetch:
    case SpvOpImageSparseFetch:
        if (operation->kind != OPERATION_IMAGE_USE) return;
        fault.vuid = 12207;
        report_misuse(match, &fault, "fetches from", "");
        break;
    case SpvOpImageGather:
    case SpvOpImageDrefGather:
    case SpvOpImageSparseGather:
    case SpvOpImageSparseDrefGather:
        if (operation->kind != OPERATION_IMAGE_USE) return;
        report_misuse(match, &fault, "gathers from", "");
        break;
    case SpvOpImageQueryLod: report_misuse(match, &fault, "queries the level of detail of", ""); break;
    default:
        if (operation->kind != OPERATION_TEXEL_OFFSET) return;
        report_misuse(match,
                      FAULT(&rule_ycbcr_texel_offset, .stage = stage, .variable = operation->variable,
                            .origin = operation->origin, .help = "add the offset to the coordinates"),
                      "samples", " with an offset");
    }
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
