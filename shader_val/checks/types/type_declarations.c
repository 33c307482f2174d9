// Whether each type declaration is legal. A fault that leaves the type usable does not poison it.
#include "shader_val/checks/types/memory_state.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/decorations.h"
#include "types_hooks.h"
#include "types_rules.h"

#include <xxhash.h>

static Type *type_of(const Module *m, const Instruction *instruction) {
    return m->ids[instruction->result].declared;
}

bool is_descriptor_type(const Type *type) {
    return type->kind & (KIND_IMAGE | KIND_SAMPLER | KIND_ACCELERATION_STRUCTURE | KIND_TENSOR) ||
           type->opcode == SpvOpTypeBufferEXT;
}

bool needs_explicit_layout(const Module *m, uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer:
    case SpvStorageClassPushConstant: return true;
    case SpvStorageClassWorkgroup: return m->has_capability[CAP_WorkgroupMemoryExplicitLayoutKHR];
    default: return false;
    }
}

bool forbids_explicit_layout(const Module *m, uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassFunction:
    case SpvStorageClassPrivate: return m->version > SPIRV_VERSION(1, 4);
    case SpvStorageClassUniformConstant: return !m->has_capability[CAP_DescriptorHeapEXT];
    case SpvStorageClassWorkgroup: return !m->has_capability[CAP_WorkgroupMemoryExplicitLayoutKHR];
    default: return false;
    }
}

bool has_array_stride(const Module *m, const Type *type) {
    return type->array_stride != ABSENT || (m->has_capability[CAP_DescriptorHeapEXT] &&
                                            find_decoration(m, type->id, SpvDecorationArrayStrideIdEXT));
}

bool check_type_is_unique(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    size_t size = (instruction->count - 2) * sizeof *words;
    uint64_t hash = XXH3_64bits_withSeed(words + 2, size, words[0]) | 1;
    uint32_t *first = word_map_at(m->arena, &memory_state(m)->type_hashes, hash);
    if (LIKELY(!*first)) {
        *first = instruction->result;
        return true;
    }
    const uint32_t *other = words_of(m, *first);
    return other[0] != words[0] || memcmp(other + 2, words + 2, size) != 0 ||
           report(m, AT(instruction, &rule_duplicate_type), "type `%s` is declared as %s already",
                  type_name(m, type_of(m, instruction)), id_name(m, *first));
}

// For types without parts.
bool classify_type(Module *m, const Instruction *instruction) {
    Type *type = type_of(m, instruction);
    switch (instruction->opcode) {
    case SpvOpTypeBool: type->holds |= HOLDS_PLAIN_BOOL; return true;
    case SpvOpTypeEvent:
    case SpvOpTypeDeviceEvent:
    case SpvOpTypeReserveId:
    case SpvOpTypeQueue: type->holds |= HOLDS_OTHER_OPAQUE; return true;
    case SpvOpTypeVoid:
    case SpvOpTypeFunction:
    case SpvOpTypeGraphARM:
    case SpvOpTypeTensorLayoutNV:
    case SpvOpTypeTensorViewNV: type->holds |= HOLDS_NO_NULL; return true;
    default: break;
    }
    bool is_shaped_tensor = type->kind == KIND_TENSOR && instruction->count > OpTypeTensorARM_Shape;
    if (!is_shaped_tensor) type->holds |= HOLDS_NO_NULL;

    if (is_descriptor_type(type))
        type->holds |= HOLDS_DESCRIPTOR;
    else if (type->kind == KIND_OTHER)
        type->holds |= HOLDS_OTHER_OPAQUE;
    return true;
}

// The type then counts as fully usable, or each use would repeat the fault.
static COLD bool report_width(Module *m, const Instruction *instruction, const char *needed) {
    Type *type = type_of(m, instruction);
    report(m, AT(instruction, &rule_scalar_width), "type `%s` needs OpCapability %s", type_name(m, type),
           needed);
    type->holds &= ~(HOLDS_8_BITS | HOLDS_16_BITS);
    type->value_flags &= ~ID_STORAGE_ONLY;
    return true;
}

