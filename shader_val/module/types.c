// Builds the record of each type. Whether the type is legal is for the checks to say.
#include "shader_val/module/constants.h"
#include "shader_val/module/declarations.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/report.h"
#include "structure_rules.h"

#define NO_TYPE_FIELDS                                                                                       \
    .element = &no_type, .scalar = &no_type, .storage_class = ABSENT, .array_stride = ABSENT,                \
    .encoding = ABSENT

const Type no_type = {NO_TYPE_FIELDS, .innermost = &no_type};
static const Type blank_type = {NO_TYPE_FIELDS, .kind = KIND_OTHER};

static COLD void report_no_type(Module *m, const Instruction *instruction, uint32_t word) {
    report(m, AT(instruction, &rule_not_a_type), "%s is not a type", id_name(m, instruction->words[word]));
}

// Takes the type in that word as a part of `whole`. NULL after a report if it is no type.
static ALWAYS_INLINE const Type *take_part(Module *m, const Instruction *instruction, uint32_t word,
                                           Type *whole) {
    const Type *part = declared_type(m, instruction->words[word]);
    if (UNLIKELY(part == &no_type)) {
        report_no_type(m, instruction, word);
        return NULL;
    }
    if (whole) {
        whole->kinds_held |= part->kinds_held;
        whole->holds |= part->holds;
        whole->struct_depth = MAX(whole->struct_depth, part->struct_depth);
    }
    return part;
}

static ALWAYS_INLINE bool take_element(Module *m, const Instruction *instruction, uint32_t word, Type *type,
                                       bool is_part) {
    const Type *element = take_part(m, instruction, word, is_part ? type : NULL);
    if (element) type->element = element;
    return element;
}

static ALWAYS_INLINE bool take_components(Module *m, const Instruction *instruction, Type *type) {
    if (!take_element(m, instruction, 2, type, true)) return false;
    type->scalar = type->element->scalar;
    type->width = type->element->width;
    type->encoding = type->element->encoding;
    return true;
}

static ALWAYS_INLINE bool take_members(Module *m, const Instruction *instruction, uint32_t first,
                                       Type *type) {
    Member *members = ARENA_RAW(m->arena, Member, instruction->count - first);
    for (uint32_t word = first; word < instruction->count; word++) {
        const Type *part = take_part(m, instruction, word, type->opcode == SpvOpTypeStruct ? type : NULL);
        if (!part) return false;
        members[word - first] = (Member){.type = part, .qualifiers = NO_QUALIFIERS, .matrix_stride = ABSENT};
    }
    type->members = members;
    type->count = instruction->count - first;
    return true;
}

static void take_length(const Module *m, uint32_t id, Type *type) {
    uint64_t length;
    if (constant_value(m, id, &length))
        type->count = saturate(length);
    else
        type->holds |= HOLDS_SPECIALIZED_LENGTH;
}

static ALWAYS_INLINE void describe_number(Type *type, const Instruction *instruction, uint32_t opcode) {
    uint32_t width = type->width = instruction->words[OpTypeInt_Width];
    if (opcode == SpvOpTypeInt) {
        type->kind = instruction->words[OpTypeInt_Signedness] ? KIND_SINT : KIND_UINT;
        type->holds = width == 8 ? HOLDS_INT8 : width == 16 ? HOLDS_INT16 : width == 64 ? HOLDS_INT64 : 0;
        return;
    }
    type->kind = KIND_FLOAT;
    if (instruction->count > OpTypeFloat_FloatingPointEncoding)
        type->encoding = instruction->words[OpTypeFloat_FloatingPointEncoding];
    if (width == 16)
        type->holds = type->encoding == ABSENT ? HOLDS_FLOAT16 : HOLDS_BFLOAT16;
    else
        type->holds = width == 8 ? HOLDS_FLOAT8 : width == 64 ? HOLDS_FLOAT64 : 0;
}

