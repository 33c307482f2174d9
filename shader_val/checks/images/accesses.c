// Instructions that sample, fetch, read or write texels.
#include "image_instructions_rules.h"
#include "images_hooks.h"
#include "shader_val/analysis/entry_checks.h"
#include "shader_val/checks/images/image.h"
#include "shader_val/module/constants.h"
#include "structure_rules.h"
#include "values_hooks.h"

bool fail_image(Module *m, const Instruction *instruction, const Type *image, uint32_t vuid_number,
                const char *wanted) {
    return report(m, AT(instruction, &rule_unsuitable_image, .vuid = vuid_number),
                  "%s is given a `%s`, but needs %s", instruction_name(m, instruction), type_name(m, image),
                  wanted);
}

static uint32_t sampling_traits(uint32_t opcode) {
    switch (opcode) {
    case SpvOpImageSampleImplicitLod: return TRAIT_IMPLICIT_LOD;
    case SpvOpImageSampleExplicitLod: return TRAIT_EXPLICIT_LOD;
    case SpvOpImageSampleDrefImplicitLod: return TRAIT_IMPLICIT_LOD | TRAIT_COMPARES;
    case SpvOpImageSampleDrefExplicitLod: return TRAIT_EXPLICIT_LOD | TRAIT_COMPARES;
    case SpvOpImageSampleProjImplicitLod: return TRAIT_IMPLICIT_LOD | TRAIT_PROJECTS;
    case SpvOpImageSampleProjExplicitLod: return TRAIT_EXPLICIT_LOD | TRAIT_PROJECTS;
    case SpvOpImageSampleProjDrefImplicitLod: return TRAIT_IMPLICIT_LOD | TRAIT_PROJECTS | TRAIT_COMPARES;
    case SpvOpImageSampleProjDrefExplicitLod: return TRAIT_EXPLICIT_LOD | TRAIT_PROJECTS | TRAIT_COMPARES;
    case SpvOpImageGatherQCOM:
    case SpvOpImageGather: return TRAIT_GATHERS;
    case SpvOpImageDrefGather: return TRAIT_GATHERS | TRAIT_COMPARES;
    case SpvOpImageSparseSampleImplicitLod: return TRAIT_IS_SPARSE | TRAIT_IMPLICIT_LOD;
    case SpvOpImageSparseSampleExplicitLod: return TRAIT_IS_SPARSE | TRAIT_EXPLICIT_LOD;
    case SpvOpImageSparseSampleDrefImplicitLod: return TRAIT_IS_SPARSE | TRAIT_IMPLICIT_LOD | TRAIT_COMPARES;
    case SpvOpImageSparseSampleDrefExplicitLod: return TRAIT_IS_SPARSE | TRAIT_EXPLICIT_LOD | TRAIT_COMPARES;
    case SpvOpImageSparseGather: return TRAIT_IS_SPARSE | TRAIT_GATHERS;
    default: return TRAIT_IS_SPARSE | TRAIT_GATHERS | TRAIT_COMPARES;
    }
}

static bool is_texel_of(const Type *texel, const Type *image) {
    return texel->scalar == image->element || image->element->kind == KIND_VOID;
}

static COLD bool fail_texel(Module *m, const ImageAccess *access, const char *shape) {
    const Type *sampled = access->image->element;
    const char *wanted = arena_printf(
        m->arena, "%s%s of %s", access->traits & TRAIT_IS_SPARSE ? "a struct of an integer and " : "", shape,
        sampled->kind == KIND_VOID ? "integers or floats" : "the image's sampled type");
    return fail_result_type(m, access->instruction, wanted, sampled->kind == KIND_VOID ? NULL : sampled);
}

// Finds the texel in the result, which a sparse instruction pairs with a residency code.
static inline bool take_texel(Module *m, ImageAccess *access) {
    const Type *texel = access->instruction->type;
    uint32_t traits = access->traits;
    if (UNLIKELY(traits & TRAIT_IS_SPARSE)) {
        bool is_pair =
            texel->kind == KIND_STRUCT && texel->count == 2 && texel->members[0].type->kind & KIND_INT;
        texel = is_pair ? texel->members[1].type : &no_type;
    }
    access->texel = texel;
    if (traits & TRAIT_READS_STORAGE)
        return (texel->kind & KIND_NUMBERS && is_texel_of(texel, access->image)) ||
               fail_texel(m, access, "a scalar or vector");
    if ((traits & (TRAIT_COMPARES | TRAIT_GATHERS)) == TRAIT_COMPARES)
        return (texel->kind & KIND_NUMBER && texel == access->image->element) ||
               fail_texel(m, access, "a scalar");
    return (texel->kind & KIND_NUMBER_VECTOR && texel->count == 4 && is_texel_of(texel, access->image)) ||
           fail_texel(m, access, "a four-component vector");
}

