// The optional operands of an image access, such as a bias or an offset.
#include "image_instructions_rules.h"
#include "shader_val/checks/images/image.h"
#include "shader_val/checks/synchronization/scopes.h"

enum {
    BIAS = SpvImageOperandsBiasMask,
    LOD = SpvImageOperandsLodMask,
    GRAD = SpvImageOperandsGradMask,
    CONST_OFFSET = SpvImageOperandsConstOffsetMask,
    OFFSET = SpvImageOperandsOffsetMask,
    CONST_OFFSETS = SpvImageOperandsConstOffsetsMask,
    SAMPLE = SpvImageOperandsSampleMask,
    MIN_LOD = SpvImageOperandsMinLodMask,
    MAKE_AVAILABLE = SpvImageOperandsMakeTexelAvailableMask,
    MAKE_VISIBLE = SpvImageOperandsMakeTexelVisibleMask,
    SIGN_EXTEND = SpvImageOperandsSignExtendMask,
    ZERO_EXTEND = SpvImageOperandsZeroExtendMask,
    OFFSETS = SpvImageOperandsOffsetsMask,

    ANY_OFFSET = CONST_OFFSET | OFFSET | CONST_OFFSETS | OFFSETS,
    WITH_AN_ID = BIAS | LOD | GRAD | ANY_OFFSET | SAMPLE | MIN_LOD | MAKE_AVAILABLE | MAKE_VISIBLE,
    WITHOUT_SAMPLER = TRAIT_FETCHES | TRAIT_READS_STORAGE | TRAIT_WRITES_STORAGE,
};

// One bit of the mask, and the word of its first id.
typedef struct ImageOperand {
    const ImageAccess *access;
    uint32_t bit, word;
} ImageOperand;

static const char *bit_name(uint32_t bits) {
    return enumerant_name(OPERAND_ImageOperands, bits & -bits);
}

static COLD bool fail_operand(Module *m, ImageOperand operand, const char *reason) {
    const Instruction *instruction = operand.access->instruction;
    return report(m, AT(instruction, &rule_image_operand), "%s of a `%s` has the image operand %s, which %s",
                  instruction_name(m, instruction), type_name(m, operand.access->image),
                  bit_name(operand.bit), reason);
}

static COLD bool fail_numbers(Module *m, ImageOperand operand, uint32_t kinds, uint32_t count) {
    const char *noun = kinds & KIND_FLOAT ? "float" : "integer";
    const char *wanted = count == 1 ? arena_printf(m->arena, "a 32-bit %s scalar", noun)
                                    : arena_printf(m->arena, "a vector of %u 32-bit %ss", count, noun);
    return fail_operand_type(m, operand.access->instruction, operand.word, wanted, NULL);
}

static inline bool require_numbers(Module *m, ImageOperand operand, uint32_t kinds, uint32_t count) {
    const Type *type = operand_type(m, operand.access->instruction, operand.word);
    return (type->kind & kinds && type->width == 32 && type->count == count) ||
           fail_numbers(m, operand, kinds, count);
}

// For Bias, Lod and MinLod.
static bool check_level(Module *m, ImageOperand operand, uint32_t kinds) {
    const ImageShape *shape = shape_of(operand.access->image);
    if (!can_have_levels(shape) || shape->multisampled)
        return fail_operand(m, operand, "is for single-sampled 1D, 2D, 3D and Cube images");
    return require_numbers(m, operand, kinds, 1);
}

static bool is_gather_with_levels(const Module *m, uint32_t traits) {
    return (traits & (TRAIT_GATHERS | TRAIT_COMPARES)) == TRAIT_GATHERS &&
           m->has_capability[CAP_ImageGatherBiasLodAMD];
}

static bool check_lod(Module *m, ImageOperand operand) {
    uint32_t traits = operand.access->traits;
    if (traits & TRAIT_EXPLICIT_LOD || is_gather_with_levels(m, traits))
        return check_level(m, operand, KIND_FLOAT);
    if (traits & TRAIT_FETCHES || (traits & WITHOUT_SAMPLER && m->has_capability[CAP_ImageReadWriteLodAMD]))
        return check_level(m, operand, KIND_INT);
    return fail_operand(m, operand, "is for explicit-lod instructions and fetches");
}

static bool check_gradients(Module *m, ImageOperand operand) {
    if (!(operand.access->traits & TRAIT_EXPLICIT_LOD))
        return fail_operand(m, operand, "is for explicit-lod instructions");
    uint32_t count = plane_coordinates(shape_of(operand.access->image));
    if (!require_numbers(m, operand, KIND_FLOATS, count)) return false;
    operand.word++;
    return require_numbers(m, operand, KIND_FLOATS, count);
}

static bool check_gather_offsets(Module *m, ImageOperand operand) {
    if (!(operand.access->traits & TRAIT_GATHERS)) return fail_operand(m, operand, "is for gathers");
    const Type *array = operand_type(m, operand.access->instruction, operand.word), *offset = array->element;
    return (array->kind == KIND_SIZED_ARRAY && array->count == 4 && offset->kind & KIND_INT_VECTOR &&
            offset->width == 32 && offset->count == 2) ||
           fail_operand_type(m, operand.access->instruction, operand.word,
                             "an array of four vectors of two 32-bit integers", NULL);
}