static ALWAYS_INLINE void describe_pointer(const Module *m, Type *type, uint32_t kind,
                                           uint32_t storage_class) {
    type->kinds_held = type->kind = kind;
    type->storage_class = storage_class;
    if (storage_class == SpvStorageClassPhysicalStorageBuffer) return;
    type->holds = HOLDS_LOGICAL_POINTER;
    if (m->addressing_model != SpvAddressingModelPhysical32 &&
        m->addressing_model != SpvAddressingModelPhysical64)
        type->value_flags = ID_LOGICAL_POINTER;
}

// The KIND_ bits list the scalars, their vectors and their cooperative matrices in the same order.
static uint32_t kind_over(const Type *component, uint32_t scalars, uint32_t kind_for_floats) {
    return component->kind & scalars ? component->kind * (kind_for_floats / KIND_FLOAT) : KIND_OTHER;
}

static ALWAYS_INLINE bool describe_composite(Module *m, const Instruction *instruction, Type *type,
                                             uint32_t opcode) {
    switch (opcode) {
    case SpvOpTypeVector:
    case SpvOpTypeVectorIdEXT:
        if (!take_components(m, instruction, type)) return false;
        type->kind = kind_over(type->element, KIND_SCALAR, KIND_FLOAT_VECTOR);
        if (opcode == SpvOpTypeVector)
            type->count = instruction->words[OpTypeVector_ComponentCount];
        else
            take_length(m, instruction->words[OpTypeVectorIdEXT_ComponentCount], type);
        // Most rules about a vector read its length.
        if (type->holds & HOLDS_SPECIALIZED_LENGTH) validate_again_when_specialized(m);
        return true;
    case SpvOpTypeMatrix:
        type->kind = KIND_MATRIX;
        type->count = instruction->words[OpTypeMatrix_ColumnCount];
        return take_components(m, instruction, type);
    case SpvOpTypeCooperativeMatrixKHR:
    case SpvOpTypeCooperativeMatrixNV:
        if (!take_components(m, instruction, type)) return false;
        type->kind = kind_over(type->element, KIND_NUMBER, KIND_FLOAT_COOP_MATRIX);
        return true;
    case SpvOpTypeArray:
    case SpvOpTypeRuntimeArray:
        if (!take_element(m, instruction, 2, type, true)) return false;
        type->innermost = type->element->innermost;
        type->kind = opcode == SpvOpTypeArray ? KIND_SIZED_ARRAY : KIND_RUNTIME_ARRAY;
        if (opcode == SpvOpTypeArray) take_length(m, instruction->words[OpTypeArray_Length], type);
        return true;
    case SpvOpTypeStruct:
        type->kind = KIND_STRUCT;
        if (!take_members(m, instruction, 2, type)) return false;
        type->struct_depth++;
        return true;
    case SpvOpTypeNodePayloadArrayAMDX: return take_element(m, instruction, 2, type, true);
    default: return true;
    }
}

static ALWAYS_INLINE bool describe(Module *m, const Instruction *instruction, Type *type, uint32_t opcode) {
    switch (opcode) {
    case SpvOpTypeVoid: type->kind = KIND_VOID; return true;
    case SpvOpTypeBool: type->kind = KIND_BOOL; return true;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: describe_number(type, instruction, opcode); return true;
    case SpvOpTypePointer:
        describe_pointer(m, type, KIND_TYPED_POINTER, instruction->words[2]);
        return take_element(m, instruction, OpTypePointer_Type, type, false);
    case SpvOpTypeUntypedPointerKHR:
        describe_pointer(m, type, KIND_UNTYPED_POINTER, instruction->words[2]);
        return true;
    case SpvOpTypeFunction:
        type->kind = KIND_FUNCTION;
        return take_element(m, instruction, OpTypeFunction_ReturnType, type, false) &&
               take_members(m, instruction, OpTypeFunction_Parameter0Type, type);
    case SpvOpTypeImage: type->kind = KIND_IMAGE; return take_element(m, instruction, 2, type, false);
    case SpvOpTypeSampledImage:
        type->kind = KIND_SAMPLED_IMAGE;
        return take_element(m, instruction, 2, type, false);
    case SpvOpTypeTensorARM: type->kind = KIND_TENSOR; return take_element(m, instruction, 2, type, false);
    case SpvOpTypeSampler: type->kind = KIND_SAMPLER; return true;
    case SpvOpTypeAccelerationStructureKHR: type->kind = KIND_ACCELERATION_STRUCTURE; return true;
    case SpvOpTypeRayQueryKHR: type->kind = KIND_RAY_QUERY; return true;
    case SpvOpTypeHitObjectEXT:
    case SpvOpTypeHitObjectNV: type->kind = KIND_HIT_OBJECT; return true;
    default: return describe_composite(m, instruction, type, opcode);
    }
}