static COLD bool check_unusual_coordinate(Module *m, const ImageAccess *access, uint32_t word, uint32_t kinds,
                                          uint32_t least) {
    const Instruction *instruction = access->instruction;
    const Type *type = operand_type(m, instruction, word);
    const char *wanted = arena_printf(m->arena, "at least %u 32-bit %s%s for this image", least,
                                      kinds == KIND_FLOATS ? "float"
                                      : kinds == KIND_INTS ? "integer"
                                                           : "number",
                                      plural(least));
    // Only a kernel may sample at integer coordinates, and only with these instructions.
    bool is_for_kernels = (access->traits & ~TRAIT_IS_SPARSE) == TRAIT_EXPLICIT_LOD &&
                          type->kind & KIND_INTS && type->width == 32 && type->count >= least;
    if (!is_for_kernels) return fail_operand_type(m, instruction, word, wanted, access->image);
    return m->has_capability[CAP_Kernel] ||
           note_strict_operand_type(m, instruction, word, wanted, access->image);
}

static inline void check_coordinate(Module *m, const ImageAccess *access, uint32_t word, uint32_t kinds,
                                    uint32_t least) {
    const Type *type = operand_type(m, access->instruction, word);
    if (UNLIKELY(!(type->kind & kinds) || type->width != 32 || type->count < least))
        check_unusual_coordinate(m, access, word, kinds, least);
}

static void check_signedness(Module *m, const ImageAccess *access) {
    uint32_t format = shape_of(access->image)->format, kind = format_kind(format),
             operands = image_operands_of(access);
    if (!(kind & KIND_INT)) return;
    uint32_t accessed = operands & SpvImageOperandsSignExtendMask   ? KIND_SINT
                        : operands & SpvImageOperandsZeroExtendMask ? KIND_UINT
                                                                    : access->image->element->kind;
    if (accessed != kind)
        report(m, AT(access->instruction, &rule_image_format),
               "%s treats the texels as %s, but format %s is %s", instruction_name(m, access->instruction),
               accessed == KIND_SINT ? "signed" : "unsigned", enumerant_name(OPERAND_ImageFormat, format),
               kind == KIND_SINT ? "signed" : "unsigned");
}

static inline bool finish_access(Module *m, const ImageAccess *access) {
    const ImageShape *shape = shape_of(access->image);
    bool needs_operands = shape->multisampled || access->traits & TRAIT_EXPLICIT_LOD;
    if (shape->format >= SpvImageFormatRgba32i && m->is_vulkan) check_signedness(m, access);
    return !(needs_operands || image_operands_of(access)) || check_image_operands(m, access);
}

static bool check_image_for_sampling(Module *m, const ImageAccess *access) {
    const Instruction *instruction = access->instruction;
    const Type *image = access->image;
    const ImageShape *shape = shape_of(image);
    if (shape->multisampled) return fail_image(m, instruction, image, 0, "a single-sampled image");
    if (access->traits & TRAIT_COMPARES && shape->dim == SpvDim3D && m->is_vulkan)
        return fail_image(m, instruction, image, 4777, "an image that is not 3D to compare depths");
    if (access->traits & TRAIT_GATHERS && shape->dim != SpvDim2D && shape->dim != SpvDimCube &&
        shape->dim != SpvDimRect)
        return fail_image(m, instruction, image, 4777, "a 2D, Cube or Rect image");
    if (access->traits & TRAIT_PROJECTS &&
        (shape->arrayed || (shape->dim > SpvDim3D && shape->dim != SpvDimRect)))
        return fail_image(m, instruction, image, 0, "a 1D, 2D, 3D or Rect image that is not arrayed");
    if (shape->dim == SpvDimBuffer)
        report(m, AT(instruction, &rule_image_by_specification, .vuid = NO_VUID),
               "%s samples a `%s`, which can only be fetched from", instruction_name(m, instruction),
               type_name(m, image));
    return true;
}

static uint32_t sampling_mask_word(uint32_t opcode, uint32_t traits) {
    if (!(traits & (TRAIT_COMPARES | TRAIT_GATHERS))) return OpImageSampleImplicitLod_ImageOperands;
    return opcode == SpvOpImageGatherQCOM ? OpImageGatherQCOM_ImageOperands : OpImageGather_ImageOperands;
}

