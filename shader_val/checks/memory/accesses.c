// Loads, stores and copies, and their memory operands.
#include "memory_hooks.h"
#include "memory_rules.h"
#include "shader_val/analysis/entry_checks.h"
#include "shader_val/checks/memory/memory.h"
#include "shader_val/checks/memory/pointers.h"
#include "shader_val/checks/synchronization/scopes.h"
#include "shader_val/module/constants.h"

#include <inttypes.h>

enum {
    AVAILABLE = SpvMemoryAccessMakePointerAvailableMask,
    VISIBLE = SpvMemoryAccessMakePointerVisibleMask,
    BITS_WITH_OPERAND = SpvMemoryAccessAlignedMask | AVAILABLE | VISIBLE |
                        SpvMemoryAccessAliasScopeINTELMaskMask | SpvMemoryAccessNoAliasINTELMaskMask,
    KIND_HANDLE = KIND_IMAGE_OR_SAMPLER | KIND_ACCELERATION_STRUCTURE | KIND_TENSOR,
    WRITABLE_CLASSES = 1 << SpvStorageClassOutput | 1 << SpvStorageClassWorkgroup |
                       1 << SpvStorageClassPrivate | 1 << SpvStorageClassFunction |
                       1 << SpvStorageClassStorageBuffer,
};

uint32_t memory_operands_end(const Instruction *instruction, uint32_t word) {
    if (word >= instruction->count) return word;
    return word + 1 + count_set_bits(instruction->words[word] & BITS_WITH_OPERAND);
}

static bool is_shared_memory(uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassUniform:
    case SpvStorageClassWorkgroup:
    case SpvStorageClassCrossWorkgroup:
    case SpvStorageClassGeneric:
    case SpvStorageClassImage:
    case SpvStorageClassStorageBuffer:
    case SpvStorageClassPhysicalStorageBuffer: return true;
    default: return false;
    }
}

static uint32_t largest_scalar_size(const Type *type) {
    return type->holds & HOLDS_64_BITS   ? 8
           : type->holds & HOLDS_32_BITS ? 4
           : type->holds & HOLDS_16_BITS ? 2
                                         : 1;
}

static bool check_alignment(Module *m, const Instruction *instruction, uint32_t word, uint32_t storage_class,
                            const Type *accessed) {
    bool is_physical = storage_class == SpvStorageClassPhysicalStorageBuffer;
    if (word >= instruction->count || !(instruction->words[word] & SpvMemoryAccessAlignedMask))
        return !is_physical ||
               report(m, AT(instruction, &rule_access_alignment, .vuid = 4708),
                      "an access through a PhysicalStorageBuffer pointer needs the Aligned operand");
    uint32_t alignment = instruction->words[word + 1];
    if (!is_power_of_two(alignment))
        return report(m, AT(instruction, &rule_access_alignment), "alignment %u is not a power of two",
                      alignment);
    return !is_physical || alignment >= largest_scalar_size(accessed) ||
           report(m, AT(instruction, &rule_access_alignment, .vuid = 6314),
                  "alignment is %u, but `%s` has a scalar of %u bytes", alignment, type_name(m, accessed),
                  largest_scalar_size(accessed));
}

static bool check_coherence(Module *m, const Instruction *instruction, uint32_t word, uint32_t storage_class,
                            uint32_t access) {
    uint32_t mask = instruction->words[word];
    uint32_t misplaced =
        mask & ((access & MEMORY_WRITE ? 0 : AVAILABLE) | (access & MEMORY_READ ? 0 : VISIBLE));
    if (misplaced)
        return report(m, AT(instruction, &rule_memory_operands), "%s cannot go with a %s",
                      enumerant_name(OPERAND_MemoryAccess, misplaced),
                      access & MEMORY_READ ? "read" : "write");
    if (!(mask & SpvMemoryAccessNonPrivatePointerMask))
        return report(m, AT(instruction, &rule_memory_operands), "MakePointer%s needs NonPrivatePointer too",
                      mask & AVAILABLE ? "Available" : "Visible");
    if (!is_shared_memory(storage_class))
        return report(m, AT(instruction, &rule_memory_operands), "NonPrivatePointer cannot go with %s memory",
                      storage_class_name(storage_class));
    uint32_t scope_word = word + 1 + !!(mask & SpvMemoryAccessAlignedMask);
    if (mask & AVAILABLE && !check_memory_scope(m, instruction, scope_word++)) return false;
    return !(mask & VISIBLE) || check_memory_scope(m, instruction, scope_word);
}

