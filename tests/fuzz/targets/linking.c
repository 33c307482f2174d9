// Several modules as the stages of a pipeline or as shader objects, against a layout and a device.
#include "interface_match/device/checks.h"
#include "interface_match/pipelines/ray_pipeline.h"
#include "interface_match/pipelines/shader_object.h"
#include "tests/fuzz/targets/targets.h"

enum { STAGE_LIMIT = 6 };

typedef struct Stages {
    Stage items[STAGE_LIMIT]; // resolved, so that layouts can be chosen to suit them
    StageInfo infos[STAGE_LIMIT];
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
            StageInfo *info = &stages.infos[stages.count];
            info->stage = choose_stage(match->arena, choices, reflection, entry);
            resolve_stage(match, &info->stage);
            if (flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT)
                choose_mappings(match->arena, choices, info);
            stages.items[stages.count++] = info->stage;
        }
    }
    return stages;
}

static void check_rays(const Match *match, Choices *choices, ProgramInfo program) {
    VkRayTracingShaderGroupCreateInfoKHR group = {.type = choose_below(choices, 3)};
    uint32_t *const shaders[] = {&group.generalShader, &group.closestHitShader, &group.anyHitShader,
                                 &group.intersectionShader};
    EACH (uint32_t *const, shader, shaders, COUNT_OF(shaders))
        **shader = choose_number(choices, VK_SHADER_UNUSED_KHR);
    RayPipeline rays = {.group_count = 1, .groups = &group};
    rays.shared.has_sizes = choose_flag(choices);
    rays.shared.payload_size = rays.shared.attribute_size = choose_number(choices, 4);
    program.rays = &rays;
    check_program(match, &program, NULL);
}

static void check_objects(const Match *match, Choices *choices, ProgramInfo all) {
    ShaderObject shaders[STAGE_LIMIT] = {0};
    for (uint32_t i = 0; i < all.stage_count; i++) {
        shaders[i].flags = choose_number(choices, VK_SHADER_CREATE_LINK_STAGE_BIT_EXT);
        shaders[i].next_stages =
            choose_number(choices, i + 1 < all.stage_count ? all.stages[i + 1].stage.kind : 0);
        ProgramInfo one = all;
        one.stage_count = 1;
        one.stages = &all.stages[i];
        one.shader_object = &shaders[i];
        shaders[i] = *check_program(match, &one, NULL)->shader_object;
    }
    check_shader_links(match, shaders, all.stage_count);
}

void fuzz_linking(Arena *arena, Choices *choices, Input payload) {
    static const VkPipelineCreateFlags2 flags[] = {0, VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT,
                                                   VK_PIPELINE_CREATE_2_DESCRIPTOR_BUFFER_BIT_EXT,
                                                   VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT};
    Findings findings = eager_findings(arena, choices);
    Match match = {arena, &findings, .kind = choose_below(choices, PROGRAM_SHADER_OBJECT + 1)};
    match.device = choose_device(arena, choices);
    ProgramInfo program = {.flags = flags[choose_below(choices, COUNT_OF(flags))], .has_layout = true};
    Stages stages = read_stages(&match, choices, payload, program.flags);
    program.stage_count = stages.count;
    program.stages = stages.infos;
    program.layout = choose_layout(&match, choices, stages.items, stages.count);
    switch (match.kind) {
    case PROGRAM_GRAPHICS: check_chosen_graphics(&match, choices, program, stages.items); break;
    case PROGRAM_RAY_TRACING: check_rays(&match, choices, program); break;
    case PROGRAM_SHADER_OBJECT: check_objects(&match, choices, program); break;
    default: program.is_compute_pipeline = stages.count == 1; check_program(&match, &program, NULL);
    }
    inspect_findings(&findings);
}