bool check_sampling(Module *m, const Instruction *instruction) {
    uint32_t traits = sampling_traits(instruction->opcode);
    ImageAccess access = {.instruction = instruction,
                          .image = operand_type(m, instruction, OpImageGather_SampledImage)->element,
                          .traits = traits,
                          .mask_word = sampling_mask_word(instruction->opcode, traits)};
    check_sampled_operand(m, instruction);
    if (traits & TRAIT_IMPLICIT_LOD) check_derivative_stage(m, instruction);
    if ((traits & (TRAIT_GATHERS | TRAIT_COMPARES)) == TRAIT_GATHERS && m->is_vulkan &&
        !(operand_id(m, instruction, OpImageGather_Component)->flags & ID_CONSTANT))
        report(m, AT(instruction, &rule_gather_component),
               "Component of %s comes from %s, but must be a constant", instruction_name(m, instruction),
               opcode_name(operand_id(m, instruction, OpImageGather_Component)->opcode));
    if (!take_texel(m, &access) || !check_image_for_sampling(m, &access)) return false;
    const ImageShape *shape = shape_of(access.image);
    check_coordinate(m, &access, OpImageRead_Coordinate, KIND_FLOATS,
                     plane_coordinates(shape) + shape->arrayed + !!(traits & TRAIT_PROJECTS));
    return finish_access(m, &access);
}

bool check_gather_mode(Module *m, const Instruction *instruction) {
    const Type *image = operand_type(m, instruction, OpImageGatherQCOM_SampledImage)->element;
    if (shape_of(image)->dim == SpvDimCube)
        return fail_image(m, instruction, image, NO_VUID, "a 2D or Rect image");
    uint64_t mode;
    if (!constant_value(m, instruction->words[OpImageGatherQCOM_Mode], &mode) ||
        mode > SpvGatherModesGatherV2QCOM)
        return true;
    return require_image_capability(m, instruction,
                                    mode == SpvGatherModesGather4x1QCOM ? CAP_ImageGatherLinearQCOM
                                                                        : CAP_ImageGatherExtendedModesQCOM,
                                    "this gather mode");
}

bool check_reserved_sampling(Module *m, const Instruction *instruction) {
    return report(m, AT(instruction, &rule_not_in_version), "%s is reserved, and in no version of SPIR-V",
                  instruction_name(m, instruction));
}

bool check_fetch(Module *m, const Instruction *instruction) {
    ImageAccess access = {.instruction = instruction,
                          .image = operand_type(m, instruction, OpImageFetch_Image),
                          .traits =
                              TRAIT_FETCHES | (instruction->opcode == SpvOpImageFetch ? 0 : TRAIT_IS_SPARSE),
                          .mask_word = OpImageRead_ImageOperands};
    const ImageShape *shape = shape_of(access.image);
    if (!take_texel(m, &access)) return false;
    if (shape->dim == SpvDimCube)
        return fail_image(m, instruction, access.image, 0, "an image that is not a cube");
    if (shape->sampled != SAMPLED_WITH_SAMPLER)
        return fail_image(m, instruction, access.image, 0,
                          "one with Sampled 1; a storage image takes OpImageRead");
    check_coordinate(m, &access, OpImageRead_Coordinate, KIND_INTS, texel_coordinates(shape));
    return finish_access(m, &access);
}

static void check_storage_capabilities(Module *m, const ImageAccess *access) {
    const Instruction *instruction = access->instruction;
    const ImageShape *shape = shape_of(access->image);
    if (shape->format == SpvImageFormatUnknown && shape->dim != SpvDimSubpassData && m->is_vulkan) {
        if (access->traits & TRAIT_READS_STORAGE)
            require_image_capability(m, instruction, CAP_StorageImageReadWithoutFormat,
                                     "reading a storage image without a format");
        else
            require_image_capability(m, instruction, CAP_StorageImageWriteWithoutFormat,
                                     "writing a storage image without a format");
    }
    if (access->image->element->kind & KIND_INT && access->image->element->width == 64 &&
        shape->format == SpvImageFormatUnknown && !m->has_capability[CAP_Int64ImageEXT])
        report(m, AT(instruction, &rule_image_needs_capability, .is_strict = true),
               "an access to an image of 64-bit integers needs OpCapability Int64ImageEXT");
    if (shape->sampled != SAMPLED_AS_STORAGE) return;
    if (shape->dim == SpvDim1D) require_image_capability(m, instruction, CAP_Image1D, "a 1D storage image");
    if (shape->dim == SpvDimRect)
        require_image_capability(m, instruction, CAP_ImageRect, "a Rect storage image");
    if (shape->dim == SpvDimBuffer)
        require_image_capability(m, instruction, CAP_ImageBuffer, "a storage texel buffer");
    if (shape->arrayed && shape->dim == SpvDimCube)
        require_image_capability(m, instruction, CAP_ImageCubeArray,
                                 "a storage image that is an array of cubes");
    if (shape->arrayed && shape->multisampled)
        require_image_capability(m, instruction, CAP_ImageMSArray, "an arrayed, multisampled storage image");
}

