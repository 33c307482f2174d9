// A module's types and global variables against those of WGSL.
#include "shader_val/checks/portability/webgpu.h"

enum { IMAGE_DIM = 3, IMAGE_ARRAYED = 5, IMAGE_MULTISAMPLED, IMAGE_SAMPLED, IMAGE_FORMAT };

static void check_webgpu_number(WebGpuCheck *webgpu, const Type *type) {
    uint32_t offset = webgpu->m->ids[type->id].offset, width = type->width;
    if (type->kind == KIND_FLOAT && type->encoding != ABSENT) {
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_type), "WGSL has no floats of the encoding %s%s",
               enumerant_name(OPERAND_FPEncoding, type->encoding),
               account_for_enumerant(webgpu, OPERAND_FPEncoding, type->encoding));
    } else if (type->kind == KIND_FLOAT && width == 16) {
        note_feature(webgpu, offset, WEB_F16, "a 16-bit float");
    } else if (width != 32 &&
               is_first_sight(webgpu, OPERAND_LiteralInteger, width + (type->kind == KIND_FLOAT))) {
        Capability capability = type->kind == KIND_FLOAT ? CAP_Float64
                                : width == 64            ? CAP_Int64
                                : width == 16            ? CAP_Int16
                                                         : CAP_Int8;
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_type), "WGSL has no %u-bit %s%s", width,
               type->kind == KIND_FLOAT ? "floats" : "integers", account_for_capability(webgpu, capability));
    }
}

static void check_webgpu_storage_class(WebGpuCheck *webgpu, const Type *pointer) {
    uint32_t storage_class = pointer->storage_class, offset = webgpu->m->ids[pointer->id].offset;
    if (!is_first_sight(webgpu, OPERAND_StorageClass, storage_class)) return;
    switch (storage_class) {
    case SpvStorageClassUniformConstant:
    case SpvStorageClassInput:
    case SpvStorageClassUniform:
    case SpvStorageClassOutput:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction:
    case SpvStorageClassPushConstant:
    case SpvStorageClassStorageBuffer: return;
    case SpvStorageClassImage:
        report(webgpu->m,
               AT_OFFSET(offset, &rule_webgpu_storage_class, .help = "keep the values in a storage buffer"),
               "WGSL has no pointers to texels, and so no atomics on images");
        return;
    default:
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_storage_class),
               "WGSL has no address space for the storage class %s%s",
               enumerant_name(OPERAND_StorageClass, storage_class),
               account_for_enumerant(webgpu, OPERAND_StorageClass, storage_class));
    }
}

void check_webgpu_types(WebGpuCheck *webgpu) {
    ARRAY_EACH (Type *const, type, webgpu->m->types) {
        if ((*type)->kind & KIND_NUMBER) check_webgpu_number(webgpu, *type);
        if ((*type)->kind & KIND_POINTER) check_webgpu_storage_class(webgpu, *type);
    }
}

static WebFeature feature_of_format(uint32_t format) {
    switch (format) {
    case SpvImageFormatRgba32f:
    case SpvImageFormatRgba32i:
    case SpvImageFormatRgba32ui:
    case SpvImageFormatRgba16f:
    case SpvImageFormatRgba16i:
    case SpvImageFormatRgba16ui:
    case SpvImageFormatRgba8:
    case SpvImageFormatRgba8Snorm:
    case SpvImageFormatRgba8i:
    case SpvImageFormatRgba8ui:
    case SpvImageFormatRg32f:
    case SpvImageFormatRg32i:
    case SpvImageFormatRg32ui:
    case SpvImageFormatR32f:
    case SpvImageFormatR32i:
    case SpvImageFormatR32ui: return WEB_CORE;
    case SpvImageFormatUnknown:
    case SpvImageFormatR64i:
    case SpvImageFormatR64ui: return WEB_NEVER;
    default: return WEB_FORMATS_TIER1;
    }
}