bool check_memory_operands(Module *m, const Instruction *instruction, uint32_t word, uint32_t pointer_id,
                           const Type *accessed, uint32_t access) {
    uint32_t storage_class = m->ids[pointer_id].type->storage_class;
    uint32_t mask = word < instruction->count ? instruction->words[word] : 0;
    if (mask & (AVAILABLE | VISIBLE | SpvMemoryAccessNonPrivatePointerMask) &&
        !check_coherence(m, instruction, word, storage_class, access))
        return false;
    return check_alignment(m, instruction, word, storage_class, accessed);
}

static bool check_fixed_size(Module *m, const Instruction *instruction, const Type *type) {
    return !(type->kinds_held & KIND_RUNTIME_ARRAY) || m->options->before_hlsl_legalization ||
           report(m, AT(instruction, &rule_unsized_access),
                  "`%s` has no fixed size, so it cannot be read as a whole", type_name(m, type));
}

bool check_points_to_object(Module *m, const Instruction *instruction, uint32_t word) {
    uint32_t opcode = operand_id(m, instruction, word)->opcode;
    return (opcode != SpvOpUndef && opcode != SpvOpPoisonKHR) ||
           m->addressing_model != SpvAddressingModelLogical ||
           report(m, AT(instruction, &rule_logical_pointer_use),
                  "pointer %s is an %s, so it points to no object", id_name(m, instruction->words[word]),
                  opcode_name(opcode));
}

// What loads and stores have in common.
static bool check_moved_value(Module *m, const Instruction *instruction, uint32_t pointer_word,
                              const Type *type) {
    uint32_t pointer_id = instruction->words[pointer_word];
    const Id *pointer = &m->ids[pointer_id];
    if (!check_points_to_object(m, instruction, pointer_word) ||
        !check_sub_byte_storage(m, instruction, type, pointer->type->storage_class))
        return false;
    if (type->value_flags & ID_STORAGE_ONLY &&
        !(type->kind & (KIND_NUMBERS | KIND_MATRIX | KIND_COOP_MATRIX)))
        return report(m, AT(instruction, &rule_storage_only_type),
                      "`%s` holds storage-only 8- or 16-bit scalars, so it must be accessed part by part",
                      type_name(m, type));
    if (type->value_flags & ID_LOGICAL_POINTER && instruction->opcode == SpvOpLoad &&
        !check_variable_pointer(m, instruction, type))
        return false;
    if (pointer->type->kind == KIND_UNTYPED_POINTER) note_untyped_access(m, instruction, pointer_id, type);
    return true;
}

static bool check_any_load(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type, *pointer = operand_type(m, instruction, OpLoad_Pointer);
    if (!(pointer->kind & KIND_POINTER))
        return fail_operand_type(m, instruction, OpLoad_Pointer, "a pointer", NULL);
    if (pointer->kind == KIND_TYPED_POINTER && pointer->element != type)
        return fail_result_type(m, instruction, "what Pointer points to", pointer->element);
    if (m->has_capability[CAP_DescriptorHeapEXT] && !check_descriptor_source(m, instruction)) return false;
    return check_fixed_size(m, instruction, type) &&
           check_moved_value(m, instruction, OpLoad_Pointer, type) &&
           check_memory_operands(m, instruction, OpLoad_MemoryAccess, instruction->words[OpLoad_Pointer],
                                 type, MEMORY_READ);
}

// Whether the pointer is a variable, an access chain or a parameter that leads to that type in logical
// memory.
static inline bool is_plain_pointer_to(const Id *pointer, const Type *type) {
    return (pointer->opcode == SpvOpVariable || pointer->opcode == SpvOpAccessChain ||
            pointer->opcode == SpvOpFunctionParameter) &&
           pointer->type->element == type && pointer->type->value_flags && !type->value_flags;
}

static inline void note_read(Module *m, const Instruction *instruction, uint32_t storage_class) {
    if (!is_own_class(storage_class)) return;
    m->read_classes |= class_bit(storage_class);
    note_surveyed(m, instruction);
}

bool check_load(Module *m, const Instruction *instruction) {
    note_read(m, instruction, operand_type(m, instruction, OpLoad_Pointer)->storage_class);
    const Type *type = instruction->type;
    uint32_t unusual = KIND_RUNTIME_ARRAY | (m->has_capability[CAP_DescriptorHeapEXT] ? KIND_HANDLE : 0);
    return LIKELY(instruction->count == OpLoad_MemoryAccess &&
                  is_plain_pointer_to(operand_id(m, instruction, OpLoad_Pointer), type) &&
                  !(type->kinds_held & unusual)) ||
           check_any_load(m, instruction);
}

