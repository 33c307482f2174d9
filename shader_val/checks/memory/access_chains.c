// Instructions that derive a pointer from another, or measure what one points to.
#include "memory_hooks.h"
#include "memory_rules.h"
#include "shader_val/checks/memory/pointers.h"
#include "shader_val/module/constants.h"
#include "types_rules.h"

#include <inttypes.h>

enum { KIND_INDEXABLE = KIND_VECTOR | KIND_MATRIX | KIND_ARRAY | KIND_COOP_MATRIX };

static COLD const Type *fail_index(Module *m, const Instruction *instruction, uint32_t word, const Type *type,
                                   const char *why) {
    uint64_t value;
    uint32_t id = instruction->words[word];
    const char *index = constant_value(m, id, &value) && m->ids[id].type->kind & KIND_INT
                            ? arena_printf(m->arena, "%" PRId64, (int64_t)value)
                            : id_name(m, id);
    report(m, AT(instruction, &rule_access_chain_index), "index %s into `%s` %s", index, type_name(m, type),
           why);
    return NULL;
}

// The part of `type` that the index in that word selects, or NULL after a report.
static const Type *select_part(Module *m, const Instruction *instruction, uint32_t word, const Type *type) {
    const Type *index_type = operand_type(m, instruction, word);
    if (!(index_type->kind & KIND_INT)) return fail_index(m, instruction, word, type, "is not an integer");
    uint64_t value;
    bool is_known = constant_value(m, instruction->words[word], &value);
    if (type->kind == KIND_STRUCT) {
        if (!is_known) return fail_index(m, instruction, word, type, "must be an OpConstant");
        return value < type->count ? type->members[value].type
                                   : fail_index(m, instruction, word, type, "names no member");
    }
    if (!(type->kind & KIND_INDEXABLE) && type->opcode != SpvOpTypeNodePayloadArrayAMDX)
        return fail_index(m, instruction, word, type, "is one too many: that type has no parts");
    if (index_type->kind != KIND_SINT || !(instruction->type->value_flags & ID_LOGICAL_POINTER) ||
        relaxes_pointers(m))
        return type->element;
    if (is_known && (int64_t)value < 0) return fail_index(m, instruction, word, type, "is negative");
    require_constant(
        m, instruction, instruction->words[word],
        (ConstantRule){.rule = &rule_access_chain_index, .what = "the index", .least = 0, .most = INT64_MAX});
    return type->element;
}

static void note_open_index(Module *m, const Instruction *instruction) {
    current_function(m)->may_index_outside = true;
    note_surveyed(m, instruction);
}

static inline const Type *walk_indexes(Module *m, const Instruction *instruction, uint32_t first,
                                       const Type *type) {
    uint32_t limit = m->options->limits.access_chain_indexes;
    if (UNLIKELY(instruction->count - first > limit)) {
        report(m, AT(instruction, &rule_universal_limit),
               "the access chain has %u indexes, but the limit is %u", instruction->count - first, limit);
        return NULL;
    }
    for (uint32_t word = first; word < instruction->count; word++) {
        const Id *index = operand_id(m, instruction, word);
        if (LIKELY(index->type->kind & KIND_INT && index->type->width == 32 &&
                   !(index->flags & ID_SPEC_CONSTANT))) {
            bool is_literal = index->opcode == SpvOpConstant;
            uint32_t value = is_literal ? m->words[index->offset + OpConstant_Value] : 0;
            if (type->kind == KIND_STRUCT && is_literal && value < type->count) {
                type = type->members[value].type;
                continue;
            }
            if (type->kind & KIND_INDEXABLE && value <= INT32_MAX) {
                if ((!is_literal || value >= type->count) && has_judged_end(type))
                    note_open_index(m, instruction);
                type = type->element;
                continue;
            }
        }
        note_open_index(m, instruction);
        type = select_part(m, instruction, word, type);
        if (!type) break;
    }
    return type;
}

static bool check_same_class(Module *m, const Instruction *instruction, const Type *base) {
    return LIKELY(instruction->type->storage_class == base->storage_class) ||
           fail_result_type(m, instruction, "a pointer of the storage class of Base", base);
}

// A variable reports the layout of its own type.
static COLD void check_chain_layout(Module *m, const Instruction *instruction) {
    const Id *base = operand_id(m, instruction, OpAccessChain_Base);
    bool is_inherited = base->type->element->holds & HOLDS_LAYOUT;
    if (is_inherited &&
        (base->opcode == SpvOpVariable || base->root != instruction->words[OpAccessChain_Base]))
        return;
    report_forbidden_layout(m, instruction, is_inherited ? "the base" : "the result",
                            is_inherited ? base->type : instruction->type, base->type->storage_class);
}

static bool may_hold_descriptors(uint32_t storage_class) {
    return storage_class == SpvStorageClassUniformConstant || storage_class == SpvStorageClassUniform ||
           storage_class == SpvStorageClassStorageBuffer;
}