// Of a texture that is both read and written.
static WebFeature feature_of_two_way_format(uint32_t format) {
    switch (format) {
    case SpvImageFormatR32f:
    case SpvImageFormatR32i:
    case SpvImageFormatR32ui: return WEB_CORE;
    case SpvImageFormatR8:
    case SpvImageFormatR8i:
    case SpvImageFormatR8ui:
    case SpvImageFormatR16f:
    case SpvImageFormatR16i:
    case SpvImageFormatR16ui:
    case SpvImageFormatRgba8:
    case SpvImageFormatRgba8i:
    case SpvImageFormatRgba8ui:
    case SpvImageFormatRgba16f:
    case SpvImageFormatRgba16i:
    case SpvImageFormatRgba16ui:
    case SpvImageFormatRgba32f:
    case SpvImageFormatRgba32i:
    case SpvImageFormatRgba32ui: return WEB_FORMATS_TIER2;
    default: return WEB_NEVER;
    }
}

static void check_webgpu_storage_texture(WebGpuCheck *webgpu, const Variable *variable, uint32_t format) {
    Module *m = webgpu->m;
    uint32_t offset = m->ids[variable->id].offset;
    if (format == SpvImageFormatUnknown) {
        account_for_capability(webgpu, CAP_StorageImageReadWithoutFormat);
        account_for_capability(webgpu, CAP_StorageImageWriteWithoutFormat);
        report(webgpu->m, AT_OFFSET(webgpu->m->ids[variable->id].offset, &rule_webgpu_resource),
               "%s has no format, which a WGSL storage texture must have", id_name(webgpu->m, variable->id));
        return;
    }
    if (feature_of_format(format) == WEB_NEVER) {
        report(webgpu->m, AT_OFFSET(webgpu->m->ids[variable->id].offset, &rule_webgpu_resource),
               "%s has a 64-bit format, which WGSL does not have%s", id_name(webgpu->m, variable->id),
               account_for_enumerant(webgpu, OPERAND_ImageFormat, format));
        return;
    }
    const char *name = id_name(m, variable->id);
    bool is_two_way = !(variable->qualifiers.flags & (QUALIFIER_NON_READABLE | QUALIFIER_NON_WRITABLE));
    WebFeature feature = is_two_way ? feature_of_two_way_format(format) : feature_of_format(format);
    const char *what =
        arena_printf(m->arena, "the format %s of %s%s", enumerant_name(OPERAND_ImageFormat, format), name,
                     is_two_way ? ", for both reading and writing," : "");
    if (feature == WEB_NEVER) {
        report(webgpu->m,
               AT_OFFSET(offset, &rule_webgpu_resource, .help = "declare it read-only or write-only"),
               "%s is not in WebGPU", what);
        return;
    }
    note_feature(webgpu, offset, feature, what);
    if (!(variable->qualifiers.flags & QUALIFIER_NON_READABLE))
        note_feature(webgpu, offset, WEB_READABLE_TEXTURES,
                     arena_printf(m->arena, "%s is not write-only, and that", name));
}

static bool is_wgsl_texture(const uint32_t *image) {
    uint32_t dim = image[IMAGE_DIM];
    bool is_storage = image[IMAGE_SAMPLED] == 2, is_arrayed = image[IMAGE_ARRAYED];
    if (image[IMAGE_MULTISAMPLED]) return dim == SpvDim2D && !is_arrayed && !is_storage;
    if (dim == SpvDim1D || dim == SpvDim3D) return !is_arrayed;
    return dim == SpvDim2D || (dim == SpvDimCube && !is_storage);
}

static void check_webgpu_texture(WebGpuCheck *webgpu, const Variable *variable, const uint32_t *image) {
    uint32_t dim = image[IMAGE_DIM];
    bool is_storage = image[IMAGE_SAMPLED] == 2 && dim != SpvDimSubpassData;
    if (is_wgsl_texture(image)) {
        if (is_storage) check_webgpu_storage_texture(webgpu, variable, image[IMAGE_FORMAT]);
        return;
    }
    if (is_storage) {
        static const Capability shapes[] = {CAP_ImageBuffer, CAP_ImageCubeArray, CAP_ImageMSArray,
                                            CAP_StorageImageMultisample};
        EACH (const Capability, shape, shapes, COUNT_OF(shapes)) account_for_capability(webgpu, *shape);
    }
    const char *fault = arena_printf(
        webgpu->m->arena, "is a kind of %stexture that WGSL does not have: %s%s%s",
        is_storage ? "storage " : "", enumerant_name(OPERAND_Dim, dim),
        image[IMAGE_ARRAYED] ? ", arrayed" : "", image[IMAGE_MULTISAMPLED] ? ", multisampled" : "");
    report(webgpu->m, AT_OFFSET(webgpu->m->ids[variable->id].offset, &rule_webgpu_resource), "%s %s%s",
           id_name(webgpu->m, variable->id), fault, account_for_enumerant(webgpu, OPERAND_Dim, dim));
}

