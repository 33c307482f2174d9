#include "shader_val/validate.h"

#include "shader_val/checks/pass/pass.h"
#include "shader_val/checks/portability/portability.h"
#include "shader_val/module/damage.h"
#include "shader_val/reflect/builder.h"

const Reflection *validate_module(const void *code, size_t size, const ValidatorOptions *options,
                                  Findings *findings, Arena *keep) {
    Decoder decoder = {0};
    Module m = unread_module(options, findings, &decoder);
    bool is_read = run_passes(&m, code, size);
    const Reflection *reflection = is_read && keep ? build_reflection(&m, code, keep) : NULL;
    if (options->webgpu_portability && !m.unchecked && is_read && !m.is_damaged) check_webgpu_portability(&m);
    drop_consequent_errors(findings);
    m.is_damaged |= m.has_error && (!is_read || (keep && !reflection));
    findings->is_cut_short = m.is_damaged || !is_read || (keep && !reflection);
    report_skipped_passes(&m);
    findings_sort(findings);
    return reflection;
}
