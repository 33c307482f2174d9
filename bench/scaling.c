// The time and memory of ten times the input.
#include "bench/shapes.h"
#include "bench/validation.h"
#include "bench/workloads.h"

enum { GROWTH = 10, ALLOWED_GROWTH = 12 };

typedef struct Sample {
    uint32_t count;
    Code code;
    Best time;
    size_t bytes;
} Sample;

typedef struct Subject {
    const char *kind, *unit;
    uint32_t count;
    Shape *shape; // NULL if the generated shaders are used
    // Sets the sample's bytes, and returns the CPU seconds.
    double (*run)(const Bench *bench, Context *vk, Sample *sample);
} Subject;

// The library keeps a call's scratch memory for the next, unless it is large. That would favour the smaller
// sample, so each starts after a call that needs much: a misaligned module is copied.
static void drop_spare_scratch(const Bench *bench, Code code) {
    enum { HEADER_BYTES = 20 };
    static _Alignas(uint32_t) char bytes[1 + (5 << 20)];
    memcpy(bytes + 1, code.words, HEADER_BYTES);
    tenon_result_destroy(tenon_validate(bytes + 1, sizeof bytes - 1, bench->options));
}

static double run_validator(const Bench *bench, Context *vk, Sample *sample) {
    (void)vk;
    drop_spare_scratch(bench, sample->code);
    cool_heap();
    size_t touched = touched_bytes();
    double start = cpu_seconds();
    TenonResult *result = tenon_reflect(sample->code.words, sample->code.size, bench->options);
    double seconds = cpu_seconds() - start;
    sample->bytes = touched_bytes() - touched;
    require_accepted(result);
    return seconds;
}

// Creates the module, a layout with that many further bindings, and a pipeline for that many entry points.
static double run_compute(Context *vk, Sample *sample, uint32_t binding_count, uint32_t entry_count) {
    VkDescriptorSetLayoutBinding *bindings =
        ARENA_NEW(&vk->arena, VkDescriptorSetLayoutBinding, binding_count + 1);
    for (uint32_t i = 0; i <= binding_count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding)BINDING(i, STORAGE_BUFFER, 1, COMPUTE_BIT);
    const char **names = ARENA_NEW(&vk->arena, const char *, entry_count);
    for (uint32_t i = 0; i < entry_count; i++) names[i] = i ? arena_printf(&vk->arena, "entry%u", i) : "main";
    double start = cpu_seconds();
    VkComputePipelineCreateInfo info = compute_info(
        stage_info(VK_SHADER_STAGE_COMPUTE_BIT, create_module(vk, sample->code.words, sample->code.size)),
        SETS_LAYOUT(vk, make_set_layout(vk, 0, binding_count + 1, bindings)));
    EACH (const char *, name, names, entry_count) {
        info.stage.pName = *name;
        create_compute(vk, info);
    }
    return cpu_seconds() - start;
}

static double run_bindings(const Bench *bench, Context *vk, Sample *sample) {
    (void)bench;
    return run_compute(vk, sample, sample->count, 1);
}

static double run_entry_points(const Bench *bench, Context *vk, Sample *sample) {
    (void)bench;
    return run_compute(vk, sample, 0, sample->count);
}

static double run_pipelines(const Bench *bench, Context *vk, Sample *sample) {
    return time_graphics_pipelines(bench, vk, sample->count);
}

static double run_libraries(const Bench *bench, Context *vk, Sample *sample) {
    return time_graphics_libraries(bench, vk, sample->count);
}

static double run_once(const Bench *bench, const Subject *subject, Sample *sample) {
    if (subject->run == run_validator) return run_validator(bench, NULL, sample);
    Context vk;
    open_counted_device(&vk);
    cool_heap();
    double seconds = subject->run(bench, &vk, sample);
    size_t held = layer_heap_bytes();
    finish_work(&vk);
    sample->bytes = held - layer_heap_bytes();
    context_close(&vk);
    return seconds;
}

static void measure(Bench *bench, const Subject *subject) {
    Sample small = {scaled(bench, subject->count)}, large = {GROWTH * small.count};
    if (subject->shape) {
        small.code = build_shape(subject->shape, small.count);
        large.code = build_shape(subject->shape, large.count);
        // SPIRV-Tools takes minutes over some of the large ones.
        require_valid(bench, small.code);
    }
    while (wants_round(bench, large.time)) {
        // As much work as the large one, because the best of short runs would escape more of the noise.
        double seconds = 0;
        for (int i = 0; i < GROWTH; i++) seconds += run_once(bench, subject, &small);
        note_time(&small.time, seconds / GROWTH);
        note_time(&large.time, run_once(bench, subject, &large));
    }
    Arena *arena = bench->arena;
    double time = large.time.seconds / small.time.seconds, memory = (double)large.bytes / (double)small.bytes;
    const char *size =
        subject->shape ? arena_printf(arena, " (%s)", spell_bytes(arena, (double)large.code.size)) : "";
    add_result(&bench->results,
               arena_printf(arena, "%s: %u to %u %s%s", subject->kind, small.count, large.count,
                            subject->unit, size),
               arena_printf(arena, "≤ %u×", ALLOWED_GROWTH), MAX(time, memory) <= ALLOWED_GROWTH,
               "time %.1f× (%s), memory %.1f× (%s)", time, spell_seconds(arena, large.time.seconds), memory,
               spell_bytes(arena, (double)large.bytes));
}

void measure_scaling(Bench *bench) {
    static const Subject subjects[] = {
        {"Library", "statements in one function", 3000, write_long_function, run_validator},
        {"Library", "levels of nesting", 100, write_deep_nesting, run_validator},
        {"Library", "functions", 2000, write_functions, run_validator},
        {"Library", "entry points", 1000, write_entry_points, run_validator},
        {"Library", "entry points with a specialization constant each", 1000, write_constants, run_validator},
        {"Library", "members of a block that 100 variables share", 1600, write_wide_block, run_validator},
        {"Library", "struct types", 2000, write_types, run_validator},
        {"Library", "bindings", 1000, write_bindings, run_validator},
        {"Layer", "bindings in one pipeline", 1000, write_bindings, run_bindings},
        {"Layer", "entry points, a pipeline each", 1000, write_entry_points, run_entry_points},
        {"Layer", "entry points with a constant and a pipeline each", 1000, write_constants,
         run_entry_points},
        {"Layer", "live graphics pipelines", 2000, NULL, run_pipelines},
        {"Layer", "live pipeline libraries", 2000, NULL, run_libraries},
    };
    EACH (const Subject, subject, subjects, COUNT_OF(subjects)) measure(bench, subject);
}