static bool check_image_for_storage(Module *m, const ImageAccess *access) {
    const ImageShape *shape = shape_of(access->image);
    if (shape->sampled == SAMPLED_WITH_SAMPLER)
        return fail_image(m, access->instruction, access->image, 0, "a storage image, which has Sampled 2");
    if (shape->dim == SpvDimTileImageDataEXT ||
        (shape->dim == SpvDimSubpassData && access->traits != TRAIT_READS_STORAGE))
        return fail_image(m, access->instruction, access->image, 0, "an image that is no attachment");
    check_storage_capabilities(m, access);
    return true;
}

static bool is_constant_origin(const Module *m, uint32_t id) {
    Instruction definition = definition_of(m, id);
    if (definition.opcode == SpvOpConstantNull) return true;
    if (definition.opcode != SpvOpConstantComposite &&
        definition.opcode != SpvOpConstantCompositeReplicateEXT)
        return false;
    if (definition.type->count != 2) return false;
    for (uint32_t word = OpConstantComposite_Constituents; word < definition.count; word++) {
        uint64_t value;
        if (!judged_value(m, definition.words[word], &value) || value) return false;
    }
    return true;
}

static void check_subpass_read(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction,
                       (StageRule){.rule = &rule_image_stage,
                                   .allowed = STAGE_FRAGMENT,
                                   .what = "reading an input attachment"});
    if (!is_constant_origin(m, instruction->words[OpImageRead_Coordinate]))
        report(m, AT(instruction, &rule_subpass_coordinate),
               "an input attachment is read at %s, which is not the constant (0, 0)",
               id_name(m, instruction->words[OpImageRead_Coordinate]));
}

bool check_image_read(Module *m, const Instruction *instruction) {
    ImageAccess access = {.instruction = instruction,
                          .image = operand_type(m, instruction, OpImageRead_Image),
                          .traits = TRAIT_READS_STORAGE |
                                    (instruction->opcode == SpvOpImageRead ? 0 : TRAIT_IS_SPARSE),
                          .mask_word = OpImageRead_ImageOperands};
    const ImageShape *shape = shape_of(access.image);
    bool has_sound_texel = take_texel(m, &access);
    if (m->is_vulkan && access.texel->kind & KIND_NUMBERS && access.texel->count != 4)
        report(m, AT(instruction, &rule_image_read_components),
               "%s gives a `%s`, but Vulkan asks for four components", instruction_name(m, instruction),
               type_name(m, access.texel));
    if (!has_sound_texel || !check_image_for_storage(m, &access)) return false;
    check_coordinate(m, &access, OpImageRead_Coordinate, KIND_NUMBERS, texel_coordinates(shape));
    if (shape->dim == SpvDimSubpassData) check_subpass_read(m, instruction);
    return finish_access(m, &access);
}

bool check_image_write(Module *m, const Instruction *instruction) {
    ImageAccess access = {.instruction = instruction,
                          .image = operand_type(m, instruction, OpImageWrite_Image),
                          .texel = operand_type(m, instruction, OpImageWrite_Texel),
                          .traits = TRAIT_WRITES_STORAGE,
                          .mask_word = OpImageWrite_ImageOperands};
    if (!check_image_for_storage(m, &access)) return false;
    check_coordinate(m, &access, OpImageWrite_Coordinate, KIND_NUMBERS,
                     texel_coordinates(shape_of(access.image)));
    if (!is_texel_of(access.texel, access.image))
        return fail_operand_type(m, instruction, OpImageWrite_Texel,
                                 "a scalar or vector of the image's sampled type", access.image->element);
    return finish_access(m, &access);
}

bool check_color_attachment_read(Module *m, const Instruction *instruction) {
    ImageAccess access = {.instruction = instruction,
                          .image = operand_type(m, instruction, OpColorAttachmentReadEXT_Attachment),
                          .traits = TRAIT_READS_STORAGE};
    if (shape_of(access.image)->dim != SpvDimTileImageDataEXT)
        return fail_image(m, instruction, access.image, 0, "a tile image");
    return take_texel(m, &access);
}