static inline bool check_typed_chain(Module *m, const Instruction *instruction, uint32_t first_index) {
    const Type *base = operand_type(m, instruction, OpAccessChain_Base), *result = instruction->type;
    if (UNLIKELY(result->kind != KIND_TYPED_POINTER))
        return fail_result_type(m, instruction, "a typed pointer", NULL);
    if (UNLIKELY(base->kind != KIND_TYPED_POINTER))
        return fail_operand_type(m, instruction, OpAccessChain_Base, "a typed pointer", NULL);
    if (!check_same_class(m, instruction, base)) return false;
    const Type *reached = walk_indexes(m, instruction, first_index, base->element);
    if (UNLIKELY(reached != result->element))
        return reached && fail_result_type(m, instruction, "a pointer to what the indexes select", reached);
    if (UNLIKELY((base->holds | result->holds) & HOLDS_LAYOUT)) check_chain_layout(m, instruction);
    if (base->element->kind & KIND_ARRAY && may_hold_descriptors(base->storage_class) &&
        first_index < instruction->count && !(operand_id(m, instruction, first_index)->flags & ID_GLOBAL))
        m->indexes_descriptors_dynamically = true;
    return true;
}

bool check_access_chain(Module *m, const Instruction *instruction) {
    return check_typed_chain(m, instruction, OpAccessChain_Indexes);
}

// `stepped` is the type that the Element operand, which follows the base, counts in.
static bool check_step(Module *m, const Instruction *instruction, uint32_t base_word, const Type *stepped) {
    const Type *base = operand_type(m, instruction, base_word);
    uint32_t storage_class = base->storage_class;
    bool is_workgroup = storage_class == SpvStorageClassWorkgroup;
    if (m->is_vulkan && storage_class != SpvStorageClassPhysicalStorageBuffer &&
        !allows_variable_pointer(m, storage_class) &&
        !(base->kind == KIND_UNTYPED_POINTER && storage_class != SpvStorageClassStorageBuffer &&
          !is_workgroup)) {
        if (!is_workgroup && storage_class != SpvStorageClassStorageBuffer)
            return report(m, AT(instruction, &rule_pointer_arithmetic, .vuid = 7650),
                          "a %s pointer cannot be stepped", storage_class_name(storage_class));
        return report(m, AT(instruction, &rule_pointer_arithmetic, .vuid = is_workgroup ? 7651 : 7652),
                      "stepping a %s pointer needs OpCapability VariablePointers%s",
                      storage_class_name(storage_class), is_workgroup ? "" : "StorageBuffer");
    }
    if (base->value_flags & ID_LOGICAL_POINTER && !check_variable_pointer(m, instruction, base)) return false;
    if (m->has_capability[CAP_Shader] && needs_explicit_layout(m, storage_class) &&
        !has_array_stride(m, base))
        return report(m,
                      AT(instruction, &rule_pointer_arithmetic,
                         .is_strict = spirv_val_overlooks_step(instruction->opcode)),
                      "Base has type `%s`, which has no ArrayStride", type_name(m, base));
    uint64_t element;
    return !is_block(stepped) || !judged_value(m, instruction->words[base_word + 1], &element) ||
           element == 0 ||
           report(m, AT(instruction, &rule_block_reinterpreted), "Element must be 0, because %s is a block",
                  id_name(m, stepped->id));
}

bool check_stepping_chain(Module *m, const Instruction *instruction) {
    return check_typed_chain(m, instruction, OpPtrAccessChain_Indexes) &&
           check_step(m, instruction, OpPtrAccessChain_Base,
                      operand_type(m, instruction, OpPtrAccessChain_Base)->element);
}

void note_untyped_access(Module *m, const Instruction *instruction, uint32_t pointer_id, const Type *type) {
    uint32_t storage_class = m->ids[pointer_id].type->storage_class;
    if (!m->is_vulkan || !(type->kind & (KIND_STRUCT | KIND_ARRAY))) return;
    if (type->holds & HOLDS_LAYOUT && forbids_explicit_layout(m, storage_class))
        report_forbidden_layout(m, instruction, "the accessed memory", type, storage_class);
    if (!needs_explicit_layout(m, storage_class)) return;
    const Variable *variable = root_variable(m, pointer_id);
    bool is_uniform_block = storage_class == SpvStorageClassUniform &&
                            !(variable && without_array(variable->type)->flags & QUALIFIER_BUFFER_BLOCK);
    bool is_overlooked = spirv_val_overlooks_layout_from(&m->ids[m->ids[pointer_id].root]);
    ARRAY_PUSH(m->arena, memory_state(m)->layout_uses,
               (LayoutUse){.type = type,
                           .storage_class = storage_class,
                           .is_uniform_block = is_uniform_block,
                           .is_overlooked = is_overlooked});
}

