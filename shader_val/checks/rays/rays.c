// The stages and the data of ray tracing, ray queries and hit objects.
#include "ray_instructions_rules.h"
#include "rays_hooks.h"
#include "shader_val/analysis/entry_checks.h"
#include "shader_val/checks/memory/memory.h"
#include "shader_val/module/constants.h"
#include "structure_rules.h"

static bool restrict_ray_stages(Module *m, const Instruction *instruction, uint32_t stages) {
    const Rule *rule = m->is_in_strict_row ? &rule_ray_stage_by_specification : &rule_ray_stage;
    restrict_to_stages(m, instruction, (StageRule){rule, stages});
    return true;
}

bool check_tracing_stage(Module *m, const Instruction *instruction) {
    return restrict_ray_stages(m, instruction, STAGES_TRACING);
}

bool check_calling_stage(Module *m, const Instruction *instruction) {
    return restrict_ray_stages(m, instruction, STAGES_TRACING | STAGE_CALLABLE);
}

bool check_reporting_stage(Module *m, const Instruction *instruction) {
    return restrict_ray_stages(m, instruction, STAGE_INTERSECTION);
}

bool check_any_hit_stage(Module *m, const Instruction *instruction) {
    return restrict_ray_stages(m, instruction, STAGE_ANY_HIT);
}

// Hint and Bits are the last two operands of each instruction that reorders.
bool check_reordering(Module *m, const Instruction *instruction) {
    uint32_t most_words = 1 + opcode_tokens[opcode_index(instruction->opcode)].operand_count;
    if (instruction->count == most_words - 1)
        return report(m, AT(instruction, &rule_reorder_hint_without_bits), "%s has a Hint, but no Bits",
                      opcode_name(instruction->opcode));
    return restrict_ray_stages(m, instruction, STAGE_RAY_GENERATION);
}

bool check_ray_flags(Module *m, const Instruction *instruction, uint32_t word) {
    uint64_t flags;
    if (!judged_value(m, instruction->words[word], &flags) ||
        !(flags & SpvRayFlagsForceOpacityMicromap2StateEXTMask) ||
        m->has_capability[CAP_RayTracingOpacityMicromapEXT])
        return true;
    return report(m,
                  AT(instruction, &rule_capability_not_declared,
                     .is_strict = spirv_val_overlooks_ray_flags(instruction->opcode)),
                  "the ray flag %s needs OpCapability %s",
                  enumerant_name(OPERAND_RayFlags, SpvRayFlagsForceOpacityMicromap2StateEXTMask),
                  capability_name(CAP_RayTracingOpacityMicromapEXT));
}

bool check_query_object(Module *m, const Instruction *instruction) {
    return check_points_to_object(m, instruction, opcode_info(instruction->opcode)->first_operand);
}

static bool require_variable_in(Module *m, const Instruction *instruction, uint32_t word,
                                SpvStorageClass first, SpvStorageClass second) {
    const Id *id = operand_id(m, instruction, word);
    bool is_variable = id->opcode == SpvOpVariable;
    if (is_variable && (id->type->storage_class == first || id->type->storage_class == second)) return true;
    const char *found = is_variable
                            ? arena_printf(m->arena, "the %s variable %s",
                                           enumerant_name(OPERAND_StorageClass, id->type->storage_class),
                                           id_name(m, instruction->words[word]))
                            : arena_printf(m->arena, "an %s", opcode_name(id->opcode));
    return report(m, AT(instruction, &rule_ray_data_operand),
                  "%s of %s is %s, but must be a %s or %s variable", operand_name(m, instruction, word),
                  opcode_name(instruction->opcode), found, enumerant_name(OPERAND_StorageClass, first),
                  enumerant_name(OPERAND_StorageClass, second));
}

bool check_payload_operand(Module *m, const Instruction *instruction, uint32_t word) {
    return require_variable_in(m, instruction, word, SpvStorageClassRayPayloadKHR,
                               SpvStorageClassIncomingRayPayloadKHR);
}

bool check_callable_operand(Module *m, const Instruction *instruction, uint32_t word) {
    return require_variable_in(m, instruction, word, SpvStorageClassCallableDataKHR,
                               SpvStorageClassIncomingCallableDataKHR);
}

bool check_attribute_operand(Module *m, const Instruction *instruction, uint32_t word) {
    return require_variable_in(m, instruction, word, SpvStorageClassHitObjectAttributeEXT,
                               SpvStorageClassHitObjectAttributeNV);
}

bool check_structure_address(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *type = operand_type(m, instruction, word);
    return (type->kind == KIND_UINT && type->width == 64) ||
           (type->kind == KIND_UINT_VECTOR && type->width == 32 && type->count == 2) ||
           fail_operand_type(m, instruction, word,
                             "a 64-bit unsigned integer, or a vector of two 32-bit ones", NULL);
}

void check_ray_object_storage(Module *m) {
    ARRAY_EACH (const Variable, variable, m->variables)
        if (variable->type->innermost->kind & (KIND_RAY_QUERY | KIND_HIT_OBJECT) &&
            variable->storage_class != SpvStorageClassPrivate && !(m->ids[variable->id].flags & ID_POISON))
            report(m, AT_OFFSET(m->ids[variable->id].offset, &rule_ray_object_storage),
                   "%s is in %s memory, but `%s` needs Function or Private memory", id_name(m, variable->id),
                   enumerant_name(OPERAND_StorageClass, variable->storage_class),
                   type_name(m, variable->type));
}