static bool may_store_16_bits(const bool *has) {
    return has[CAP_StorageBuffer16BitAccess] || has[CAP_StoragePushConstant16] ||
           has[CAP_StorageInputOutput16] || has[CAP_WorkgroupMemoryExplicitLayout16BitAccessKHR];
}

bool check_integer_type(Module *m, const Instruction *instruction) {
    const bool *has = m->has_capability;
    uint32_t width = instruction->words[OpTypeInt_Width];
    uint32_t signedness = instruction->words[OpTypeInt_Signedness];
    if (UNLIKELY(signedness > 1))
        report(m,
               AT(instruction, spirv_val_overlooks_signedness(width)
                                   ? &rule_integer_signedness_by_specification
                                   : &rule_integer_signedness),
               "signedness is %u, but must be 0 or 1", signedness);
    else if (UNLIKELY(signedness && has[CAP_Kernel]) && !spirv_val_overlooks_signedness(width))
        report(m, AT(instruction, &rule_integer_signedness),
               "with OpCapability Kernel, signedness must be 0");
    switch (width) {
    case 32: type_of(m, instruction)->holds |= HOLDS_32_BITS; return true;
    case 8:
        return has[CAP_Int8] || has[CAP_StorageBuffer8BitAccess] || has[CAP_StoragePushConstant8] ||
               has[CAP_WorkgroupMemoryExplicitLayout8BitAccessKHR] ||
               report_width(m, instruction, "Int8, or one for 8-bit storage");
    case 16:
        return has[CAP_Int16] || may_store_16_bits(has) || m->has_extension[EXT_AMD_gpu_shader_int16] ||
               report_width(m, instruction, "Int16, or one for 16-bit storage");
    case 64: return has[CAP_Int64] || report_width(m, instruction, "Int64");
    default:
        return (width && has[CAP_ArbitraryPrecisionIntegersALTERA]) ||
               (width == 4 && has[CAP_Int4TypeINTEL]) ||
               report(m, AT(instruction, &rule_scalar_width), "an integer cannot be %u bits wide", width);
    }
}

static uint32_t width_of_encoding(uint32_t encoding) {
    switch (encoding) {
    case SpvFPEncodingBFloat16KHR: return 16;
    case SpvFPEncodingFloat6E2M3EXT:
    case SpvFPEncodingFloat6E3M2EXT: return 6;
    case SpvFPEncodingFloat4E2M1EXT: return 4;
    default: return 8;
    }
}

bool check_float_type(Module *m, const Instruction *instruction) {
    const bool *has = m->has_capability;
    Type *type = type_of(m, instruction);
    if (type->encoding != ABSENT) {
        uint32_t width = width_of_encoding(type->encoding);
        if (width < 8) type->holds |= HOLDS_SUB_BYTE_FLOAT;
        return type->width == width ||
               report(m, AT(instruction, &rule_scalar_width), "%s is %u bits wide, not %u",
                      type_name(m, type), width, type->width);
    }
    switch (type->width) {
    case 32: type->holds |= HOLDS_32_BITS; return true;
    case 16:
        return has[CAP_Float16] || has[CAP_Float16Buffer] || may_store_16_bits(has) ||
               m->has_extension[EXT_AMD_gpu_shader_half_float] ||
               m->has_extension[EXT_AMD_gpu_shader_half_float_fetch] ||
               report_width(m, instruction, "Float16, or one for 16-bit storage");
    case 64: return has[CAP_Float64] || report_width(m, instruction, "Float64");
    default:
        return report(m, AT(instruction, &rule_scalar_width), "a float cannot be %u bits wide%s", type->width,
                      type->width == 8 ? " without an encoding" : "");
    }
}

