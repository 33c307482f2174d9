#include "shader_val/analysis/data_flow/shapes.h"

// Larger arrays are collapsed. A dynamic index picks among no more scalars than a mask has bits.
enum { MOST_ELEMENTS = 16, MOST_ARRAY_SCALARS = 64 };

static Shape measure_shape(const Shape *shapes, const Type *type) {
    if (type->kind == KIND_STRUCT) {
        uint64_t size = 0;
        bool is_exact = true;
        EACH (const Member, member, type->members, type->count) {
            size += scalar_count(shapes, member->type);
            is_exact &= member->type->kind && shapes[member->type->index].is_exact;
        }
        return size && size <= MOST_SCALARS ? (Shape){.size = (uint16_t)size, .is_exact = is_exact}
                                            : (Shape){.size = 1, .is_collapsed = true};
    }
    if (!type->element->kind) return (Shape){.size = 1, .is_collapsed = true};
    Shape element = shapes[type->element->index];
    bool is_split =
        type->count && type->count <= MOST_ELEMENTS && type->count * element.size <= MOST_ARRAY_SCALARS;
    return is_split ? (Shape){.size = (uint16_t)(type->count * element.size), .is_exact = element.is_exact}
                    : (Shape){.size = element.size, .is_collapsed = true};
}

const Shape *measure_shapes(const Module *m) {
    Shape *shapes = ARENA_RAW(m->arena, Shape, m->types.count);
    // A pointer that was declared forward is a member before its turn comes.
    for (uint32_t i = 0; i < m->types.count; i++) shapes[i] = (Shape){.size = 1, .is_exact = true};
    ARRAY_EACH (Type *const, type, m->types)
        if ((*type)->kind & (KIND_VECTOR | KIND_MATRIX | KIND_ARRAY | KIND_STRUCT))
            shapes[(*type)->index] = measure_shape(shapes, *type);
    return shapes;
}

uint32_t offset_of_part(const Shape *shapes, const Type *type, uint32_t part) {
    if (type->kind != KIND_STRUCT) return part * scalar_count(shapes, type->element);
    uint32_t offset = 0;
    for (uint32_t i = 0; i < part; i++) offset += scalar_count(shapes, type->members[i].type);
    return offset;
}

bool works_by_component(uint32_t opcode) {
    return (opcode >= SpvOpConvertFToU && opcode <= SpvOpQuantizeToF16) ||
           (opcode >= SpvOpSNegate && opcode <= SpvOpMatrixTimesScalar) ||
           (opcode >= SpvOpIsNan && opcode <= SpvOpBitCount) ||
           (opcode >= SpvOpDPdx && opcode <= SpvOpFwidthCoarse);
}

bool glsl_works_by_component(uint32_t number) {
    return number <= GLSL_InverseSqrt || (number >= GLSL_FMin && number <= GLSL_Fma) ||
           number == GLSL_Ldexp || (number >= GLSL_FindILsb && number <= GLSL_FindUMsb) ||
           (number >= GLSL_NMin && number <= GLSL_NClamp);
}

// Translators pass wider vectors than an image needs, and leave the rest undefined.
uint32_t needed_components(const Module *m, const uint32_t *words, uint32_t word) {
    uint32_t first = opcode_info(opcode_of(words))->first_operand;
    if (word == first) return ABSENT;
    const Type *image = m->ids[words[first]].type;
    if (image->kind == KIND_SAMPLED_IMAGE) image = image->element;
    if (image->kind != KIND_IMAGE) return ABSENT;
    uint32_t dim = image->words[OpTypeImage_Dim];
    bool is_projective = opcode_of(words) >= SpvOpImageSampleProjImplicitLod &&
                         opcode_of(words) <= SpvOpImageSampleProjDrefExplicitLod;
    if (word == first + 1)
        return (dim == SpvDim1D || dim == SpvDimBuffer ? 1
                : dim == SpvDim3D || dim == SpvDimCube ? 3
                                                       : 2) +
               image->words[OpTypeImage_Arrayed] * (dim != SpvDimCube) + is_projective;
    if (opcode_of(words) != SpvOpImageWrite || word != OpImageWrite_Texel) return 1;
    const char *format = enumerant_name(OPERAND_ImageFormat, image->words[OpTypeImage_ImageFormat]);
    return strncmp(format, "Rgb", 3) == 0 ? 4 : strncmp(format, "Rg", 2) == 0 ? 2 : 1;
}