static bool check_offset(Module *m, ImageOperand operand) {
    const Instruction *instruction = operand.access->instruction;
    const ImageShape *shape = shape_of(operand.access->image);
    if (shape->dim == SpvDimCube) return fail_operand(m, operand, "is not for cubes");
    if (m->is_vulkan && shape->sampled == SAMPLED_AS_STORAGE)
        report(m, AT(instruction, &rule_image_by_specification, .vuid = 4865),
               "%s has the image operand %s, which is not for storage images",
               instruction_name(m, instruction), bit_name(operand.bit));
    if (operand.bit == CONST_OFFSETS ? !check_gather_offsets(m, operand)
                                     : !require_numbers(m, operand, KIND_INTS, plane_coordinates(shape)))
        return false;
    if (operand.bit != OFFSET) return require_const_operand(m, instruction, operand.word);
    if (!m->is_vulkan || operand.access->traits & TRAIT_GATHERS || m->options->allow_offset_texture_operand ||
        m->options->before_hlsl_legalization)
        return true;
    report(m,
           AT(instruction, &rule_image_offset_operand,
              .help = "use ConstOffset, or enable the maintenance8 feature (--allow-offset-texture-operand)"),
           "%s has the image operand Offset, which Vulkan allows on gathers only",
           instruction_name(m, instruction));
    return false;
}

static bool check_availability(Module *m, ImageOperand operand) {
    const ImageAccess *access = operand.access;
    bool is_write = operand.bit == MAKE_AVAILABLE;
    if (!(access->traits & (is_write ? TRAIT_WRITES_STORAGE : TRAIT_READS_STORAGE)))
        return fail_operand(m, operand,
                            is_write ? "is for OpImageWrite" : "is for OpImageRead and OpImageSparseRead");
    if (!(image_operands_of(access) & SpvImageOperandsNonPrivateTexelMask))
        return fail_operand(m, operand, "needs NonPrivateTexel beside it");
    return check_memory_scope(m, access->instruction, operand.word);
}

static void check_extension(Module *m, ImageOperand operand) {
    const Instruction *instruction = operand.access->instruction;
    bool is_signed = operand.bit == SIGN_EXTEND;
    const Rule *rule = spirv_val_overlooks_texel(instruction, operand.access->texel)
                           ? &rule_image_operand_by_specification
                           : &rule_image_operand;
    if (!(operand.access->texel->kind & (is_signed ? KIND_INTS : KIND_UINTS)))
        report(m, AT(instruction, rule),
               "%s has the image operand %s, but its texel `%s` is not of %sintegers",
               instruction_name(m, instruction), bit_name(operand.bit), type_name(m, operand.access->texel),
               is_signed ? "" : "unsigned ");
}

static bool check_operand(Module *m, ImageOperand operand) {
    const ImageAccess *access = operand.access;
    switch (operand.bit) {
    case BIAS:
        if (access->traits & TRAIT_IMPLICIT_LOD || is_gather_with_levels(m, access->traits))
            return check_level(m, operand, KIND_FLOAT);
        return fail_operand(m, operand, "is for implicit-lod instructions");
    case LOD: return check_lod(m, operand);
    case GRAD: return check_gradients(m, operand);
    case CONST_OFFSET:
    case OFFSET:
    case CONST_OFFSETS: return check_offset(m, operand);
    case SAMPLE:
        if (shape_of(access->image)->multisampled) return require_numbers(m, operand, KIND_INT, 1);
        return fail_operand(m, operand, "is for multisampled images");
    case MIN_LOD:
        if (access->traits & TRAIT_IMPLICIT_LOD || image_operands_of(access) & GRAD)
            return check_level(m, operand, KIND_FLOAT);
        return fail_operand(m, operand, "is for implicit-lod instructions, or goes with Grad");
    case MAKE_AVAILABLE:
    case MAKE_VISIBLE: return check_availability(m, operand);
    case SIGN_EXTEND:
    case ZERO_EXTEND: check_extension(m, operand); return true;
    default: return true;
    }
}

static bool check_at_most_one(Module *m, const ImageAccess *access, uint32_t bits) {
    uint32_t others = bits & (bits - 1);
    return !others ||
           report(m, AT(access->instruction, &rule_image_operand),
                  "the image operands %s and %s exclude each other", bit_name(bits), bit_name(others));
}

bool check_image_operands(Module *m, const ImageAccess *access) {
    const Instruction *instruction = access->instruction;
    uint32_t mask = image_operands_of(access);
    if (!check_at_most_one(m, access, mask & ANY_OFFSET) ||
        !check_at_most_one(m, access, mask & (LOD | GRAD)))
        return false;
    bool is_sound = true;
    ImageOperand operand = {access, 0, access->mask_word + 1};
    for (uint32_t bits = mask; bits; bits &= bits - 1) {
        operand.bit = bits & -bits;
        is_sound &= check_operand(m, operand);
        operand.word += !!(operand.bit & WITH_AN_ID) + (operand.bit == GRAD);
    }
    if (!is_sound) return false;
    if (access->traits & TRAIT_EXPLICIT_LOD && !(mask & (LOD | GRAD)))
        report(m, AT(instruction, &rule_image_operand_by_specification),
               "%s has neither a Lod nor a Grad operand", instruction_name(m, instruction));
    return !shape_of(access->image)->multisampled || mask & SAMPLE ||
           report(m, AT(instruction, &rule_image_operand), "%s of a `%s` lacks the image operand Sample",
                  instruction_name(m, instruction), type_name(m, access->image));
}
