#include "shader_val/validate.h"

#include "shader_val/checks/pass/pass.h"
#include "shader_val/checks/portability/portability.h"
#include "shader_val/module/report.h"
#include "shader_val/reflect/builder.h"
#include "structure_rules.h"

const Reflection *validate_module(const void *code, size_t size, const ValidatorOptions *options,
                                  Findings *findings, Arena *keep) {
    Decoder decoder = {0};
    Module m = unread_module(options, findings, &decoder);
    bool is_read = run_passes(&m, code, size);
    const Reflection *reflection = is_read && keep ? build_reflection(&m, code, keep) : NULL;
    if (options->webgpu_portability && !m.unchecked && is_read && !findings->error_count)
        check_webgpu_portability(&m);
    drop_consequent_errors(findings);
    findings->is_cut_short = !is_read || (keep && !reflection);
    if (findings->is_cut_short && !findings->error_count && !m.unchecked)
        report(&m, AT(NULL, &rule_ignored_error_stops_checks),
               "the module is not checked in full: an ignored error leaves it unreadable");
    findings_sort(findings);
    return reflection;
}