// The type of the whole variable that an untyped chain's base is, or what a typed base points to.
static const Type *known_base_type(Module *m, uint32_t id) {
    const Type *pointer = m->ids[id].type;
    if (pointer->kind == KIND_TYPED_POINTER) return pointer->element;
    AccessPath path = access_path(m, id);
    const Variable *variable = path.is_exact ? global_variable(m, path.root) : NULL;
    return variable ? variable->type : &no_type;
}

bool check_untyped_chain(Module *m, const Instruction *instruction) {
    const Type *type = declared_type(m, instruction->words[OpUntypedAccessChainKHR_BaseType]);
    if (type == &no_type || type->kind & KIND_POINTER)
        return fail_operand_type(m, instruction, OpUntypedAccessChainKHR_BaseType,
                                 "a type other than a pointer", NULL);
    bool steps = instruction->opcode == SpvOpUntypedPtrAccessChainKHR ||
                 instruction->opcode == SpvOpUntypedInBoundsPtrAccessChainKHR;
    if (!check_same_class(m, instruction, operand_type(m, instruction, OpUntypedAccessChainKHR_Base)) ||
        !walk_indexes(m, instruction, OpUntypedAccessChainKHR_Indexes + steps, type) ||
        (steps && !check_step(m, instruction, OpUntypedAccessChainKHR_Base, type)))
        return false;
    const Type *actual = known_base_type(m, instruction->words[OpUntypedAccessChainKHR_Base]);
    if (actual != type && actual != &no_type && (is_block_array(actual) || is_block_array(type)))
        return report(
            m, AT(instruction, &rule_block_reinterpreted),
            "Base Type is `%s` and Base holds `%s`, but an array of blocks cannot be read as another type",
            type_name(m, type), type_name(m, actual));
    note_untyped_access(m, instruction, instruction->words[OpUntypedAccessChainKHR_Base], type);
    return true;
}

bool check_raw_access_chain(Module *m, const Instruction *instruction) {
    const Type *result = instruction->type;
    uint32_t robustness = instruction->count > OpRawAccessChainNV_RawAccessChainOperands
                              ? instruction->words[OpRawAccessChainNV_RawAccessChainOperands]
                              : 0;
    uint32_t per_element = SpvRawAccessChainOperandsRobustnessPerElementNVMask;
    bool is_physical = result->storage_class == SpvStorageClassPhysicalStorageBuffer;
    const char *fault = NULL;
    uint64_t stride;
    if (!is_physical && result->storage_class != SpvStorageClassStorageBuffer &&
        result->storage_class != SpvStorageClassUniform)
        fault = "must point to StorageBuffer, PhysicalStorageBuffer or Uniform memory";
    else if (result->element->kind & (KIND_SIZED_ARRAY | KIND_MATRIX | KIND_STRUCT))
        fault = "cannot point to an array, a matrix or a struct";
    else if (operand_id(m, instruction, OpRawAccessChainNV_ByteStride)->opcode != SpvOpConstant)
        fault = "needs a Stride that is an OpConstant";
    else if (robustness && is_physical)
        fault = "cannot be robust in PhysicalStorageBuffer memory";
    else if (robustness & (robustness - 1))
        fault = "cannot be robust both per component and per element";
    else if (robustness & per_element &&
             judged_value(m, instruction->words[OpRawAccessChainNV_ByteStride], &stride) && stride == 0)
        fault = "cannot be robust per element with a stride of 0";
    return !fault || report(m, AT(instruction, &rule_raw_access_chain), "a raw access chain %s", fault);
}

bool check_array_length_query(Module *m, const Instruction *instruction) {
    bool is_untyped = instruction->opcode == SpvOpUntypedArrayLengthKHR;
    const Type *pointer = operand_type(m, instruction, OpArrayLength_Structure + is_untyped);
    const Type *type = is_untyped ? declared_type(m, instruction->words[OpUntypedArrayLengthKHR_Structure])
                                  : pointer->element;
    uint32_t member = instruction->words[OpArrayLength_ArrayMember + is_untyped];
    if (member >= type->count || member + 1 != type->count ||
        type->members[member].type->kind != KIND_RUNTIME_ARRAY)
        return report(m, AT(instruction, &rule_array_length_query, .vuid = NO_VUID),
                      "%s of struct %s is not a runtime array at its end", member_name(m, type, member),
                      id_name(m, type->id));
    if (m->is_vulkan && pointer->storage_class == SpvStorageClassUniform && type->flags & QUALIFIER_BLOCK)
        return report(m, AT(instruction, &rule_array_length_query),
                      "the array in uniform buffer %s cannot be measured", id_name(m, type->id));
    if (is_untyped)
        note_untyped_access(m, instruction, instruction->words[OpUntypedArrayLengthKHR_Pointer], type);
    return true;
}
