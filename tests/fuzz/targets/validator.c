// The validator and its reflection, under any options.
#include "tests/fuzz/targets/targets.h"

static ValidatorOptions choose_options(Choices *choices) {
    ValidatorOptions options = validator_options(VULKAN_1_4 - choose_below(choices, VULKAN_1_4 + 1));
    bool *const flags[] = {&options.webgpu_portability,
                           &options.relax_block_layout,
                           &options.uniform_buffer_standard_layout,
                           &options.scalar_block_layout,
                           &options.workgroup_scalar_block_layout,
                           &options.skip_block_layout,
                           &options.relax_struct_store,
                           &options.relax_logical_pointer,
                           &options.before_hlsl_legalization,
                           &options.allow_local_size_id,
                           &options.allow_offset_texture_operand,
                           &options.allow_any_bitwise_width};
    EACH (bool *const, flag, flags, COUNT_OF(flags)) **flag ^= choose_flag(choices);
    options.purpose = choose_flag(choices) ? MODULE_FOR_PIPELINES : MODULE_ALONE;
    uint32_t limits[sizeof options.limits / sizeof(uint32_t)];
    memcpy(limits, &options.limits, sizeof limits);
    EACH (uint32_t, limit, limits, COUNT_OF(limits)) *limit = choose_number(choices, *limit);
    memcpy(&options.limits, limits, sizeof limits);
    return options;
}

const Reflection *reflect_payload(Arena *arena, Choices *choices, Input code,
                                  const ValidatorOptions *options) {
    Arena scratch = {0};
    Findings findings = eager_findings(&scratch, choices);
    const void *copy = arena_copy(&scratch, code.bytes, code.size);
    const Reflection *reflection = validate_module(copy, code.size, options, &findings, arena);
    inspect_findings(&findings);
    uint32_t last = 0;
    ARRAY_EACH (const Finding *const, finding, findings.list) {
        uint32_t offset = (*finding)->word_offset;
        PROMISE(offset >= last && (offset == ABSENT || offset < code.size / sizeof(uint32_t)));
        last = offset;
    }
    PROMISE(reflection || findings.list.count);
    if (findings.error_count) {
        Findings ignoring = {.arena = &scratch, .policy = {.enabled = "all", .ignores = ignores_errors}};
        const Reflection *despite_errors = validate_module(copy, code.size, options, &ignoring, arena);
        inspect_findings(&ignoring);
        PROMISE(despite_errors || ignoring.list.count);
        if (despite_errors) reflection = despite_errors;
    }
    arena_free(&scratch);
    return reflection;
}

void fuzz_validator(Arena *arena, Choices *choices, Input payload) {
    ValidatorOptions options = choose_options(choices);
    reflect_payload(arena, choices, payload, &options);
}
