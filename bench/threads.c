// How much sooner work ends on all cores than on one. These alone are wall-clock times.
#include "base/os.h"
#include "bench/validation.h"
#include "bench/workloads.h"

#include <errno.h>
#include <stdatomic.h>

static const double wanted_efficiency = 0.9;

enum { GENERATOR_WORD = 2, BYTES_A_CORE = 20 << 20, FEWEST_ROUNDS = 4 };

void measure_speedup(Bench *bench, const char *name, ParallelWork *work, void *context) {
    uint32_t cores = os_core_count();
    Best best[2] = {0};
    // A round or two cannot show that the machine was idle, so even long work gets a few.
    while (wants_round(bench, best[0]) || best[0].count < MIN(bench->rounds, FEWEST_ROUNDS))
        for (int all = 0; all < 2; all++) {
            double start = os_seconds();
            work(context, all ? cores : 1);
            note_time(&best[all], os_seconds() - start);
        }
    double speedup = best[0].seconds / best[1].seconds, wanted = wanted_efficiency * cores;
    add_result(&bench->results, arena_printf(bench->arena, "%u thread%s: %s", cores, plural(cores), name),
               arena_printf(bench->arena, "≥ %.1f× one thread", wanted), speedup >= wanted,
               "%.2f× as fast as one: %s against %s", speedup, spell_seconds(bench->arena, best[1].seconds),
               spell_seconds(bench->arena, best[0].seconds));
}

// How often the modules must be gone through to keep every core busy for a while.
static uint32_t repeats_for(const Bench *bench, CodeArray modules) {
    return (uint32_t)((size_t)scaled(bench, BYTES_A_CORE) * os_core_count() / total_size(modules)) + 1;
}

typedef struct Creation {
    Context vk;
    VkComputePipelineCreateInfo infos[SPECIALIZATIONS];
    CodeArray modules;
    uint32_t job_count;
    atomic_uint next_job;
} Creation;

static void create_and_destroy(void *context) {
    Creation *creation = context;
    VkDevice device = creation->vk.device;
    Arena arena = {0};
    for (uint32_t job; (job = creation->next_job++) < creation->job_count; arena_reset(&arena)) {
        Code code = creation->modules.items[job % creation->modules.count];
        uint32_t *words = arena_copy(&arena, code.words, code.size);
        words[GENERATOR_WORD] = job; // so that no thread finds the work of another
        VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size,
                                         .pCode = words};
        VkShaderModule module = VK_NULL_HANDLE;
        vkCreateShaderModule(device, &info, NULL, &module);
        for (uint32_t i = 0; i < SPECIALIZATIONS; i++) {
            VkComputePipelineCreateInfo pipeline_info = creation->infos[i];
            pipeline_info.stage.module = module;
            VkPipeline pipeline = VK_NULL_HANDLE;
            vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &pipeline_info, NULL, &pipeline);
            vkDestroyPipeline(device, pipeline, NULL);
        }
        vkDestroyShaderModule(device, module, NULL);
    }
    arena_free(&arena);
}

static void create_on_threads(void *context, uint32_t thread_count) {
    Creation *creation = context;
    creation->next_job = 0;
    os_run_threads(thread_count, create_and_destroy, creation);
}

static void measure_creation(Bench *bench) {
    Creation creation = {.modules = bench->compute,
                         .job_count = repeats_for(bench, bench->compute) * bench->compute.count};
    open_device(&creation.vk, TENON_LAYER);
    describe_compute_pipelines(&creation.vk, creation.infos);
    measure_speedup(bench, "creating compute modules and pipelines", create_on_threads, &creation);
    finish_work(&creation.vk);
    context_close(&creation.vk);
}

typedef struct Command {
    Arena *arena;
    PathArray operands;
} Command;

static void run_validate(void *context, uint32_t thread_count) {
    Command *command = context;
    const char *script = arena_printf(
        command->arena,
        "exec \"$0\" validate -j %u --target-env vulkan1.4 --scalar-block-layout \"$@\" >/dev/null 2>&1",
        thread_count);
    const char *const start[] = {"sh", "-c", script, BUILD_FOLDER "/bin/tenon"};
    PathArray arguments = {0};
    EACH (const char *const, word, start, COUNT_OF(start)) ARRAY_PUSH(command->arena, arguments, *word);
    ARRAY_EACH (const char *, path, command->operands) ARRAY_PUSH(command->arena, arguments, *path);
    ARRAY_PUSH(command->arena, arguments, NULL);
    ProgramEnd end = {0};
    if (!os_run_program((char *const *)arguments.items, &end) || end.status > 1)
        abandon("tenon validate failed on %s", command->operands.items[0]);
}

static const char *save_modules(Arena *arena, CodeArray modules) {
    const char *folder = arena_printf(arena, BUILD_FOLDER "/bench/shaders-%u", modules.count);
    for (uint32_t i = 0; i < modules.count; i++)
        if (!os_make_directory(folder) || !os_write_file(arena_printf(arena, "%s/%u.spv", folder, i),
                                                         modules.items[i].words, modules.items[i].size))
            abandon("cannot write to %s: %s", folder, strerror(errno));
    return folder;
}

void measure_threads(Bench *bench) {
    enum { MOST_OPERANDS = 1000 };
    measure_creation(bench);
    ARRAY_EACH (const Corpus, corpus, bench->corpora) {
        Command command = {bench->arena};
        const char *folder = corpus->folder ? corpus->folder : save_modules(bench->arena, corpus->modules);
        uint32_t repeats = repeats_for(bench, corpus->modules);
        for (uint32_t i = 0; i < MIN(repeats, MOST_OPERANDS); i++)
            ARRAY_PUSH(bench->arena, command.operands, folder);
        measure_speedup(bench, arena_printf(bench->arena, "`tenon validate -j`, %s", corpus->name),
                        run_validate, &command);
    }
}