static ALWAYS_INLINE Type *new_type(Module *m, const Instruction *instruction, uint32_t id) {
    Type *type = ARENA_RAW(m->arena, Type, 1);
    ARRAY_PUSH(m->arena, m->types, type);
    // Copying is quicker than clearing.
    *type = blank_type;
    type->id = id;
    type->index = m->types.count - 1;
    type->words = instruction->words;
    type->innermost = type;
    m->ids[id].declared = type;
    // Even if it strays into a function: `declared` takes the place of its block.
    m->ids[id].flags |= ID_TYPE | ID_NOT_VALUE | ID_GLOBAL;
    if (m->ids[id].offset) m->ids[id].seen_until = UINT32_MAX;
    return type;
}

void declare_forward_pointer(Module *m, const Instruction *instruction) {
    Id *id = operand_id(m, instruction, 1);
    if (id->offset || id->flags & ID_TYPE) return;
    Type *type = new_type(m, instruction, instruction->words[1]);
    type->opcode = SpvOpTypePointer;
    id->type = &no_type;
    describe_pointer(m, type, KIND_TYPED_POINTER, instruction->words[2]);
}

static bool is_storage_only(const Module *m, const Type *type) {
    uint32_t storage_only = (m->has_capability[CAP_Int8] ? 0 : HOLDS_INT8) |
                            (m->has_capability[CAP_Int16] ? 0 : HOLDS_INT16) |
                            (m->has_capability[CAP_Float16] ? 0 : HOLDS_FLOAT16);
    return type->holds & storage_only && m->has_capability[CAP_Shader];
}

static ALWAYS_INLINE bool declare_type_as(Module *m, const Instruction *instruction, uint32_t opcode) {
    Id *id = &m->ids[instruction->result];
    // Any other type in an announced pointer's place could contain itself; the announcement is reported.
    bool is_announced =
        (opcode == SpvOpTypePointer || opcode == SpvOpTypeUntypedPointerKHR) && UNLIKELY(id->flags & ID_TYPE);
    Type *type = is_announced ? id->declared : new_type(m, instruction, instruction->result);
    type->opcode = (uint16_t)opcode;
    type->words = instruction->words;
    if (!describe(m, instruction, type, opcode)) return false;
    if (type->kind & KIND_SCALAR) {
        type->scalar = type;
        type->count = 1;
    }
    type->kinds_held |= type->kind;
    type->value_flags |=
        (type->encoding != ABSENT ? ID_SPECIAL_FLOAT : 0) | (opcode == SpvOpTypeVoid ? ID_VOID : 0);
    if (type->holds & (HOLDS_INT8 | HOLDS_INT16 | HOLDS_FLOAT16) && is_storage_only(m, type))
        type->value_flags |= ID_STORAGE_ONLY;
    // The shapes of tensors are compared in many ways.
    if (UNLIKELY(type->kind & (KIND_TENSOR | KIND_OTHER)) && m->spec_constants.count)
        validate_again_when_specialized(m);
    if (id->decorations) qualify_type(m, type);
    return true;
}

#define DEFINE_DECLARER(Name)                                                                                \
    bool declare_##Name(Module *m, const Instruction *instruction) {                                         \
        return declare_type_as(m, instruction, SpvOp##Name);                                                 \
    }
COMMON_TYPES(DEFINE_DECLARER)

bool declare_other_type(Module *m, const Instruction *instruction) {
    return declare_type_as(m, instruction, instruction->opcode);
}
