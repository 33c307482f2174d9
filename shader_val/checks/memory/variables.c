// What a variable of each storage class may hold, and how it may be initialized.
#include "memory_hooks.h"
#include "memory_rules.h"
#include "shader_val/checks/memory/pointers.h"
#include "types_rules.h"

// Types with none of these need no further look in any storage class.
enum {
    UNUSUAL_HOLDS = HOLDS_SUB_BYTE_FLOAT | HOLDS_8_BITS | HOLDS_16_BITS | HOLDS_LOGICAL_POINTER |
                    HOLDS_LONG_VECTOR | HOLDS_ID_VECTOR | HOLDS_SPECIALIZED_LENGTH,
    UNUSUAL_KINDS = KIND_RUNTIME_ARRAY | KIND_COOP_MATRIX | KIND_TENSOR,
};

static uint32_t storage_class_of(const Instruction *variable) {
    return variable->words[OpUntypedVariableKHR_StorageClass];
}

static bool is_private_to_invocation(uint32_t storage_class) {
    return storage_class == SpvStorageClassFunction || storage_class == SpvStorageClassPrivate;
}

static bool is_stage_interface(uint32_t storage_class) {
    return storage_class == SpvStorageClassInput || storage_class == SpvStorageClassOutput;
}

// "Uniform variable `name`"
static const char *variable_phrase(Module *m, const Instruction *variable) {
    return arena_printf(m->arena, "%s variable %s", storage_class_name(storage_class_of(variable)),
                        id_name(m, variable->result));
}

static COLD const char *describe_holding(Module *m, const Instruction *variable, const Type *type) {
    return arena_printf(m->arena, "%s has type `%s`", variable_phrase(m, variable), type_name(m, type));
}

static bool check_storage_class(Module *m, const Instruction *variable) {
    uint32_t storage_class = storage_class_of(variable);
    if (UNLIKELY(storage_class != variable->type->storage_class))
        return report(m, AT(variable, &rule_variable_storage_class), "%s has the type of a %s pointer",
                      variable_phrase(m, variable), storage_class_name(variable->type->storage_class));
    if (UNLIKELY((storage_class == SpvStorageClassFunction) != (m->function != 0)))
        return report(m, AT(variable, &rule_variable_storage_class), "%s stands %s a function",
                      variable_phrase(m, variable), m->function ? "inside" : "outside");
    if (UNLIKELY(storage_class == SpvStorageClassGeneric ||
                 storage_class == SpvStorageClassPhysicalStorageBuffer))
        return report(m, AT(variable, &rule_variable_storage_class),
                      "no variable can have the %s storage class", storage_class_name(storage_class));
    return true;
}

static void count_variable(Module *m, const Instruction *variable) {
    uint32_t count = m->function ? ++memory_state(m)->local_variable_count : m->variables.count;
    uint32_t limit = m->function ? m->options->limits.local_variables : m->options->limits.global_variables;
    if (UNLIKELY(count - 1 == limit))
        report(m, AT(variable, &rule_universal_limit), "the module has more than %u %s variables", limit,
               m->function ? "local" : "global");
}

static bool may_be_initialized(const Module *m, uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassOutput:
    case SpvStorageClassPrivate:
    case SpvStorageClassFunction:
    case SpvStorageClassWorkgroup: return true;
    case SpvStorageClassInput:
    case SpvStorageClassPushConstant:
    case SpvStorageClassTaskPayloadWorkgroupEXT:
    case SpvStorageClassRayPayloadKHR:
    case SpvStorageClassIncomingRayPayloadKHR:
    case SpvStorageClassHitAttributeKHR:
    case SpvStorageClassCallableDataKHR:
    case SpvStorageClassIncomingCallableDataKHR:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT: return false;
    default: return !m->is_vulkan;
    }
}