// SPIR-V numbers the capabilities for indexing such arrays in two runs.
static void account_for_array_indexing(WebGpuCheck *webgpu) {
    for (uint32_t i = CAP_UniformBufferArrayDynamicIndexing; i <= CAP_StorageImageArrayDynamicIndexing; i++)
        account_for_capability(webgpu, i);
    for (uint32_t i = CAP_ShaderNonUniform; i <= CAP_StorageTexelBufferArrayNonUniformIndexing; i++)
        account_for_capability(webgpu, i);
}

static void check_webgpu_resource(WebGpuCheck *webgpu, const Variable *variable) {
    const Type *type = variable->type->innermost;
    if (variable->type != type) {
        account_for_array_indexing(webgpu);
        report(
            webgpu->m,
            AT_OFFSET(webgpu->m->ids[variable->id].offset, &rule_webgpu_resource,
                      .help =
                          "give each element its own binding, or use one array texture or one larger buffer"),
            "%s is an array of resources, but a WebGPU binding holds one", id_name(webgpu->m, variable->id));
    }
    if (type->kind == KIND_SAMPLED_IMAGE) {
        type = type->element;
        // GLSL spells a texel buffer as one too, which is then its only fault.
        if (type->words[IMAGE_DIM] != SpvDimBuffer)
            report(webgpu->m,
                   AT_OFFSET(webgpu->m->ids[variable->id].offset, &rule_webgpu_resource,
                             .help = "declare a texture and a sampler, each with its own binding"),
                   "%s is a combined image sampler, which WebGPU does not have",
                   id_name(webgpu->m, variable->id));
    }
    if (type->kind == KIND_IMAGE) check_webgpu_texture(webgpu, variable, type->words);
}

static bool has_component_offset(const Variable *variable) {
    const Type *type = variable->type->innermost;
    bool has_offset = variable->qualifiers.component && variable->qualifiers.component != ABSENT;
    EACH (const Member, member, type->members, type->count)
        has_offset |= member->qualifiers.component && member->qualifiers.component != ABSENT;
    return has_offset;
}

static void check_webgpu_variable(WebGpuCheck *webgpu, const Variable *variable) {
    Module *m = webgpu->m;
    uint32_t storage_class = variable->storage_class, offset = m->ids[variable->id].offset;
    const Type *type = variable->type;
    if (variable->binding != ABSENT) {
        check_webgpu_resource(webgpu, variable);
        type = type->innermost;
    } else if (storage_class == SpvStorageClassPushConstant && type->kinds_held & KIND_ARRAY) {
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_type, .help = "use a uniform buffer"),
               "the push constants %s hold an array, which WGSL's immediate data cannot",
               id_name(m, variable->id));
        return;
    } else if (storage_class == SpvStorageClassPushConstant) {
        note_feature(webgpu, offset, WEB_IMMEDIATES, "a block of push constants");
    } else if (storage_class == SpvStorageClassWorkgroup && type->kind == KIND_SIZED_ARRAY) {
        type = type->element;
    } else if (storage_class == SpvStorageClassInput || storage_class == SpvStorageClassOutput) {
        if (variable->index == 1) note_feature(webgpu, offset, WEB_DUAL_SOURCE, "an output with index 1");
        if (has_component_offset(variable))
            report(webgpu->m,
                   AT_OFFSET(offset, &rule_webgpu_component, .help = "give it a location of its own"),
                   "%s does not start at component 0, as each input and output does in WGSL",
                   id_name(m, variable->id));
    }
    if (type->holds & HOLDS_SPECIALIZED_LENGTH)
        report(webgpu->m, AT_OFFSET(offset, &rule_webgpu_type),
               "%s has an array whose length can be specialized, which WGSL allows only for the outermost "
               "array of a workgroup variable",
               id_name(m, variable->id));
}

void check_webgpu_variables(WebGpuCheck *webgpu) {
    ARRAY_EACH (const Variable, variable, webgpu->m->variables) check_webgpu_variable(webgpu, variable);
}
