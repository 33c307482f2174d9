// Built-ins whose value can change while a ray tracing shader runs, as invocations are regrouped.
#include "builtins_rules.h"
#include "shader_val/checks/interface/builtin_table.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/pointer_tracing.h"

static bool is_volatile_in(const Variable *variable, uint32_t stages) {
    switch (variable->qualifiers.builtin) {
    case SpvBuiltInSMIDNV:
    case SpvBuiltInWarpIDNV:
    case SpvBuiltInSubgroupSize:
    case SpvBuiltInSubgroupLocalInvocationId:
    case SpvBuiltInSubgroupEqMask:
    case SpvBuiltInSubgroupGeMask:
    case SpvBuiltInSubgroupGtMask:
    case SpvBuiltInSubgroupLeMask:
    case SpvBuiltInSubgroupLtMask: return stages & STAGES_RAY & ~STAGE_ANY_HIT;
    case SpvBuiltInRayTmaxKHR: return stages & STAGE_INTERSECTION;
    default: return false;
    }
}

static void check_loads(Module *m, const Function *function) {
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
        if (opcode_of(words) != SpvOpLoad || !(m->ids[words[OpLoad_Pointer]].type->kind & KIND_POINTER))
            continue;
        const Variable *variable = root_variable(m, words[OpLoad_Pointer]);
        if (variable && is_volatile_in(variable, function->stages) &&
            (word_count_of(words) <= OpLoad_MemoryAccess ||
             !(words[OpLoad_MemoryAccess] & SpvMemoryAccessVolatileMask)))
            report(m,
                   AT_OFFSET((uint32_t)(words - m->words), &rule_builtin_not_volatile, .vuid = 4679,
                             .once = true),
                   "built-in %s can change while the shader runs, so this load must be Volatile",
                   builtin_name(variable->qualifiers.builtin));
    }
}

void check_volatile_builtins(Module *m) {
    if (m->is_damaged) return;
    ARRAY_EACH (const Function, function, m->functions) {
        for (uint32_t i = 0; i < function->use_count; i++) {
            const Variable *variable =
                &m->variables.items[m->global_uses.items[function->first_use + i].index];
            if (!is_volatile_in(variable, function->stages)) continue;
            if (m->has_capability[CAP_VulkanMemoryModel]) {
                check_loads(m, function);
                break;
            }
            if (!find_decoration(m, variable->id, SpvDecorationVolatile))
                report(m,
                       AT_OFFSET(declaration_offset(m, variable), &rule_builtin_not_volatile, .vuid = 4678,
                                 .once = true),
                       "built-in %s can change while the shader runs, so %s must be decorated Volatile",
                       builtin_name(variable->qualifiers.builtin), id_name(m, variable->id));
        }
    }
}
