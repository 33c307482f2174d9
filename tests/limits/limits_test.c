// The largest and deepest legal modules, and those past a limit, from validation to linking on a small stack.
#include "interface_match/device/checks.h"
#include "interface_match/layout/layout.h"
#include "interface_match/program/check.h"
#include "tests/limits/shapes.h"
#include "tests/support/expect.h"

#include <pthread.h>

enum { STACK_SIZE = 128 << 10, MEMORY_CAP = 1 << 30, BINDING_COUNT = 65532 };

typedef struct Case {
    const char *name;
    Shape *shape;
    uint32_t size;
    const char *errors; // of the module; NULL if it is legal
} Case;

#define LEGAL(shape, size)                                                                                   \
    { #shape, shape, size }
#define PAST(shape, size, errors)                                                                            \
    { #shape "_of_" #size, shape, size, errors }

static const Case cases[] = {
    LEGAL(nested_selections, 1023),
    LEGAL(nested_loops, 1023),
    LEGAL(selections_in_a_row, 100000),
    LEGAL(wide_switch, 16383),
    LEGAL(many_breaks, 32766),
    LEGAL(long_function, 1000000),
    LEGAL(local_variables, 524287),
    LEGAL(copied_pointers, 100000),
    LEGAL(call_chain, 100000),
    LEGAL(doubling_calls, 1000),
    LEGAL(nested_structs, 255),
    LEGAL(nested_arrays, 100000),
    LEGAL(doubling_structs, 255),
    LEGAL(wide_struct, 16383),
    LEGAL(accesses_of_a_wide_block, 100000),
    LEGAL(constant_chain, 100000),
    LEGAL(many_ids, 4194303),
    LEGAL(many_bindings, BINDING_COUNT),
    LEGAL(entry_points_over_one_graph, 1000),
    LEGAL(entry_points_of_one_function, 1000),
    LEGAL(entry_points_with_a_constant_each, 50000),
    LEGAL(entry_points_with_a_wide_output, 100),
    PAST(nested_selections, 1024, "nesting-too-deep"),
    PAST(nested_selections, 100000, "nesting-too-deep"),
    PAST(nested_loops, 100000, "nesting-too-deep"),
    PAST(nested_structs, 100000, "universal-limit"),
    PAST(many_ids, 4194304, "id-bound"),
    PAST(long_function, 3400000, "module-too-large"),
    PAST(entry_points_over_one_graph, 50000, "module-too-large"),
    PAST(entry_points_of_one_function, 50000, "module-too-large"),
    PAST(entry_points_with_a_wide_output, 200000, "module-too-large"),
    PAST(multiplying_groups, 100000, "module-too-large"),
    PAST(chained_groups, 100, "decoration-group module-too-large"),
    PAST(much_decorated_id, 200000, "decoration-repeated"),
    PAST(many_faults, 1000000, "operand-type"),
    PAST(many_faults_with_long_names, 2000, "operand-type"),
};

typedef struct Run {
    Code code;
    const PipelineLayout *layout;
    Arena scratch, keep;
    Findings module, pipeline;
    bool is_finished;
    uint32_t resolved_count;
} Run;

static const PipelineLayout *buffers_layout(void) {
    LayoutBinding *bindings = ARENA_RAW(test_arena(), LayoutBinding, BINDING_COUNT);
    for (uint32_t i = 0; i < BINDING_COUNT; i++)
        bindings[i] = (LayoutBinding){i, VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, 1, VK_SHADER_STAGE_ALL};
    const SetLayout *set = ARENA_COPY(test_arena(), (&(SetLayout){0, BINDING_COUNT, bindings}), 1);
    PipelineLayout layout = {.set_count = 1, .sets = ARENA_COPY(test_arena(), &set, 1)};
    return ARENA_COPY(test_arena(), &layout, 1);
}

static void check_and_link(void *context) {
    Run *run = context;
    Device device = device_unlimited();
    ValidatorOptions options = device_validator_options(&device);
    const Reflection *reflection =
        validate_module(run->code.words, run->code.size, &options, &run->module, &run->keep);
    if (!reflection) return;
    Match match = {&run->scratch, &run->pipeline, &device, PROGRAM_GRAPHICS};
    check_module_against_device(&match, reflection);
    const uint32_t one = 1;
    const VkSpecializationInfo values = {1, &(VkSpecializationMapEntry){0, 0, sizeof one}, sizeof one, &one};
    StageInfo stages[2];
    const EntryPoint *entry = reflection->entry_points + reflection->entry_point_count - COUNT_OF(stages);
    for (StageInfo *stage = stages; stage < stages + COUNT_OF(stages); stage++, entry++)
        *stage = (StageInfo){.stage = {.kind = stage_of_model(entry->model),
                                       .reflection = reflection,
                                       .entry_name = entry->name,
                                       .specialization_info = &values}};
    ProgramInfo info = {
        .stage_count = COUNT_OF(stages), .stages = stages, .has_layout = true, .layout = run->layout};
    const Program *program = check_program(&match, &info, NULL);
    EACH (const Stage, stage, program->stages, program->stage_count)
        run->resolved_count += stage->entry != NULL;
}

static void *try_run(void *context) {
    Run *run = context;
    run->is_finished = arena_try(&run->scratch, check_and_link, run);
    return NULL;
}

static void run_on_small_stack(Run *run) {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    CHECK_EQUAL(pthread_attr_setstacksize(&attributes, STACK_SIZE), 0);
    if (CHECK_EQUAL(pthread_create(&thread, &attributes, try_run, run), 0)) pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static const Findings *errors_of(const Findings *findings) {
    Findings *errors = test_findings();
    ARRAY_EACH (const Finding *const, finding, findings->list)
        if ((*finding)->severity == SEVERITY_ERROR) ARRAY_PUSH(test_arena(), errors->list, *finding);
    return errors;
}

static void run_case(const void *data) {
    const Case *test = data;
    Writer writer = start_module();
    test->shape(&writer, test->size);
    Run run = {finish_module(&writer), buffers_layout(), .keep.parent = &run.scratch};
    run.module = run.pipeline = (Findings){.arena = &run.scratch, .policy.enabled = "all"};
    run_on_small_stack(&run);
    CHECK(run.is_finished);
    CHECK(run.code.size + run.scratch.reserved + run.keep.reserved < MEMORY_CAP);
    EXPECT_FINDINGS(errors_of(&run.module), test->errors ? test->errors : "");
    CHECK(run.module.error_count <= FINDINGS_LIMIT);
    if (!test->errors) {
        CHECK_EQUAL(run.resolved_count, 2);
        EXPECT_FINDINGS(errors_of(&run.pipeline), "");
    }
    arena_free(&run.keep);
    arena_free(&run.scratch);
}

TEST_REGISTRATION {
    EACH (const Case, test, cases, COUNT_OF(cases))
        test_register(test->errors ? "past_a_limit" : "largest_legal", test->name, __FILE__, __LINE__,
                      run_case, test);
}
