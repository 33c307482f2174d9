// Building composites, taking them apart, and copying or selecting whole values.
#include "shader_val/checks/types/types.h"
#include "shader_val/checks/values/capabilities.h"
#include "shader_val/module/constants.h"
#include "types_rules.h"
#include "values_hooks.h"

#include <inttypes.h>

enum {
    MOST_INDEXES = 255,
    UNDEFINED_COMPONENT = -1,
    KINDS_WITH_COUNT = KIND_VECTOR | KIND_MATRIX | KIND_SIZED_ARRAY | KIND_STRUCT,
};

static const char *part_noun(const Type *type) {
    if (type->kind & KIND_VECTOR) return "component";
    return type->kind == KIND_MATRIX ? "column" : type->kind == KIND_STRUCT ? "member" : "element";
}

static inline const Type *part_type(const Type *type, uint32_t index) {
    return type->kind == KIND_STRUCT ? type->members[index].type : type->element;
}

static bool has_specialized_length(const Type *type) {
    return type->count == 0 && (type->opcode == SpvOpTypeArray || type->opcode == SpvOpTypeVectorIdEXT);
}

// For an index that is not below the type's count. False if there is no such part to go on with.
static COLD bool check_unusual_index(Module *m, const Instruction *instruction, const Type *type,
                                     uint32_t index) {
    if (has_specialized_length(type)) {
        validate_again_when_specialized(m);
        return true;
    }
    if (type->kind & (KIND_RUNTIME_ARRAY | KIND_COOP_MATRIX) || type->opcode == SpvOpTypeNodePayloadArrayAMDX)
        return true;
    if (!(type->kind & KINDS_WITH_COUNT))
        return report(m, AT(instruction, &rule_composite_index),
                      "%s indexes into `%s`, which is not a composite", instruction_name(m, instruction),
                      type_name(m, type));
    bool is_overlooked = spirv_val_overlooks_component_index(type);
    report(m, AT(instruction, is_overlooked ? &rule_long_vector_index : &rule_composite_index),
           "index %u is out of bounds: `%s` has %u %s%s", index, type_name(m, type), type->count,
           part_noun(type), plural(type->count));
    return is_overlooked;
}

// The type that the indexes after the composite in that word lead to. NULL after a report.
static inline const Type *indexed_part(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *type = operand_type(m, instruction, word);
    uint32_t index_count = instruction->count - word - 1;
    if (UNLIKELY(index_count == 0 || index_count > MOST_INDEXES)) {
        report(m, AT(instruction, &rule_composite_index), "%s has %u indexes, but must have from 1 to %u",
               instruction_name(m, instruction), index_count, MOST_INDEXES);
        return NULL;
    }
    while (++word < instruction->count) {
        uint32_t index = instruction->words[word];
        if (UNLIKELY(!(type->kind & KINDS_WITH_COUNT) || index >= type->count) &&
            !check_unusual_index(m, instruction, type, index))
            return NULL;
        type = part_type(type, index);
    }
    return type;
}

bool check_extraction(Module *m, const Instruction *instruction) {
    const Type *part = indexed_part(m, instruction, OpCompositeExtract_Composite);
    return LIKELY(part == instruction->type) ||
           (part && fail_result_type(m, instruction, "the type of the part that it extracts", part));
}

bool check_insertion(Module *m, const Instruction *instruction) {
    const Type *part = indexed_part(m, instruction, OpCompositeInsert_Composite);
    return LIKELY(part == operand_type(m, instruction, OpCompositeInsert_Object)) ||
           (part && fail_operand_type(m, instruction, OpCompositeInsert_Object,
                                      "a value with the type of the part that it replaces", part));
}

// For a number of parts that is not the count of the result type.
static COLD bool check_unusual_part_count(Module *m, const Instruction *instruction, uint64_t given) {
    const Type *type = instruction->type;
    if (has_specialized_length(type)) {
        validate_again_when_specialized(m);
        return true;
    }
    poison_result(m, instruction);
    return report(m, AT(instruction, &rule_constituent_count),
                  "%s gives %" PRIu64 " %s%s to `%s`, which has %u", instruction_name(m, instruction), given,
                  part_noun(type), plural(given), type_name(m, type), type->count);
}

bool check_shuffle(Module *m, const Instruction *instruction) {
    if (UNLIKELY(instruction->count - OpVectorShuffle_Components != instruction->type->count) &&
        !check_unusual_part_count(m, instruction, instruction->count - OpVectorShuffle_Components))
        return false;
    uint64_t first = operand_type(m, instruction, OpVectorShuffle_Vector1)->count,
             second = operand_type(m, instruction, OpVectorShuffle_Vector2)->count;
    for (uint32_t word = OpVectorShuffle_Components; word < instruction->count; word++) {
        uint32_t component = instruction->words[word];
        if (UNLIKELY(component >= first + second) && component != (uint32_t)UNDEFINED_COMPONENT && first &&
            second)
            return report(m, AT(instruction, &rule_composite_index),
                          "component %u is out of bounds: the two vectors have %" PRIu64 " together",
                          component, first + second);
    }
    return true;
}