static bool check_initializer(Module *m, const Instruction *variable, const Type *type, uint32_t id) {
    const Id *initializer = &m->ids[id];
    if (!(initializer->flags & (ID_CONSTANT | ID_GLOBAL_VARIABLE)))
        return report(m, AT(variable, &rule_initializer_value),
                      "the initializer of %s is an %s, not a constant", variable_phrase(m, variable),
                      opcode_name(initializer->opcode));
    if (initializer->type != type)
        return report(m, AT(variable, &rule_initializer_value),
                      "%s has type `%s`, but its initializer has type `%s`", variable_phrase(m, variable),
                      type_name(m, type), type_name(m, initializer->type));
    if (!may_be_initialized(m, storage_class_of(variable)))
        return report(m, AT(variable, &rule_initializer_storage_class, .vuid = 4651),
                      "%s cannot have an initializer", variable_phrase(m, variable));
    return !m->is_vulkan || storage_class_of(variable) != SpvStorageClassWorkgroup ||
           initializer->opcode == SpvOpConstantNull ||
           report(m, AT(variable, &rule_initializer_storage_class, .vuid = 4734),
                  "%s can only be initialized with OpConstantNull", variable_phrase(m, variable));
}

static bool check_bool_visibility(Module *m, const Instruction *variable, const Type *type) {
    switch (storage_class_of(variable)) {
    case SpvStorageClassInput:
    case SpvStorageClassOutput:
        return global_variable(m, variable->result)->qualifiers.builtin != ABSENT ||
               report(m, AT(variable, &rule_visible_bool, .vuid = 7290),
                      "%s, but only a built-in can hold a bool there", describe_holding(m, variable, type));
    case SpvStorageClassWorkgroup:
        if (!is_block(type) || !needs_explicit_layout(m, SpvStorageClassWorkgroup)) return true;
        break;
    case SpvStorageClassUniform:
    case SpvStorageClassPushConstant:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassShaderRecordBufferKHR:
    case SpvStorageClassAtomicCounter:
    case SpvStorageClassImage:
    case SpvStorageClassTileImageEXT: break;
    default: return true;
    }
    return report(
        m,
        AT(variable, &rule_visible_bool, .vuid = NO_VUID, .is_strict = spirv_val_overlooks_bool_in(variable)),
        "%s, but a bool cannot lie there; use a uint", describe_holding(m, variable, type));
}

static bool check_tile_attachment(Module *m, const Instruction *variable, const Type *type) {
    const Type *image = without_array(type);
    if (image->kind == KIND_SAMPLED_IMAGE) image = image->element;
    return image->kind != KIND_IMAGE || image->words[OpTypeImage_Dim] == SpvDim2D ||
           report(m, AT(variable, &rule_tile_attachment_type, .vuid = 10693), "%s, but must be a 2D image",
                  describe_holding(m, variable, type));
}

static bool check_resource_type(Module *m, const Instruction *variable, const Type *type) {
    const Type *resource = without_array(type);
    switch (storage_class_of(variable)) {
    case SpvStorageClassUniformConstant:
        return !m->is_vulkan || resource->kind == KIND_SAMPLED_IMAGE || is_descriptor_type(resource) ||
               report(m, AT(variable, &rule_resource_type, .vuid = 4655),
                      "%s, but must be an image, a sampler, another opaque handle or one array of them",
                      describe_holding(m, variable, type));
    case SpvStorageClassUniform:
    case SpvStorageClassStorageBuffer:
        return !m->is_vulkan || resource->kind == KIND_STRUCT ||
               report(m, AT(variable, &rule_resource_type, .vuid = 6807),
                      "%s, but must be a struct or one array of structs",
                      describe_holding(m, variable, type));
    case SpvStorageClassPushConstant:
        return !m->is_vulkan || type->kind == KIND_STRUCT ||
               report(m, AT(variable, &rule_resource_type, .vuid = 6808), "%s, but must be a struct",
                      describe_holding(m, variable, type));
    case SpvStorageClassTileAttachmentQCOM: return check_tile_attachment(m, variable, type);
    default: return true;
    }
}

static bool check_runtime_array(Module *m, const Instruction *variable, const Type *type) {
    uint32_t storage_class = storage_class_of(variable);
    bool is_buffer = storage_class == SpvStorageClassStorageBuffer || storage_class == SpvStorageClassUniform;
    const char *why = NULL;
    if (storage_class == SpvStorageClassNodePayloadAMDX) return true;
    if (type->kind == KIND_RUNTIME_ARRAY) {
        if (!is_buffer && storage_class != SpvStorageClassUniformConstant)
            why = "only descriptors form a runtime array";
        else if (!m->has_capability[CAP_RuntimeDescriptorArray])
            why = "the module lacks OpCapability RuntimeDescriptorArray";
    } else if (!is_buffer && storage_class != SpvStorageClassShaderRecordBufferKHR) {
        why = "only a buffer can end in a runtime array";
    }
    return !why || report(m, AT(variable, &rule_runtime_array_placement, .vuid = 4680), "%s, but %s",
                          describe_holding(m, variable, type), why);
}

