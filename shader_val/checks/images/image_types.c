// OpTypeImage and OpTypeSampledImage.
#include "image_instructions_rules.h"
#include "images_hooks.h"
#include "shader_val/checks/images/image.h"

uint32_t format_kind(uint32_t format) {
    if (format == SpvImageFormatUnknown) return 0;
    if (format < SpvImageFormatRgba32i) return KIND_FLOAT;
    return format < SpvImageFormatRgba32ui || format == SpvImageFormatR64i ? KIND_SINT : KIND_UINT;
}

bool require_image_capability(Module *m, const Instruction *instruction, Capability capability,
                              const char *what) {
    return m->has_capability[capability] ||
           report(m, AT(instruction, &rule_image_needs_capability), "%s needs OpCapability %s", what,
                  capability_name(capability));
}

static bool check_sampled_type(Module *m, const Instruction *instruction, const Type *sampled) {
    bool is_wide_integer = sampled->kind & KIND_INT && sampled->width == 64;
    if (m->is_vulkan ? sampled->kind & KIND_NUMBER && (sampled->width == 32 || is_wide_integer)
                     : sampled->kind & (KIND_NUMBER | KIND_VOID))
        return true;
    return report(m, AT(instruction, &rule_image_sampled_type),
                  "the image has sampled type `%s`, but that must be %s", type_name(m, sampled),
                  m->is_vulkan ? "a 32-bit float, or a 32- or 64-bit integer" : "a scalar number or void");
}

// `subject` says which images the limits are for.
static bool require_range(Module *m, const Instruction *instruction, const char *subject, uint32_t word,
                          uint32_t least, uint32_t most, uint32_t vuid_number) {
    uint32_t value = instruction->words[word];
    if (value >= least && value <= most) return true;
    const char *wanted = least == most ? arena_printf(m->arena, "%u", least)
                                       : arena_printf(m->arena, "from %u to %u", least, most);
    return report(m, AT(instruction, &rule_image_type_operand, .vuid = vuid_number),
                  "%s of %s is %u, but must be %s", operand_name(m, instruction, word), subject, value,
                  wanted);
}

// Input attachments and tile images take their format and size from the render pass.
static bool check_attachment(Module *m, const Instruction *instruction, const Type *image) {
    const ImageShape *shape = shape_of(image);
    bool is_tile = shape->dim == SpvDimTileImageDataEXT;
    const char *subject = is_tile ? "a tile image" : "a SubpassData image";
    uint32_t vuid_number = is_tile ? 0 : 6214;
    if (!require_range(m, instruction, subject, OpTypeImage_Sampled, SAMPLED_AS_STORAGE, SAMPLED_AS_STORAGE,
                       vuid_number) ||
        ((is_tile || m->is_vulkan) &&
         !require_range(m, instruction, subject, OpTypeImage_Arrayed, 0, 0, vuid_number)) ||
        (is_tile && !require_range(m, instruction, subject, OpTypeImage_Depth, 0, 0, 0)))
        return false;
    if (is_tile && image->element->kind == KIND_VOID)
        return report(m, AT(instruction, &rule_image_sampled_type),
                      "a tile image must have a sampled type other than void");
    return shape->format == SpvImageFormatUnknown ||
           report(m, AT(instruction, &rule_image_type_operand), "%s has format %s, but that must be Unknown",
                  subject, enumerant_name(OPERAND_ImageFormat, shape->format));
}

static bool check_format(Module *m, const Instruction *instruction, const Type *image) {
    uint32_t format = shape_of(image)->format, kind = format_kind(format);
    uint32_t width = format == SpvImageFormatR64i || format == SpvImageFormatR64ui ? 64 : 32;
    const Type *sampled = image->element;
    if (!kind || ((kind == KIND_FLOAT) == (sampled->kind == KIND_FLOAT) && sampled->width == width))
        return true;
    return report(m, AT(instruction, &rule_image_format),
                  "format %s holds %u-bit %s, but the image's sampled type is `%s`",
                  enumerant_name(OPERAND_ImageFormat, format), width,
                  kind == KIND_FLOAT ? "floats" : "integers", type_name(m, sampled));
}

bool check_image_type(Module *m, const Instruction *instruction) {
    const Type *image = declared_type(m, instruction->result);
    const ImageShape *shape = shape_of(image);
    if (!check_sampled_type(m, instruction, image->element) ||
        !require_range(m, instruction, "an image", OpTypeImage_Depth, 0, 2, 0) ||
        !require_range(m, instruction, "an image", OpTypeImage_Arrayed, 0, 1, 0) ||
        !require_range(m, instruction, "an image", OpTypeImage_MS, 0, 1, 0))
        return false;
    if (shape->dim == SpvDimSubpassData || shape->dim == SpvDimTileImageDataEXT)
        return check_attachment(m, instruction, image);
    if (!require_range(m, instruction, "an image", OpTypeImage_Sampled, m->is_vulkan, SAMPLED_AS_STORAGE,
                       4657))
        return false;
    if (shape->multisampled && shape->sampled == SAMPLED_AS_STORAGE)
        require_image_capability(m, instruction, CAP_StorageImageMultisample, "a multisampled storage image");
    if (!m->is_vulkan) return true;
    if (shape->dim == SpvDimRect)
        return report(m, AT(instruction, &rule_image_type_operand, .vuid = 9638),
                      "Vulkan has no images of Dim Rect");
    return check_format(m, instruction, image);
}

bool check_sampled_image_type(Module *m, const Instruction *instruction) {
    const Type *image = declared_type(m, instruction->result)->element;
    if (image->kind != KIND_IMAGE)
        return fail_operand_type(m, instruction, OpTypeSampledImage_ImageType, "an image type", NULL);
    if (shape_of(image)->sampled == SAMPLED_AS_STORAGE)
        return report(m, AT(instruction, &rule_sampled_image_type, .vuid = 4657),
                      "`%s` has Sampled 2, so it cannot be combined with a sampler", type_name(m, image));
    return shape_of(image)->dim != SpvDimBuffer || m->version < SPIRV_VERSION(1, 6) ||
           report(m, AT(instruction, &rule_sampled_image_type),
                  "since SPIR-V 1.6, `%s` cannot be combined with a sampler", type_name(m, image));
}