static COLD bool fail_constituent(Module *m, const Instruction *instruction, uint32_t word,
                                  const Type *wanted) {
    const Type *type = instruction->type;
    const char *part = type->kind == KIND_STRUCT
                           ? member_name(m, type, word - OpCompositeConstruct_Constituents)
                           : arena_printf(m->arena, "the result's %ss", part_noun(type));
    const char *text = arena_printf(m->arena, "a value with the type of %s", part);
    if (spirv_val_overlooks_array(type)) return note_strict_operand_type(m, instruction, word, text, wanted);
    return fail_operand_type(m, instruction, word, text, wanted);
}

static bool check_vector_construction(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type;
    uint64_t given = 0;
    bool is_known = true;
    for (uint32_t word = OpCompositeConstruct_Constituents; word < instruction->count; word++) {
        const Type *part = operand_type(m, instruction, word);
        if (UNLIKELY(part->scalar != type->scalar || !(part->kind & KIND_SCALARS)))
            return fail_operand_type(m, instruction, word,
                                     "a scalar or vector with the component type of the result", type);
        given += part->count;
        is_known &= part->count != 0;
    }
    if (UNLIKELY(instruction->count < OpCompositeConstruct_Constituents + 2) &&
        type->opcode == SpvOpTypeVector && !m->has_capability[CAP_LongVectorEXT])
        return report(m, AT(instruction, &rule_constituent_count),
                      "a vector is constructed from at least two constituents");
    return LIKELY(given == type->count) || !is_known || check_unusual_part_count(m, instruction, given);
}

static bool check_composite_result(Module *m, const Instruction *instruction) {
    return instruction->type->kind & (KINDS_WITH_COUNT | KIND_COOP_MATRIX) ||
           fail_result_type(m, instruction, "a vector, a matrix, a struct or an array with a length", NULL);
}

bool check_construction(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type;
    if (LIKELY(type->kind & KIND_VECTOR)) return check_vector_construction(m, instruction);
    if (!check_composite_result(m, instruction)) return false;
    uint32_t given = instruction->count - OpCompositeConstruct_Constituents;
    if (type->kind & KIND_COOP_MATRIX) {
        if (given != 1)
            return report(m, AT(instruction, &rule_constituent_count),
                          "a cooperative matrix is constructed from one scalar, not from %u", given);
    } else if (given != type->count && !check_unusual_part_count(m, instruction, given)) {
        return false;
    }
    for (uint32_t word = OpCompositeConstruct_Constituents; word < instruction->count; word++)
        if (UNLIKELY(operand_type(m, instruction, word) !=
                     part_type(type, word - OpCompositeConstruct_Constituents)))
            return fail_constituent(m, instruction, word,
                                    part_type(type, word - OpCompositeConstruct_Constituents));
    return true;
}

bool check_replication(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type,
               *value = operand_type(m, instruction, OpCompositeConstructReplicateEXT_Value);
    if (type->kind != KIND_TENSOR && !check_composite_result(m, instruction)) return false;
    uint32_t distinct_parts = type->kind == KIND_STRUCT ? type->count : 1;
    for (uint32_t i = 0; i < distinct_parts; i++)
        if (part_type(type, i) != value)
            return fail_operand_type(m, instruction, OpCompositeConstructReplicateEXT_Value,
                                     "a value with the type of every part of the result", part_type(type, i));
    return true;
}

bool check_copy(Module *m, const Instruction *instruction) {
    return instruction->type->kind != KIND_VOID ||
           fail_result_type(m, instruction, "the type of a value", NULL);
}

bool check_logical_copy(Module *m, const Instruction *instruction) {
    const Type *from = operand_type(m, instruction, OpCopyLogical_Operand), *to = instruction->type;
    if (from == to)
        return report(m, AT(instruction, &rule_copy_logical),
                      "OpCopyLogical copies `%s` to the same type, as OpCopyObject does", type_name(m, from));
    return types_match(m, from, to, MATCH_LOGICALLY) ||
           report(m, AT(instruction, &rule_copy_logical), "`%s` and `%s` do not match logically",
                  type_name(m, from), type_name(m, to));
}

static bool check_selected_type(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type;
    if (type->kind & (KIND_IMAGE | KIND_SAMPLER | KIND_SAMPLED_IMAGE))
        return require_capability_for(m, instruction, type, CAP_BindlessTextureNV);
    if (m->version >= SPIRV_VERSION(1, 4))
        return type->kind & (KIND_POINTER | KINDS_WITH_COUNT) ||
               fail_result_type(m, instruction, "a scalar, a pointer or a composite of known size", NULL);
    return type->kind & KIND_POINTER ||
           fail_result_type(m, instruction, "a scalar, a vector or a pointer before SPIR-V 1.4", NULL);
}

bool check_select(Module *m, const Instruction *instruction) {
    const Type *type = instruction->type, *condition = operand_type(m, instruction, OpSelect_Condition);
    if (UNLIKELY(!(type->kind & KIND_SCALARS)))
        return check_selected_type(m, instruction) &&
               (condition->kind == KIND_BOOL ||
                fail_operand_type(m, instruction, OpSelect_Condition, "a Boolean scalar", NULL));
    if (have_equal_count(m, instruction, condition, type) ||
        (condition->kind == KIND_BOOL && m->version >= SPIRV_VERSION(1, 4)))
        return true;
    return fail_operand_type(m, instruction, OpSelect_Condition,
                             "a Boolean with as many components as the result", type);
}