static bool check_held_pointers(Module *m, const Instruction *variable, const Type *type) {
    if (!(variable->type->value_flags & ID_LOGICAL_POINTER) || relaxes_pointers(m)) return true;
    const char *why = NULL;
    if (type->holds & HOLDS_FIXED_POINTER)
        why = "only StorageBuffer and Workgroup pointers can be stored";
    else if (type->holds & HOLDS_WORKGROUP_POINTER && !m->has_capability[CAP_VariablePointers])
        why = "the module lacks OpCapability VariablePointers";
    else if (!m->has_capability[CAP_VariablePointersStorageBuffer])
        why = "the module lacks OpCapability VariablePointersStorageBuffer";
    else if (!is_private_to_invocation(storage_class_of(variable)))
        why = "only Function and Private variables can hold logical pointers";
    return !why || report(m, AT(variable, &rule_logical_pointer_use), "%s, but %s",
                          describe_holding(m, variable, type), why);
}

static bool check_long_vectors(Module *m, const Instruction *variable, const Type *type) {
    uint32_t storage_class = storage_class_of(variable);
    const Rule *rule = &rule_type_in_storage_class;
    if (is_private_to_invocation(storage_class)) return true;
    if (!m->has_capability[CAP_LongVectorEXT])
        return !(type->holds & HOLDS_ID_VECTOR) ||
               report(m, AT(variable, rule, .is_strict = spirv_val_overlooks_outside_vulkan(m)),
                      "%s, but a cooperative vector needs Function or Private memory",
                      describe_holding(m, variable, type));
    if (!m->is_vulkan) return true;
    bool is_workgroup = storage_class == SpvStorageClassWorkgroup;
    bool is_laid_out = is_workgroup ? is_block(type)
                                    : needs_explicit_layout(m, storage_class) ||
                                          storage_class == SpvStorageClassShaderRecordBufferKHR;
    if (!is_workgroup && !is_laid_out && type->holds & (HOLDS_LONG_VECTOR | HOLDS_SPECIALIZED_VECTOR))
        return report(m, AT(variable, rule, .vuid = 12297),
                      "%s, but a vector of more than four components cannot lie there",
                      describe_holding(m, variable, type));
    return !is_laid_out || !(type->holds & HOLDS_SPECIALIZED_VECTOR) ||
           report(m, AT(variable, rule, .vuid = 12294),
                  "%s, but a vector in a block cannot have a specialized length",
                  describe_holding(m, variable, type));
}

static void check_specialized_arrays(Module *m, const Instruction *variable, const Type *type) {
    const Type *block = type->innermost;
    bool has_specialized_array =
        block->holds & HOLDS_SPECIALIZED_LENGTH && !(block->holds & HOLDS_SPECIALIZED_VECTOR);
    if (m->is_vulkan && has_specialized_array && is_block(block) &&
        is_stage_interface(storage_class_of(variable)))
        report(m, AT(variable, &rule_specialized_array_in_variable, .vuid = 4681),
               "%s, but an array in it has a specialized length", describe_holding(m, variable, type));
}

static COLD bool check_unusual_type(Module *m, const Instruction *variable, const Type *type) {
    uint32_t storage_class = storage_class_of(variable);
    const Rule *rule = &rule_type_in_storage_class;
    if (type->kinds_held & KIND_RUNTIME_ARRAY && m->is_vulkan && !check_runtime_array(m, variable, type))
        return false;
    if (type->holds & HOLDS_LOGICAL_POINTER && !check_held_pointers(m, variable, type)) return false;
    if (type->kinds_held & KIND_COOP_MATRIX && !is_private_to_invocation(storage_class))
        return report(m, AT(variable, rule), "%s, but a cooperative matrix needs Function or Private memory",
                      describe_holding(m, variable, type));
    if (!check_sub_byte_storage(m, variable, type, storage_class)) return false;
    if (m->is_vulkan && type->holds & (HOLDS_BFLOAT16 | HOLDS_FLOAT8) && is_stage_interface(storage_class))
        report(m, AT(variable, rule, .vuid = type->holds & HOLDS_BFLOAT16 ? 10370 : 10823),
               "%s, but that kind of float cannot pass between stages", describe_holding(m, variable, type));
    check_long_vectors(m, variable, type);
    check_specialized_arrays(m, variable, type);
    check_small_type_variable(m, variable, type);
    return true;
}

