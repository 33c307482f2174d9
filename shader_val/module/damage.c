#include "shader_val/module/damage.h"

#include "structure_rules.h"

static bool is_requirement(const Rule *rule) {
    return rule == &rule_capability_not_declared || rule == &rule_extension_not_declared ||
           rule == &rule_not_in_version || rule == &rule_spirv_version || rule == &rule_literal_number;
}

bool is_arithmetic_on_numbers(const Module *m, const Instruction *instruction) {
    uint32_t opcode = instruction->opcode;
    bool is_arithmetic = (opcode >= SpvOpConvertFToU && opcode <= SpvOpQuantizeToF16) ||
                         (opcode >= SpvOpSNegate && opcode <= SpvOpFwidthCoarse);
    if (!m->block || !is_arithmetic || opcode == SpvOpSelect) return false;
    if (!(instruction->type->kind & KIND_SCALARS)) return false;
    EACH (const uint32_t, id, instruction->words + OpFAdd_Operand1, instruction->count - OpFAdd_Operand1)
        if (!(m->ids[*id].type->kind & KIND_SCALARS)) return false;
    return true;
}

bool is_damaging(const Module *m, const ModuleFault *fault) {
    if (fault->is_damaging || fault->is_harmless) return fault->is_damaging;
    // What is checked once all is decoded, and what Vulkan forbids, is well-formed SPIR-V.
    if (m->is_decoded || is_requirement(fault->rule)) return false;
    return !m->is_vulkan || !rule_vuid_numbered(fault->rule, fault->vuid);
}

void note_poison_as_damage(Module *m) {
    for (uint32_t id = 1; m->has_error && !m->is_damaged && id < m->bound; id++)
        m->is_damaged = m->ids[id].flags & ID_POISON;
}

void report_skipped_passes(Module *m) {
    if (!m->is_damaged || m->unchecked || m->findings->error_count) return;
    report(m, AT(NULL, &rule_ignored_error_stops_checks, .help = "fix that error, or ignore this notice too"),
           "the module is not fully checked: an error that is ignored leaves its code unfit for the later "
           "checks");
}