static bool check_writable(Module *m, const Instruction *instruction, uint32_t pointer_id) {
    uint32_t storage_class = m->ids[pointer_id].type->storage_class;
    const Variable *variable = root_variable(m, pointer_id);
    switch (storage_class) {
    case SpvStorageClassUniform:
        return !m->is_vulkan || !variable || !(without_array(variable->type)->flags & QUALIFIER_BLOCK) ||
               report(m, AT(instruction, &rule_read_only_memory), "uniform buffer %s cannot be written",
                      id_name(m, variable->id));
    case SpvStorageClassUniformConstant:
    case SpvStorageClassInput:
    case SpvStorageClassPushConstant:
    case SpvStorageClassShaderRecordBufferKHR:
        return report(m, AT(instruction, &rule_read_only_memory, .vuid = NO_VUID),
                      "%s is %s memory, which cannot be written", id_name(m, m->ids[pointer_id].root),
                      storage_class_name(storage_class));
    case SpvStorageClassHitAttributeKHR:
        restrict_to_stages(m, instruction,
                           (StageRule){.rule = &rule_hit_attribute_write,
                                       .allowed = ~(uint32_t)(STAGE_ANY_HIT | STAGE_CLOSEST_HIT),
                                       .vuid_number = 4703,
                                       .what = "a store to a hit attribute"});
        return true;
    default: return true;
    }
}

// `type` is not the `wanted` one.
static COLD bool check_other_stored_type(Module *m, const Instruction *instruction, const Type *type,
                                         const Type *wanted) {
    static const char phrase[] = "what Pointer points to";
    if (m->options->relax_struct_store && type->kind == KIND_STRUCT) {
        if (types_match(m, wanted, type, MATCH_OFFSETS)) return true;
        if (differ_only_in_last_member(m, wanted, type))
            return note_strict_operand_type(m, instruction, OpStore_Object, phrase, wanted);
    }
    return fail_operand_type(m, instruction, OpStore_Object, phrase, wanted);
}

static bool check_any_store(Module *m, const Instruction *instruction) {
    const Type *pointer = operand_type(m, instruction, OpStore_Pointer),
               *type = operand_type(m, instruction, OpStore_Object);
    if (!(pointer->kind & KIND_POINTER))
        return fail_operand_type(m, instruction, OpStore_Pointer, "a pointer", NULL);
    if (!check_writable(m, instruction, instruction->words[OpStore_Pointer])) return false;
    if (type->kind == KIND_VOID)
        return fail_operand_type(m, instruction, OpStore_Object, "other than void", NULL);
    if (pointer->kind == KIND_TYPED_POINTER && pointer->element != type &&
        !check_other_stored_type(m, instruction, type, pointer->element))
        return false;
    uint32_t kinds = (type->value_flags & ID_LOGICAL_POINTER ? type->element : type)->kinds_held;
    if (kinds & KIND_HANDLE && m->is_vulkan && !m->options->before_hlsl_legalization)
        return report(
            m, AT(instruction, kinds & KIND_HANDLE & ~KIND_TENSOR ? &rule_opaque_store : &rule_tensor_store),
            "a value of type `%s` cannot be stored", type_name(m, type));
    return check_moved_value(m, instruction, OpStore_Pointer, type) &&
           check_memory_operands(m, instruction, OpStore_MemoryAccess, instruction->words[OpStore_Pointer],
                                 type, MEMORY_WRITE);
}

bool check_store(Module *m, const Instruction *instruction) {
    const Id *pointer = operand_id(m, instruction, OpStore_Pointer);
    const Type *type = operand_type(m, instruction, OpStore_Object);
    uint32_t storage_class = pointer->type->storage_class;
    if (is_own_class(storage_class)) note_surveyed(m, instruction);
    return LIKELY(instruction->count == OpStore_MemoryAccess && is_plain_pointer_to(pointer, type) &&
                  storage_class < 32 && WRITABLE_CLASSES >> storage_class & 1 &&
                  !(type->kinds_held & KIND_HANDLE)) ||
           check_any_store(m, instruction);
}

bool check_predicated_access(Module *m, const Instruction *instruction) {
    bool loads = instruction->opcode == SpvOpPredicatedLoadINTEL;
    uint32_t pointer_word = loads ? OpPredicatedLoadINTEL_Pointer : OpPredicatedStoreINTEL_Pointer;
    uint32_t mask_word = loads ? OpPredicatedLoadINTEL_MemoryAccess : OpPredicatedStoreINTEL_MemoryAccess;
    const Type *pointer = operand_type(m, instruction, pointer_word);
    const Type *type =
        loads ? instruction->type : operand_type(m, instruction, OpPredicatedStoreINTEL_Object);
    if (pointer->kind == KIND_TYPED_POINTER && pointer->element != type)
        return fail_operand_type(m, instruction, pointer_word, "a pointer to the type of the value", type);
    if (mask_word < instruction->count && instruction->words[mask_word] & SpvMemoryAccessVolatileMask)
        return report(m, AT(instruction, &rule_memory_operands), "a predicated access cannot be Volatile");
    uint32_t pointer_id = instruction->words[pointer_word];
    return (loads || check_writable(m, instruction, pointer_id)) &&
           check_memory_operands(m, instruction, mask_word, pointer_id, type,
                                 loads ? MEMORY_READ : MEMORY_WRITE);
}

