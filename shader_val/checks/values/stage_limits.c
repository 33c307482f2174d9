// Instructions that only some stages have.
#include "shader_val/analysis/call_graph.h"
#include "shader_val/analysis/entry_checks.h"
#include "values_hooks.h"
#include "values_rules.h"

enum { STAGES_WITH_DERIVATIVE_GROUPS = STAGE_COMPUTE | STAGE_MESH_EXT | STAGE_TASK_EXT };

static bool check_derivative_group(Module *m, const Entry *entry, const Instruction *instruction) {
    if (entry_mode(m, entry, SpvExecutionModeDerivativeGroupQuadsKHR) ||
        entry_mode(m, entry, SpvExecutionModeDerivativeGroupLinearKHR))
        return true;
    report(m,
           AT(instruction, &rule_derivative_group,
              .help = "declare the execution mode DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR"),
           "%s takes derivatives, but %s entry point %s has no derivative groups",
           instruction_name(m, instruction), spell_stage_set(m->arena, entry->stage), entry_name(m, entry));
    return false;
}

// The result of a derivative or an interpolation, or the offset of one.
bool check_fragment_float(Module *m, const Instruction *instruction, uint32_t word) {
    const Type *type = word == RESULT_TYPE_WORD ? instruction->type : operand_type(m, instruction, word);
    if (LIKELY(type->width == 32) || (type->width == 16 && m->has_extension[EXT_AMD_gpu_shader_half_float]))
        return true;
    const char *wanted = "of 32-bit floats, or of 16-bit ones with SPV_AMD_gpu_shader_half_float";
    return word == RESULT_TYPE_WORD ? fail_result_type(m, instruction, wanted, NULL)
                                    : fail_operand_type(m, instruction, word, wanted, NULL);
}

bool check_derivative_stage(Module *m, const Instruction *instruction) {
    if (LIKELY(!may_run_in(m, ~(uint32_t)STAGE_FRAGMENT))) return true;
    restrict_to_stages(m, instruction,
                       (StageRule){&rule_derivative_stage, STAGE_FRAGMENT | STAGES_WITH_DERIVATIVE_GROUPS});
    require_of_entry_points(m, instruction, STAGES_WITH_DERIVATIVE_GROUPS, check_derivative_group);
    return true;
}

bool check_geometry_stage(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction, (StageRule){&rule_instruction_stage, STAGE_GEOMETRY});
    return true;
}

bool check_fragment_stage(Module *m, const Instruction *instruction) {
    restrict_to_stages(m, instruction, (StageRule){&rule_instruction_stage, STAGE_FRAGMENT});
    return true;
}

static bool check_interlock_mode(Module *m, const Entry *entry, const Instruction *instruction) {
    for (SpvExecutionMode mode = SpvExecutionModePixelInterlockOrderedEXT;
         mode <= SpvExecutionModeShadingRateInterlockUnorderedEXT; mode++)
        if (entry_mode(m, entry, mode)) return true;
    return report(m, AT(instruction, &rule_interlock_mode),
                  "%s needs an execution mode such as PixelInterlockOrderedEXT, and entry point %s has none",
                  instruction_name(m, instruction), entry_name(m, entry));
}

bool check_interlock(Module *m, const Instruction *instruction) {
    require_of_entry_points(m, instruction, STAGE_FRAGMENT, check_interlock_mode);
    return true;
}