void report_forbidden_layout(Module *m, const Instruction *instruction, const char *what, const Type *type,
                             uint32_t storage_class) {
    report(m,
           AT(instruction, &rule_forbidden_layout,
              .help = storage_class == SpvStorageClassWorkgroup && is_block(type)
                          ? "a Workgroup block needs OpCapability WorkgroupMemoryExplicitLayoutKHR"
                          : "use a copy of the type without those decorations; a newer compiler may do so"),
           "%s has type `%s` with Offset, ArrayStride, MatrixStride or Block, but %s "
           "memory has no explicit layout",
           what, type_name(m, type), storage_class_name(storage_class));
}

static bool check_missing_data_type(Module *m, const Instruction *variable) {
    uint32_t storage_class = storage_class_of(variable);
    bool is_handle = storage_class == SpvStorageClassUniformConstant;
    if (m->is_vulkan ? is_handle && is_descriptor_heap(global_variable(m, variable->result))
                     : !is_private_to_invocation(storage_class) && storage_class != SpvStorageClassWorkgroup)
        return true;
    return report(m, AT(variable, &rule_untyped_variable_data, .vuid = is_handle ? 11347 : 11167),
                  "untyped %s has no Data Type", variable_phrase(m, variable));
}

bool check_variable(Module *m, const Instruction *variable) {
    bool is_untyped = variable->opcode == SpvOpUntypedVariableKHR;
    if (UNLIKELY(is_untyped != (variable->type->kind == KIND_UNTYPED_POINTER)))
        return fail_result_type(m, variable, is_untyped ? "an untyped pointer" : "a typed pointer", NULL);
    if (!check_storage_class(m, variable)) return false;
    count_variable(m, variable);
    const Type *type = variable->type->element;
    bool has_forbidden_layout = variable->type->holds & HOLDS_LAYOUT;
    if (UNLIKELY(is_untyped)) {
        if (variable->count == OpUntypedVariableKHR_DataType) return check_missing_data_type(m, variable);
        type = declared_type(m, variable->words[OpUntypedVariableKHR_DataType]);
        if (type == &no_type)
            return fail_operand_type(m, variable, OpUntypedVariableKHR_DataType, "a type", NULL);
        has_forbidden_layout = m->is_vulkan && type->holds & HOLDS_LAYOUT &&
                               forbids_explicit_layout(m, storage_class_of(variable));
    }
    if (variable->count > (uint32_t)OpVariable_Initializer + is_untyped)
        check_initializer(m, variable, type, variable->words[OpVariable_Initializer + is_untyped]);
    else
        m->uninitialized_classes |= class_bit(variable->type->storage_class);
    if (!m->function) {
        if (!check_resource_type(m, variable, type)) return true;
        if (UNLIKELY(type->holds & HOLDS_PLAIN_BOOL)) check_bool_visibility(m, variable, type);
    }
    if (UNLIKELY(has_forbidden_layout))
        report_forbidden_layout(m, variable,
                                arena_printf(m->arena, "variable %s", id_name(m, variable->result)), type,
                                storage_class_of(variable));
    return LIKELY(!(type->holds & UNUSUAL_HOLDS) && !(type->kinds_held & UNUSUAL_KINDS)) ||
           check_unusual_type(m, variable, type);
}

bool check_addressing_model(Module *m, const Instruction *instruction) {
    uint32_t model = instruction->words[OpMemoryModel_AddressingModel];
    return !m->is_vulkan || model == SpvAddressingModelLogical ||
           model == SpvAddressingModelPhysicalStorageBuffer64 ||
           report(m, AT(instruction, &rule_addressing_model), "Vulkan has no %s addressing model",
                  enumerant_name(OPERAND_AddressingModel, model));
}
