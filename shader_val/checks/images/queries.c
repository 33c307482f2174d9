// Instructions that ask about an image, or point into one.
#include "image_instructions_rules.h"
#include "images_hooks.h"
#include "shader_val/checks/images/image.h"
#include "shader_val/module/constants.h"

// NULL if the image suits the query, otherwise what it would have to be.
static const char *image_wanted_by(uint32_t opcode, const ImageShape *shape) {
    switch (opcode) {
    case SpvOpImageQuerySamples:
        return shape->dim == SpvDim2D && shape->multisampled ? NULL : "a multisampled 2D image";
    case SpvOpImageQuerySize:
        if (!can_have_levels(shape))
            return shape->dim <= SpvDimBuffer ? NULL : "an image that is no attachment";
        return shape->multisampled || shape->sampled != SAMPLED_WITH_SAMPLER
                   ? NULL
                   : "an image without levels; this one takes OpImageQuerySizeLod";
    case SpvOpImageQuerySizeLod:
        return can_have_levels(shape) && !shape->multisampled ? NULL
                                                              : "a single-sampled 1D, 2D, 3D or Cube image";
    default: return can_have_levels(shape) ? NULL : "a 1D, 2D, 3D or Cube image";
    }
}

static bool check_size_result(Module *m, const Instruction *instruction, const Type *image) {
    const ImageShape *shape = shape_of(image);
    uint32_t count = (shape->dim == SpvDimCube ? 2 : plane_coordinates(shape)) + shape->arrayed;
    return instruction->type->count == count ||
           fail_result_type(m, instruction,
                            arena_printf(m->arena, "%u integer%s for this image", count, plural(count)),
                            image);
}

static void check_not_tile_attachment(Module *m, const Instruction *instruction) {
    Instruction source = definition_of(m, instruction->words[OpImageQuerySize_Image]);
    if (source.opcode != SpvOpLoad) return;
    const Id *pointer = operand_id(m, &source, 3);
    if (pointer->type->storage_class != SpvStorageClassTileAttachmentQCOM) return;
    report(m,
           AT(instruction, &rule_unsuitable_image, .vuid = 10697,
              .is_strict = spirv_val_overlooks_tile_attachment(pointer)),
           "%s queries the tile attachment %s", instruction_name(m, instruction), id_name(m, pointer->root));
}

bool check_image_query(Module *m, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    const Type *image = operand_type(m, instruction, OpImageQueryLod_SampledImage);
    if (opcode == SpvOpImageQueryLod) image = image->element;
    const ImageShape *shape = shape_of(image);
    const char *wanted = image_wanted_by(opcode, shape);
    if (wanted) return fail_image(m, instruction, image, 0, wanted);
    bool is_about_levels = opcode != SpvOpImageQuerySize && opcode != SpvOpImageQuerySamples;
    if (is_about_levels && m->is_vulkan && shape->sampled != SAMPLED_WITH_SAMPLER)
        return fail_image(m, instruction, image, 4659,
                          "one with Sampled 1, as a storage image has one level");
    if (m->has_capability[CAP_TileShadingQCOM] && opcode != SpvOpImageQueryLod)
        check_not_tile_attachment(m, instruction);
    if (opcode == SpvOpImageQuerySize || opcode == SpvOpImageQuerySizeLod)
        return check_size_result(m, instruction, image);
    return opcode != SpvOpImageQueryLod ||
           operand_type(m, instruction, OpImageQueryLod_Coordinate)->count >= plane_coordinates(shape) ||
           fail_operand_type(
               m, instruction, OpImageQueryLod_Coordinate,
               arena_printf(m->arena, "at least %u floats for this image", plane_coordinates(shape)), image);
}

// The components of the half-float vectors that atomics may treat the texels as; 0 if they may not.
static uint32_t atomic_vector_length(const Module *m, uint32_t format) {
    if (!m->has_capability[CAP_AtomicFloat16VectorNV]) return 0;
    return format == SpvImageFormatRg16f ? 2 : format == SpvImageFormatRgba16f ? 4 : 0;
}

static bool has_atomic_format(const Module *m, uint32_t format) {
    return format == SpvImageFormatR32f || format == SpvImageFormatR32i || format == SpvImageFormatR32ui ||
           format == SpvImageFormatR64i || format == SpvImageFormatR64ui || atomic_vector_length(m, format);
}

static bool check_texel_pointer_type(Module *m, const Instruction *instruction, const Type *image) {
    const Type *pointer = instruction->type, *texel = pointer->element;
    uint32_t length = atomic_vector_length(m, shape_of(image)->format);
    bool is_half_vector =
        length && texel->kind == KIND_FLOAT_VECTOR && texel->width == 16 && texel->count == length;
    return (pointer->storage_class == SpvStorageClassImage &&
            (pointer->kind == KIND_UNTYPED_POINTER || texel == image->element || is_half_vector)) ||
           fail_result_type(m, instruction, "an Image pointer to the image's sampled type", image->element);
}

bool check_texel_pointer(Module *m, const Instruction *instruction) {
    bool is_untyped = instruction->opcode == SpvOpUntypedImageTexelPointerEXT;
    const Type *image = is_untyped
                            ? declared_type(m, instruction->words[OpUntypedImageTexelPointerEXT_ImageType])
                            : operand_type(m, instruction, OpImageTexelPointer_Image)->element;
    const ImageShape *shape = shape_of(image);
    if (!check_texel_pointer_type(m, instruction, image)) return false;
    if (shape->dim > SpvDimBuffer || (shape->arrayed && (shape->dim == SpvDim3D || !can_have_levels(shape))))
        return fail_image(m, instruction, image, 0,
                          "an image that is no attachment, and arrayed only if 1D, 2D or Cube");
    uint32_t coordinate_word = OpImageTexelPointer_Coordinate + is_untyped, count = texel_coordinates(shape);
    if (operand_type(m, instruction, coordinate_word)->count != count)
        fail_operand_type(m, instruction, coordinate_word,
                          arena_printf(m->arena, "%u integer%s for this image", count, plural(count)), image);
    uint32_t sample = instruction->words[coordinate_word + 1];
    uint64_t value;
    if (!shape->multisampled && (!judged_value(m, sample, &value) || value))
        report(m, AT(instruction, &rule_texel_pointer_sample),
               "Sample is %s, but must be the constant 0 for a `%s`", id_name(m, sample),
               type_name(m, image));
    if (m->is_vulkan && !has_atomic_format(m, shape->format))
        report(m, AT(instruction, &rule_unsuitable_image, .vuid = is_untyped ? 11416 : 4658),
               "the image has format %s, but atomics need R32f, R32i, R32ui, R64i or R64ui",
               enumerant_name(OPERAND_ImageFormat, shape->format));
    return true;
}