static bool both_store_width(const Module *m, const Type *target, const Type *source, uint32_t width) {
    return can_store_width(m, target->storage_class, width, NULL) &&
           can_store_width(m, source->storage_class, width, NULL);
}

static bool check_copied_size(Module *m, const Instruction *instruction, const Type *target,
                              const Type *source) {
    uint64_t size;
    uint32_t id = instruction->words[OpCopyMemorySized_Size];
    // A pipeline judges the remainder of its own size by the device's features.
    if (m->ids[id].flags & ID_SPEC_CONSTANT)
        return require_constant(m, instruction, id,
                                (ConstantRule){.rule = &rule_copy_size,
                                               .what = "Size",
                                               .least = 1,
                                               .most = INT64_MAX,
                                               .vuid_number = NO_VUID});
    if (!constant_value(m, id, &size)) return true;
    if (!size ||
        (operand_type(m, instruction, OpCopyMemorySized_Size)->kind == KIND_SINT && (int64_t)size < 0))
        return report(m, AT(instruction, &rule_copy_size, .vuid = NO_VUID),
                      "Size is %" PRId64 ", but must be positive", (int64_t)size);
    if (size % 4 == 0 || !m->has_capability[CAP_Shader] || both_store_width(m, target, source, 8))
        return true;
    return (size % 2 == 0 && both_store_width(m, target, source, 16)) ||
           report(m, AT(instruction, &rule_copy_size),
                  "Size is %" PRIu64 ", which needs %s-bit storage capabilities for %s and %s memory", size,
                  size % 2 ? "8" : "8- or 16", storage_class_name(target->storage_class),
                  storage_class_name(source->storage_class));
}

static bool check_copied_type(Module *m, const Instruction *instruction, const Type *target,
                              const Type *source) {
    if (target->kind == KIND_UNTYPED_POINTER && source->kind == KIND_UNTYPED_POINTER)
        return fail_operand_type(m, instruction, OpCopyMemory_Source,
                                 "a typed pointer, since Target is untyped", NULL);
    if (target->kind == source->kind && target->element != source->element)
        return fail_operand_type(m, instruction, OpCopyMemory_Source, "a pointer to what Target points to",
                                 target->element);
    uint32_t typed_word = target->kind == KIND_TYPED_POINTER ? 1 : 2;
    const Type *type = operand_type(m, instruction, typed_word)->element;
    if (type->kind == KIND_VOID)
        return fail_operand_type(m, instruction, typed_word, "a pointer to data", NULL);
    return !(type->value_flags & ID_STORAGE_ONLY) ||
           report(m, AT(instruction, &rule_storage_only_type), "`%s` holds storage-only 8- or 16-bit scalars",
                  type_name(m, type));
}

bool check_copy_memory(Module *m, const Instruction *instruction) {
    const uint32_t *words = instruction->words;
    const Type *target = operand_type(m, instruction, OpCopyMemory_Target),
               *source = operand_type(m, instruction, OpCopyMemory_Source);
    m->read_classes |= class_bit(source->storage_class);
    note_surveyed(m, instruction);
    bool is_sized = instruction->opcode == SpvOpCopyMemorySized;
    if (!(is_sized ? check_copied_size : check_copied_type)(m, instruction, target, source)) return false;
    const Type *type = is_sized                             ? &no_type
                       : target->kind == KIND_TYPED_POINTER ? target->element
                                                            : source->element;
    uint32_t first = OpCopyMemory_MemoryAccess + is_sized, second = memory_operands_end(instruction, first);
    if (second >= instruction->count) {
        return check_memory_operands(m, instruction, first, words[1], type, MEMORY_READ | MEMORY_WRITE) &&
               check_memory_operands(m, instruction, first, words[2], type, MEMORY_READ | MEMORY_WRITE);
    }
    if (m->version < SPIRV_VERSION(1, 4))
        return report(m, AT(instruction, &rule_memory_operands),
                      "a second mask of memory operands needs SPIR-V 1.4");
    return check_memory_operands(m, instruction, first, words[1], type, MEMORY_WRITE) &&
           check_memory_operands(m, instruction, second, words[2], type, MEMORY_READ);
}
