// The validator's checks that waited for specialization values.
#include "shader_val/module/fold.h"
#include "shader_val/reflect/spec_check.h"
#include "shader_val/specialize/specialize.h"

#include <inttypes.h>

static int64_t value_of(const Specialization *specialization, uint32_t index) {
    const SpecConstant *constant = &specialization->reflection->constants[index];
    uint64_t bits = specialization->values[index];
    return constant->is_signed ? sign_extend(bits, constant->width) : (int64_t)bits;
}

static const char *label_of(Arena *arena, const SpecConstant *constant) {
    if (constant->name) return arena_printf(arena, " (`%s`)", constant->name);
    return constant->spec_id == ABSENT ? "" : arena_printf(arena, " (constant_id %u)", constant->spec_id);
}

void check_specialized_module(const Specialization *specialization, Findings *findings) {
    const Reflection *reflection = specialization->reflection;
    Arena *arena = findings->arena;
    EACH (const SpecCheck, check, reflection->spec_checks, reflection->spec_check_count) {
        if (!specialization->is_known[check->constant] ||
            (check->equal_to && !specialization->is_known[check->equal_to]))
            continue;
        int64_t value = value_of(specialization, check->constant);
        const char *fault = NULL;
        if (!check->equal_to)
            fault = constant_fault(arena, &check->rule, (uint64_t)value);
        else if (value != value_of(specialization, check->equal_to))
            fault = arena_printf(arena, "differ: %" PRId64 " and %" PRId64, value,
                                 value_of(specialization, check->equal_to));
        if (!fault) continue;
        Finding draft = {.rule = check->rule.rule,
                         .vuid = rule_vuid_numbered(check->rule.rule, check->rule.vuid_number),
                         .word_offset = check->origin.word_offset,
                         .source = source_of_origin(check->origin)};
        findings_add(findings, &draft, "%s%s %s", check->rule.what,
                     check->equal_to ? "" : label_of(arena, &reflection->constants[check->constant]), fault);
    }
}
