// The order of the WebGPU checks, and the capabilities and extensions that it ends with.
#include "shader_val/checks/portability/webgpu.h"

#include "shader_val/module/decoder.h"

static const char *const feature_names[WEB_FEATURE_COUNT] = {
    [WEB_F16] = "WebGPU feature `shader-f16`",
    [WEB_CLIP_DISTANCES] = "WebGPU feature `clip-distances`",
    [WEB_DUAL_SOURCE] = "WebGPU feature `dual-source-blending`",
    [WEB_SUBGROUPS] = "WebGPU feature `subgroups`",
    [WEB_PRIMITIVE_INDEX] = "WebGPU feature `primitive-index`",
    [WEB_FORMATS_TIER1] = "WebGPU feature `texture-formats-tier1`",
    [WEB_FORMATS_TIER2] = "WebGPU feature `texture-formats-tier2`",
    [WEB_READABLE_TEXTURES] = "WGSL language extension `readonly_and_readwrite_storage_textures`",
    [WEB_PACKED_DOT_PRODUCT] = "WGSL language extension `packed_4x8_integer_dot_product`",
    [WEB_SUBGROUP_ID] = "WGSL language extension `subgroup_id`",
    [WEB_IMMEDIATES] = "WGSL language extension `immediate_address_space`",
    [WEB_DEPTH_MODE] = "WGSL language extension `fragment_depth`",
};

void note_feature(WebGpuCheck *webgpu, uint32_t offset, WebFeature feature, const char *what) {
    if (feature == WEB_CORE || webgpu->is_feature_noted[feature]) return;
    webgpu->is_feature_noted[feature] = true;
    report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_optional_feature), "%s needs the optional %s", what,
           feature_names[feature]);
}

static WebFeature feature_of_capability(Capability capability) {
    switch (capability) {
    case CAP_Matrix:
    case CAP_Shader:
    case CAP_Sampled1D:
    case CAP_Image1D:
    case CAP_SampledCubeArray:
    case CAP_ImageQuery:
    case CAP_DerivativeControl:
    case CAP_SampleRateShading:
    case CAP_DemoteToHelperInvocation:
    case CAP_VulkanMemoryModel:
    case CAP_VulkanMemoryModelDeviceScope:
    case CAP_DotProduct:
    // Only some uses of these are beyond WGSL, and those are checked where they are.
    case CAP_ImageGatherExtended:
    case CAP_StorageImageExtendedFormats:
    case CAP_StorageBuffer16BitAccess:
    case CAP_UniformAndStorageBuffer16BitAccess:
    case CAP_StoragePushConstant16:
    case CAP_StorageInputOutput16: return WEB_CORE;
    case CAP_Float16: return WEB_F16;
    case CAP_ClipDistance: return WEB_CLIP_DISTANCES;
    case CAP_DotProductInput4x8BitPacked: return WEB_PACKED_DOT_PRODUCT;
    case CAP_GroupNonUniform:
    case CAP_GroupNonUniformVote:
    case CAP_GroupNonUniformArithmetic:
    case CAP_GroupNonUniformBallot:
    case CAP_GroupNonUniformShuffle:
    case CAP_GroupNonUniformShuffleRelative:
    case CAP_GroupNonUniformQuad: return WEB_SUBGROUPS;
    default: return WEB_NEVER;
    }
}

static void account_for_extensions(WebGpuCheck *webgpu, const Requirement *requirement) {
    EACH (const uint16_t, extension, requirement->extensions, requirement->extension_count)
        webgpu->is_extension_accounted_for[*extension] = true;
}

const char *account_for_capability(WebGpuCheck *webgpu, Capability capability) {
    if (!webgpu->m->has_capability[capability] || feature_of_capability(capability) == WEB_CORE) return "";
    webgpu->is_capability_accounted_for[capability] = true;
    return arena_printf(webgpu->m->arena, " (capability %s)", capability_name(capability));
}

const char *account_for_enumerant(WebGpuCheck *webgpu, OperandKind kind, uint32_t value) {
    const Requirement *requirement = &requirements[find_enumerant(kind, value)->requirement];
    account_for_extensions(webgpu, requirement);
    const char *first = "";
    EACH (const uint16_t, capability, requirement->capabilities, requirement->capability_count) {
        const char *note = account_for_capability(webgpu, *capability);
        if (!*first) first = note;
    }
    return first;
}

