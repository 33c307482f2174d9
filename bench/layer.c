// What Tenon adds to an application's calls, beside what the Khronos layer adds.
#include "bench/validation.h"
#include "bench/workloads.h"
#include "tests/layer/driver/driver.h"

enum { NO_LAYER, TENON, KHRONOS, LAYER_COUNT };
enum { WANTED_FACTOR_OF_COMPUTE = 300, WANTED_FACTOR_OF_GRAPHICS = 40 };

static const char *const layer_names[LAYER_COUNT] = {NULL, TENON_LAYER, KHRONOS_LAYER};

static void race_layers(Bench *bench, const char *work, Workload *workload, uint32_t count, uint32_t factor) {
    Best best[LAYER_COUNT] = {0};
    for (uint32_t round = 0; round < bench->rounds; round++)
        for (int layer = 0; layer < LAYER_COUNT; layer++) {
            if (!wants_round(bench, best[layer])) continue;
            // A new device, so that no layer remembers the round before.
            Context vk;
            open_device(&vk, layer_names[layer]);
            note_time(&best[layer], workload(bench, &vk, count));
            finish_work(&vk);
            context_close(&vk);
        }
    Race race = {work, "Khronos layer", best[TENON].seconds - best[NO_LAYER].seconds,
                 best[KHRONOS].seconds - best[NO_LAYER].seconds};
    add_race(&bench->results, race, factor,
             arena_printf(bench->arena, "adds %s against %s", spell_seconds(bench->arena, race.own_seconds),
                          spell_seconds(bench->arena, race.peer_seconds)));
}

static void compare_command_pointers(Bench *bench, Context *vk) {
    static const char *const names[] = {"vkCmdDraw",          "vkCmdDrawIndexed",       "vkCmdDrawIndirect",
                                        "vkCmdDispatch",      "vkCmdDispatchIndirect",  "vkCmdBindPipeline",
                                        "vkCmdPushConstants", "vkCmdBindDescriptorSets"};
    PFN_vkVoidFunction drivers = DEVICE_FUNCTION(vk, vkGetDriverLogTEST)(vk->device)->command;
    size_t count = 0;
    EACH (const char *const, name, names, COUNT_OF(names))
        count += vkGetDeviceProcAddr(vk->device, *name) == drivers;
    add_result(&bench->results, "Draws, dispatches and binds with `check_draws = false`", "all",
               count == COUNT_OF(names), "%zu of %zu pointers are the driver's own", count, COUNT_OF(names));
}

void measure_layer(Bench *bench) {
    uint32_t count = bench->compute.count;
    race_layers(bench,
                arena_printf(bench->arena, "Layer: %u compute modules (%s), %u specializations each", count,
                             spell_bytes(bench->arena, (double)total_size(bench->compute)), SPECIALIZATIONS),
                time_compute_pipelines, count, WANTED_FACTOR_OF_COMPUTE);
    count = scaled(bench, 5000);
    race_layers(bench,
                arena_printf(bench->arena, "Layer: %u graphics pipelines and the %u modules that they share",
                             count, bench->vertex.count + bench->fragment.count),
                time_graphics_with_modules, count, WANTED_FACTOR_OF_GRAPHICS);
    race_layers(bench, "Layer: the same pipelines, their modules left out", time_graphics_pipelines, count,
                WANTED_FACTOR_OF_GRAPHICS);
    Context vk;
    open_device_with(&vk, TENON_LAYER, "-all check_draws=false");
    compare_command_pointers(bench, &vk);
    context_close(&vk);
}
