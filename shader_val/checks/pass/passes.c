// The order of the validator's passes.
#include "shader_val/analysis/call_graph.h"
#include "shader_val/analysis/entry_checks.h"
#include "shader_val/checks/dispatch.h"
#include "shader_val/checks/pass/pass.h"
#include "shader_val/module/damage.h"
#include "shader_val/module/ids.h"
#include "structure_rules.h"

Module unread_module(const ValidatorOptions *options, Findings *findings, Decoder *decoder) {
    return (Module){.is_vulkan = options->vulkan != NOT_VULKAN,
                    .options = options,
                    .arena = findings->arena,
                    .findings = findings,
                    .addressing_model = ABSENT,
                    .memory_model = ABSENT,
                    .decoder = decoder};
}

static bool admit_kernel(Module *m) {
    if (m->is_vulkan)
        return report(m, AT(NULL, &rule_kernel_in_vulkan),
                      "the module is an OpenCL kernel, which Vulkan cannot run");
    report(m, AT(NULL, &rule_opencl_kernel),
           "OpenCL kernels are out of scope: only the rules for shaders are checked");
    return true;
}

bool run_passes(Module *m, const void *code, size_t size) {
    if (!read_header(m, code, size)) return false;
    prepare_ids(m);
    reserve_arrays(m);
    read_capabilities_and_extensions(m);
    if (m->has_capability[CAP_Kernel] && !admit_kernel(m)) return false;
    ARRAY_PUSH(m->arena, m->decorations, (Decoration){0});
    ARRAY_PUSH(m->arena, m->functions, (Function){.type = &no_type});
    ARRAY_PUSH(m->arena, m->blocks, (Block){0});
    ARRAY_PUSH(m->arena, m->edges, 0); // so that a block with no edges has something to point into
    if (!decode_module(m)) return false;
    check_deferred_instructions(m);
    note_poison_as_damage(m);
    if (m->decoder->must_stop || !link_entry_points(m)) return false;
    m->is_decoded = true;
    run_entry_checks(m);
    run_final_hooks(m);
    return true;
}