bool check_vector_type(Module *m, const Instruction *instruction) {
    Type *type = type_of(m, instruction);
    bool is_of_pointers =
        type->element->kind & KIND_POINTER && m->has_capability[CAP_MaskedGatherScatterINTEL];
    if (!(type->kind & KIND_VECTOR) && !is_of_pointers)
        return report(m, AT(instruction, &rule_vector_type, .vuid = NO_VUID),
                      "a vector's components are scalars, not `%s`", type_name(m, type->element));
    uint32_t count = type->count;
    if (count > 4) type->holds |= HOLDS_LONG_VECTOR;
    if (instruction->opcode == SpvOpTypeVectorIdEXT) {
        type->holds |= HOLDS_ID_VECTOR | (count ? 0 : HOLDS_SPECIALIZED_VECTOR);
        if (type->scalar->kind == KIND_BOOL && !m->has_capability[CAP_LongVectorEXT])
            return report(m, AT(instruction, &rule_vector_type, .vuid = NO_VUID),
                          "a cooperative vector's components are numbers");
        return require_constant(m, instruction, instruction->words[OpTypeVectorIdEXT_ComponentCount],
                                (ConstantRule){.rule = &rule_vector_type,
                                               .what = "the component count",
                                               .least = 1,
                                               .most = UINT64_MAX,
                                               .vuid_number = NO_VUID});
    }
    if (LIKELY(count >= 2 && count <= 4) || (count && m->has_capability[CAP_LongVectorEXT])) return true;
    return ((count == 8 || count == 16) && m->has_capability[CAP_Vector16]) ||
           report(m, AT(instruction, &rule_vector_type), "a vector cannot have %u component%s%s", count,
                  plural(count), count ? " without OpCapability LongVectorEXT" : "");
}

bool check_matrix_type(Module *m, const Instruction *instruction) {
    const Type *type = type_of(m, instruction), *column = type->element;
    if (column->kind != KIND_FLOAT_VECTOR || column->opcode != SpvOpTypeVector)
        return report(m, AT(instruction, &rule_matrix_type),
                      "a matrix's columns are vectors of floats, not `%s`", type_name(m, column));
    return (type->count >= 2 && type->count <= 4) ||
           report(m, AT(instruction, &rule_matrix_type), "a matrix has 2 to 4 columns, not %u", type->count);
}

static bool check_array_length(Module *m, const Instruction *instruction) {
    const Id *length = operand_id(m, instruction, OpTypeArray_Length);
    if (!(length->flags & ID_CONSTANT) || !(length->type->kind & KIND_INT))
        return report(m, AT(instruction, &rule_array_length),
                      "the array's length %s is not an integer constant",
                      id_name(m, instruction->words[OpTypeArray_Length]));
    uint64_t most = length->type->kind == KIND_SINT ? INT64_MAX : UINT64_MAX;
    return require_constant(
        m, instruction, instruction->words[OpTypeArray_Length],
        (ConstantRule){.rule = &rule_array_length, .what = "the array's length", .least = 1, .most = most});
}

bool check_array_type(Module *m, const Instruction *instruction) {
    Type *type = type_of(m, instruction);
    const Type *element = type->element;
    if (element->kind & (KIND_VOID | KIND_FUNCTION))
        return report(m, AT(instruction, &rule_void_in_type), "an array cannot have elements of type `%s`",
                      type_name(m, element));
    if (m->is_vulkan && element->kind == KIND_RUNTIME_ARRAY)
        return report(m, AT(instruction, &rule_runtime_array_placement),
                      "runtime array `%s` is an element of another array", type_name(m, element));
    if (type->kind == KIND_RUNTIME_ARRAY)
        type->holds |= HOLDS_NO_NULL;
    else if (!check_array_length(m, instruction))
        return false;
    if (is_block(element)) type->holds |= HOLDS_BLOCK_ARRAY;
    if (!has_array_stride(m, type)) return true;
    if (!is_block(element))
        type->holds |= HOLDS_LAYOUT;
    else if (m->has_capability[CAP_Shader])
        report(m, AT(instruction, &rule_block_array_stride), "the array of block %s has an ArrayStride",
               id_name(m, element->id));
    return true;
}

