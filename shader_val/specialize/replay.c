// The validator's checks that waited for specialization values.
#include "shader_val/checks/pass/pass.h"
#include "shader_val/module/fold.h"
#include "shader_val/reflect/spec_check.h"
#include "shader_val/specialize/specialize.h"

#include <inttypes.h>

static int64_t value_of(const Specialization *specialization, uint32_t index) {
    const SpecConstant *constant = &specialization->reflection->constants[index];
    uint64_t bits = specialization->values[index];
    return constant->is_signed ? sign_extend(bits, constant->width) : (int64_t)bits;
}

static void replay_checks(const Specialization *specialization, Findings *findings) {
    const Reflection *reflection = specialization->reflection;
    Arena *arena = findings->arena;
    WordMap has_error_at = {0}; // by offset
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
        // A check stops at its instruction's first error.
        uint32_t *has_error = word_map_at(arena, &has_error_at, check->origin.word_offset);
        if (*has_error) continue;
        *has_error = check->rule.rule->kind == RULE_ERROR && !check->is_strict;
        Finding draft = {.rule = check->rule.rule,
                         .vuid = rule_vuid_numbered(check->rule.rule, check->rule.vuid_number),
                         .is_strict = check->is_strict,
                         .word_offset = check->origin.word_offset,
                         .source = source_of_origin(check->origin)};
        const SpecConstant *constant = &reflection->constants[check->constant];
        findings_add(findings, &draft, "%s%s %s", check->rule.what,
                     check->equal_to ? "" : spec_constant_label(arena, constant->name, constant->spec_id),
                     fault);
    }
}

// `values` may be NULL.
static Findings validate_again(const KeptCode *kept, const SpecializedValues *values, const Findings *like) {
    Findings findings = {.arena = like->arena, .policy = like->policy, .general_vuid = like->general_vuid};
    Decoder decoder = {0};
    Module m = unread_module(&kept->options, &findings, &decoder);
    m.specialized = values;
    run_passes(&m, kept->code, kept->size);
    findings_sort(&findings);
    return findings;
}

// Code that specialization makes dead is still there, so warnings about legal code would often be false.
static bool is_advice(const void *context, const Finding *finding) {
    (void)context;
    return finding->rule->kind != RULE_ERROR && finding->rule->kind != RULE_STRICT;
}

static uint64_t key_of(const Finding *finding) {
    return pair_key(finding->word_offset, (uint32_t)(uintptr_t)finding->rule ^ finding->is_strict);
}

static void check_kept_code(const Specialization *specialization, Findings *findings) {
    const KeptCode *kept = specialization->reflection->kept_code;
    Arena *arena = findings->arena;
    uint64_t *values = ARENA_RAW(arena, uint64_t, kept->site_count);
    SpecializedValues specialized = {.values = values};
    for (uint32_t i = 0; i < kept->site_count; i++) {
        if (!specialization->is_known[kept->sites[i].constant]) continue;
        values[i] = (uint64_t)value_of(specialization, kept->sites[i].constant);
        *word_map_at(arena, &specialized.positions, kept->sites[i].offset) = i + 1;
    }
    Findings with_values = validate_again(kept, &specialized, findings);
    findings_remove_if(&with_values, 0, is_advice, NULL);
    if (!with_values.list.count) return;
    Findings reported = validate_again(kept, NULL, findings);
    WordMap is_reported = {0};
    ARRAY_EACH (const Finding *const, finding, reported.list)
        *word_map_at(arena, &is_reported, key_of(*finding)) = true;
    ARRAY_EACH (const Finding *const, finding, with_values.list)
        if (!word_map_get(&is_reported, key_of(*finding))) findings_append(findings, *finding);
    findings_count_dropped(findings, with_values.dropped_count);
}

void check_specialized_module(const Specialization *specialization, Findings *findings) {
    if (specialization->reflection->kept_code)
        check_kept_code(specialization, findings);
    else
        replay_checks(specialization, findings);
}