bool is_first_sight(WebGpuCheck *webgpu, OperandKind kind, uint32_t value) {
    return !(*word_map_at(webgpu->m->arena, &webgpu->seen_enumerants, pair_key(kind + 1, value)))++;
}

static void check_webgpu_capability(WebGpuCheck *webgpu, uint32_t offset, uint32_t value) {
    Capability capability = find_capability(value);
    WebFeature feature = feature_of_capability(capability);
    const char *what = arena_printf(webgpu->m->arena, "the capability %s", capability_name(capability));
    if (feature != WEB_NEVER) {
        note_feature(webgpu, offset, feature, what);
        return;
    }
    if (!webgpu->is_capability_accounted_for[capability])
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_capability), "WebGPU does not have %s", what);
    webgpu->is_capability_accounted_for[capability] = true;
    account_for_extensions(webgpu, &requirements[find_enumerant(OPERAND_Capability, value)->requirement]);
}

static void check_webgpu_extension(WebGpuCheck *webgpu, uint32_t offset, const char *name) {
    // WGSL has what these bring, or they can be dropped with no change in meaning.
    static const char *const portable[] = {
        "SPV_EXT_demote_to_helper_invocation",
        "SPV_GOOGLE_decorate_string",
        "SPV_GOOGLE_hlsl_functionality1",
        "SPV_GOOGLE_user_type",
        "SPV_KHR_16bit_storage",
        "SPV_KHR_integer_dot_product",
        "SPV_KHR_no_integer_wrap_decoration",
        "SPV_KHR_non_semantic_info",
        "SPV_KHR_relaxed_extended_instruction",
        "SPV_KHR_storage_buffer_storage_class",
        "SPV_KHR_terminate_invocation",
        "SPV_KHR_vulkan_memory_model",
    };
    EACH (const char *const, known, portable, COUNT_OF(portable))
        if (!strcmp(*known, name)) return;
    Extension extension = find_extension(name);
    if (extension == EXT_COUNT || !webgpu->is_extension_accounted_for[extension])
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_extension), "WebGPU does not have the extension %s",
               printable(webgpu->m->arena, name));
}

static void check_webgpu_addressing(WebGpuCheck *webgpu, uint32_t offset) {
    uint32_t model = webgpu->m->addressing_model;
    if (model == SpvAddressingModelLogical) return;
    is_first_sight(webgpu, OPERAND_StorageClass, SpvStorageClassPhysicalStorageBuffer);
    report(webgpu->m,
           AT_OFFSET(offset, &rule_webgpu_addressing,
                     .help = "bind storage buffers, and keep indices instead of addresses"),
           "WebGPU does not have the addressing model %s%s", enumerant_name(OPERAND_AddressingModel, model),
           account_for_enumerant(webgpu, OPERAND_AddressingModel, model));
}

void check_webgpu_portability(Module *m) {
    WebGpuCheck webgpu = {.m = m, .function_models = ARENA_NEW(m->arena, uint32_t, m->functions.count)};
    const uint32_t *memory_model = m->words + HEADER_WORDS;
    while (opcode_of(memory_model) != SpvOpMemoryModel) memory_model += word_count_of(memory_model);
    uint32_t model_offset = (uint32_t)(memory_model - m->words);
    if (!check_webgpu_entry_points(&webgpu)) return;
    check_webgpu_addressing(&webgpu, model_offset);
    check_webgpu_types(&webgpu);
    check_webgpu_variables(&webgpu);
    check_webgpu_functions(&webgpu);
    EACH_INSTRUCTION (words, m, HEADER_WORDS, model_offset) {
        uint32_t offset = (uint32_t)(words - m->words);
        if (opcode_of(words) == SpvOpCapability) check_webgpu_capability(&webgpu, offset, words[1]);
        if (opcode_of(words) == SpvOpExtension)
            check_webgpu_extension(&webgpu, offset, (const char *)(words + 1));
    }
}