static bool check_opaque_member(Module *m, const Instruction *instruction, const Type *type, uint32_t index) {
    const Type *member = type->members[index].type;
    bool has_heaps = m->has_capability[CAP_DescriptorHeapEXT];
    uint32_t opaque = (member->kinds_held | member->innermost->element->kinds_held) &
                      (KIND_IMAGE_OR_SAMPLER | KIND_ACCELERATION_STRUCTURE | KIND_TENSOR | KIND_RAY_QUERY |
                       KIND_HIT_OBJECT);
    if (has_heaps) opaque &= KIND_SAMPLED_IMAGE | KIND_RAY_QUERY | KIND_HIT_OBJECT;
    if (m->has_capability[CAP_BindlessTextureNV]) opaque &= ~KIND_IMAGE_OR_SAMPLER;
    bool is_enforced = spirv_val_counts_as_opaque(opaque) || member->holds & HOLDS_OTHER_OPAQUE;
    // An inner struct has been reported.
    if (!is_enforced && (!opaque || member->innermost->kind == KIND_STRUCT)) return true;
    report(m,
           AT(instruction, is_enforced ? &rule_opaque_struct_member : &rule_handle_in_struct,
              .vuid = has_heaps ? 11482 : 4667),
           "%s of struct %s has the opaque type `%s`", member_name(m, type, index), id_name(m, type->id),
           type_name(m, member));
    return !is_enforced;
}

static COLD bool check_unusual_member(Module *m, const Instruction *instruction, const Type *type,
                                      uint32_t index) {
    const Type *member = type->members[index].type;
    if (member->kind & (KIND_VOID | KIND_FUNCTION))
        return report(m, AT(instruction, &rule_void_in_type), "%s of struct %s has type `%s`",
                      member_name(m, type, index), id_name(m, type->id), type_name(m, member));
    if (is_block(type) && member->holds & HOLDS_BLOCK)
        return report(m, AT(instruction, &rule_nested_block), "block %s holds another block in %s",
                      id_name(m, type->id), member_name(m, type, index));
    if (!m->is_vulkan) return true;
    if (member->kind == KIND_RUNTIME_ARRAY && (index + 1 != type->count || !is_block(type)))
        return report(
            m, AT(instruction, &rule_runtime_array_placement), "%s of struct %s is a runtime array, but %s",
            member_name(m, type, index), id_name(m, type->id),
            index + 1 != type->count ? "not the last member" : "the struct is no Block or BufferBlock");
    return m->options->before_hlsl_legalization || check_opaque_member(m, instruction, type, index);
}

bool check_struct_type(Module *m, const Instruction *instruction) {
    Type *type = type_of(m, instruction);
    const ValidatorLimits *limits = &m->options->limits;
    if (type->count > limits->struct_members)
        return report(m, AT(instruction, &rule_universal_limit),
                      "struct %s has %u members, but the limit is %u", id_name(m, type->id), type->count,
                      limits->struct_members);
    if (type->struct_depth > limits->struct_depth)
        return report(m, AT(instruction, &rule_universal_limit),
                      "struct %s is nested %u deep, but the limit is %u", id_name(m, type->id),
                      type->struct_depth, limits->struct_depth);
    bool has_layout = is_block(type), is_sound = true;
    for (uint32_t index = 0; index < type->count; index++) {
        const Member *member = &type->members[index];
        has_layout |= (member->qualifiers.offset & member->matrix_stride) != ABSENT;
        if (UNLIKELY(member->type->holds & (HOLDS_NO_NULL | HOLDS_BLOCK | HOLDS_DESCRIPTOR |
                                            HOLDS_OTHER_OPAQUE | HOLDS_FIXED_POINTER)))
            is_sound &= check_unusual_member(m, instruction, type, index);
    }
    if (has_layout) type->holds |= HOLDS_LAYOUT;
    if (type->holds & HOLDS_BUILTIN) type->holds &= ~HOLDS_PLAIN_BOOL;
    return is_sound;
}

static bool is_vulkan_storage_class(uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassGeneric:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassCodeSectionINTEL:
    case SpvStorageClassDeviceOnlyALTERA:
    case SpvStorageClassHostOnlyALTERA: return false;
    default: return true;
    }
}

static bool check_untyped_pointer_type(Module *m, const Instruction *instruction, uint32_t storage_class) {
    const char *missing =
        storage_class == SpvStorageClassWorkgroup ? " without OpCapability WorkgroupMemoryExplicitLayoutKHR"
        : storage_class == SpvStorageClassUniformConstant ? " without OpCapability DescriptorHeapEXT"
                                                          : "";
    return !m->is_vulkan || needs_explicit_layout(m, storage_class) ||
           (storage_class == SpvStorageClassUniformConstant && m->has_capability[CAP_DescriptorHeapEXT]) ||
           storage_class == SpvStorageClassImage ||
           report(m, AT(instruction, &rule_untyped_pointer_class),
                  "an untyped pointer cannot point to %s memory%s", storage_class_name(storage_class),
                  missing);
}

