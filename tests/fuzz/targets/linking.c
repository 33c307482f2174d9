// Several modules as the stages of a pipeline or as shader objects, against a layout and a device.
#include "interface_match/device/checks.h"
#include "interface_match/layout/checks.h"
#include "interface_match/resources/resources.h"
#include "interface_match/routes/ray_pipeline.h"
#include "interface_match/routes/shader_object.h"
#include "interface_match/routes/stage_info.h"
#include "tests/fuzz/targets/targets.h"

enum { STAGE_LIMIT = 6 };

typedef struct Stages {
    Stage items[STAGE_LIMIT];
    uint32_t count;
} Stages;

// Up to the next magic number.
static Input take_module(Input *rest) {
    size_t size = sizeof SpvMagicNumber;
    while (size + sizeof SpvMagicNumber <= rest->size &&
           memcmp(rest->bytes + size, &SpvMagicNumber, sizeof SpvMagicNumber) != 0)
        size += sizeof SpvMagicNumber;
    Input module = {rest->bytes, MIN(size, rest->size)};
    *rest = (Input){rest->bytes + module.size, rest->size - module.size};
    return module;
}

static Stages read_stages(const Match *match, Choices *choices, Input payload, VkPipelineCreateFlags2 flags) {
    ValidatorOptions options = device_validator_options(match->device);
    Stages stages = {0};
    while (payload.size && stages.count < STAGE_LIMIT) {
        const Reflection *reflection =
            reflect_payload(match->arena, choices, take_module(&payload), &options);
        if (!reflection) continue;
        check_module_against_device(match, reflection);
        EACH (const EntryPoint, entry, reflection->entry_points,
              MIN(reflection->entry_point_count, STAGE_LIMIT - stages.count)) {
            Stage *stage = &stages.items[stages.count++];
            *stage = choose_stage(match->arena, choices, reflection, entry);
            stage->pipeline_flags = flags;
            resolve_stage(match, stage);
            check_stage_info(match, stage);
            if (stage_uses_heaps(stage)) check_chosen_mappings(match, choices, stage);
            if (stage->entry) check_stage_against_device(match, stage);
        }
    }
    return stages;
}

static const PipelineLayout *check_chosen_layout(const Match *match, Choices *choices, const Stages *stages) {
    const PipelineLayout *layout = choose_layout(match, choices, stages->items, stages->count);
    check_resources(match, stages->items, stages->count, layout);
    check_resource_conflicts(match, stages->items, stages->count);
    if (match->route != ROUTE_SHADER_OBJECT) check_stage_resource_count(match, layout, VK_SHADER_STAGE_ALL);
    return layout;
}

static void check_rays(const Match *match, Choices *choices, const Stages *stages) {
    VkRayTracingShaderGroupCreateInfoKHR group = {.type = choose_below(choices, 3)};
    uint32_t *const shaders[] = {&group.generalShader, &group.closestHitShader, &group.anyHitShader,
                                 &group.intersectionShader};
    EACH (uint32_t *const, shader, shaders, COUNT_OF(shaders))
        **shader = choose_number(choices, VK_SHADER_UNUSED_KHR);
    RayPipeline pipeline = {
        .stage_count = stages->count, .stages = stages->items, .group_count = 1, .groups = &group};
    pipeline.interface.layout = check_chosen_layout(match, choices, stages);
    pipeline.interface.has_sizes = choose_flag(choices);
    pipeline.interface.payload_size = pipeline.interface.attribute_size = choose_number(choices, 4);
    check_ray_pipeline(match, &pipeline);
}

static void check_objects(const Match *match, Choices *choices, const Stages *stages) {
    ShaderObject shaders[STAGE_LIMIT] = {0};
    for (uint32_t i = 0; i < stages->count; i++) {
        shaders[i].stage = stages->items[i];
        shaders[i].flags = choose_number(choices, VK_SHADER_CREATE_LINK_STAGE_BIT_EXT);
        shaders[i].next_stages =
            choose_number(choices, i + 1 < stages->count ? stages->items[i + 1].kind : 0);
        check_shader_object(match, &shaders[i]);
    }
    check_chosen_layout(match, choices, stages);
    check_shader_links(match, shaders, stages->count);
}

void fuzz_linking(Arena *arena, Choices *choices, Input payload) {
    static const VkPipelineCreateFlags2 flags[] = {0, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT,
                                                   VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT,
                                                   VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT};
    Findings findings = eager_findings(arena, choices);
    Match match = {arena, &findings, .route = choose_below(choices, ROUTE_SHADER_OBJECT + 1)};
    match.device = choose_device(arena, choices);
    Stages stages = read_stages(&match, choices, payload, flags[choose_below(choices, COUNT_OF(flags))]);
    switch (match.route) {
    case ROUTE_GRAPHICS: check_chosen_graphics(&match, choices, stages.items, stages.count); break;
    case ROUTE_RAY_TRACING: check_rays(&match, choices, &stages); break;
    case ROUTE_SHADER_OBJECT: check_objects(&match, choices, &stages); break;
    case ROUTE_COMPUTE:
        EACH (const Stage, stage, stages.items, stages.count) check_compute_stage(&match, stage);
        check_chosen_layout(&match, choices, &stages);
    }
    inspect_findings(&findings);
}
