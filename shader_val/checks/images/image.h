// What the checks of image instructions share.
#pragma once

#include "shader_val/checks/checks.h"

enum { SAMPLED_UNKNOWN, SAMPLED_WITH_SAMPLER, SAMPLED_AS_STORAGE };

// The literal operands of an OpTypeImage.
typedef struct ImageShape {
    uint32_t dim, depth, arrayed, multisampled, sampled, format;
} ImageShape;

static inline const ImageShape *shape_of(const Type *image) {
    return (const ImageShape *)&image->words[OpTypeImage_Dim];
}

// The coordinates within one layer. A cube is addressed by a direction.
static inline uint32_t plane_coordinates(const ImageShape *shape) {
    if (shape->dim == SpvDim1D || shape->dim == SpvDimBuffer) return 1;
    return shape->dim == SpvDim3D || shape->dim == SpvDimCube ? 3 : 2;
}

// The integer coordinates of a texel, where a cube's face and layer share one.
static inline uint32_t texel_coordinates(const ImageShape *shape) {
    return shape->dim == SpvDimCube ? 3 : plane_coordinates(shape) + shape->arrayed;
}

static inline bool can_have_levels(const ImageShape *shape) {
    return shape->dim <= SpvDimCube;
}

// KIND_FLOAT, KIND_SINT or KIND_UINT; 0 for Unknown.
uint32_t format_kind(uint32_t format);

// `wanted` ends "but needs", as in "a single-sampled image". Returns false.
bool fail_image(Module *m, const Instruction *instruction, const Type *image, uint32_t vuid_number,
                const char *wanted) COLD;
bool require_image_capability(Module *m, const Instruction *instruction, Capability capability,
                              const char *what);

enum {
    TRAIT_IMPLICIT_LOD = 1 << 0,
    TRAIT_EXPLICIT_LOD = 1 << 1,
    TRAIT_PROJECTS = 1 << 2,
    TRAIT_COMPARES = 1 << 3,
    TRAIT_GATHERS = 1 << 4,
    TRAIT_FETCHES = 1 << 5,
    TRAIT_READS_STORAGE = 1 << 6,
    TRAIT_WRITES_STORAGE = 1 << 7,
    TRAIT_IS_SPARSE = 1 << 8,
};

// An instruction that samples, reads or writes texels.
typedef struct ImageAccess {
    const Instruction *instruction;
    const Type *image, *texel;
    uint32_t traits;    // TRAIT_ bits
    uint32_t mask_word; // where the image operands start, if there are any
} ImageAccess;

static inline uint32_t image_operands_of(const ImageAccess *access) {
    return access->mask_word < access->instruction->count ? access->instruction->words[access->mask_word] : 0;
}

bool check_image_operands(Module *m, const ImageAccess *access);