static void note_physical_pointer(Module *m, const Instruction *instruction, Type *type) {
    type->holds |= HOLDS_PHYSICAL_POINTER | HOLDS_NO_NULL;
    MemoryState *state = memory_state(m);
    if (m->addressing_model == SpvAddressingModelLogical && !state->has_physical_pointers)
        report(m, AT(instruction, &rule_physical_pointer_addressing),
               "the module has a PhysicalStorageBuffer pointer, but its addressing model is Logical");
    state->has_physical_pointers = true;
}

bool check_pointer_type(Module *m, const Instruction *instruction) {
    Type *type = type_of(m, instruction);
    uint32_t storage_class = type->storage_class;
    if (UNLIKELY(!is_vulkan_storage_class(storage_class)) && m->is_vulkan)
        return report(m, AT(instruction, &rule_storage_class_in_vulkan), "Vulkan has no %s storage class",
                      storage_class_name(storage_class));
    if (UNLIKELY(type->element->kind == KIND_FUNCTION) && !m->has_capability[CAP_FunctionPointersINTEL])
        return report(m, AT(instruction, &rule_void_in_type), "a pointer cannot point to a function");
    if (storage_class == SpvStorageClassPhysicalStorageBuffer)
        note_physical_pointer(m, instruction, type);
    else if (storage_class == SpvStorageClassWorkgroup)
        type->holds |= HOLDS_WORKGROUP_POINTER;
    else if (storage_class != SpvStorageClassStorageBuffer)
        type->holds |= HOLDS_FIXED_POINTER;
    if ((type->element->holds & HOLDS_LAYOUT || type->array_stride != ABSENT) && m->is_vulkan &&
        forbids_explicit_layout(m, storage_class))
        type->holds |= HOLDS_LAYOUT;
    return type->kind == KIND_TYPED_POINTER || check_untyped_pointer_type(m, instruction, storage_class);
}

bool check_forward_pointer(Module *m, const Instruction *instruction) {
    uint32_t id = instruction->words[OpTypeForwardPointer_PointerType],
             storage_class = instruction->words[OpTypeForwardPointer_StorageClass];
    const Type *pointer = declared_type(m, id);
    if (!(pointer->kind & KIND_POINTER))
        return report(m, AT(instruction, &rule_forward_pointer),
                      "%s is announced as a pointer type, but is an %s", id_name(m, id),
                      opcode_name(m->ids[id].opcode));
    if (pointer->storage_class != storage_class)
        return report(m, AT(instruction, &rule_forward_pointer),
                      "%s is announced as a %s pointer, but is a %s pointer", id_name(m, id),
                      storage_class_name(storage_class), storage_class_name(pointer->storage_class));
    if (pointer->element->kind != KIND_STRUCT)
        return report(m, AT(instruction, &rule_forward_pointer),
                      "announced pointer `%s` does not point to a struct", type_name(m, pointer));
    return !m->is_vulkan || storage_class == SpvStorageClassPhysicalStorageBuffer ||
           report(m, AT(instruction, &rule_forward_pointer_class), "a %s pointer cannot be announced ahead",
                  storage_class_name(storage_class));
}

bool check_function_type(Module *m, const Instruction *instruction) {
    const Type *type = type_of(m, instruction);
    for (uint32_t index = 0; index < type->count; index++)
        if (type->members[index].type->kind & (KIND_VOID | KIND_FUNCTION))
            report(m, AT(instruction, &rule_void_in_type), "parameter %u has type `%s`", index,
                   type_name(m, type->members[index].type));
    if (type->element->kind == KIND_FUNCTION)
        return report(m, AT(instruction, &rule_void_in_type), "a function cannot return a function");
    if (type->count > m->options->limits.function_arguments)
        report(m, AT(instruction, &rule_universal_limit),
               "the function type has %u parameters, but the limit is %u", type->count,
               m->options->limits.function_arguments);
    return true;
}
