// What checking draws costs: time beside the Khronos layer's, memory, and threads.
#include "base/os.h"
#include "bench/workloads.h"
#include "tests/conformance/vulkan/commands.h"

#include <stdatomic.h>

enum { DRAW_COUNT = 200000, SET_COUNT = 256, PROGRAM_COUNT = 8, DRAWS_A_PROGRAM = 16, PUSH_WORDS = 20 };
enum { FEW_DESCRIPTORS = 100, MANY_DESCRIPTORS = 100000, MOST_BYTES_A_DESCRIPTOR = 32, WANTED_FACTOR = 60 };

static const double tolerated_growth = 1.25;
static const VkShaderStageFlags both_stages = VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT;

static const char needs[] =
    "-all maintenance4 dynamicRendering VK_EXT_shader_object shaderObject runtimeDescriptorArray "
    "descriptorBindingPartiallyBound descriptorBindingSampledImageUpdateAfterBind "
    "shaderSampledImageArrayDynamicIndexing";

#define DRAW_BLOCK "layout(push_constant) uniform Draw { uint index; mat4 model; } draw;\n"
#define FRAGMENT_OF(declarations, value)                                                                     \
    "#extension GL_EXT_nonuniform_qualifier : require\n" DRAW_BLOCK declarations                             \
    "layout(constant_id = 0) const int VARIANT = 0;\n"                                                       \
    "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 color;\n"                                \
    "void main() { color = VARIANT * " value "; }"

static const char vertex_source[] =
    DRAW_BLOCK "layout(binding = 0) uniform Camera { mat4 view, projection; } camera;\n"
               "layout(location = 0) out vec2 uv;\n"
               "void main() { uv = vec2(gl_VertexIndex);"
               "gl_Position = camera.projection * camera.view * draw.model * vec4(uv, 0, 1); }";
static const char material_source[] =
    FRAGMENT_OF("layout(binding = 1) uniform sampler2D albedo;\n", "texture(albedo, uv)");
static const char bindless_source[] =
    FRAGMENT_OF("layout(binding = 1) uniform sampler2D textures[];\n", "texture(textures[draw.index], uv)");

typedef struct SceneKind {
    bool has_objects;
    uint32_t texture_count; // of one bindless set; 0 for sets of one texture each
} SceneKind;

typedef struct Scene {
    Context vk;
    SceneKind kind;
    VkImageView target;
    VkPipelineLayout layout;
    VkPipeline pipelines[PROGRAM_COUNT];
    VkShaderEXT shaders[PROGRAM_COUNT][2];
    VkDescriptorSet sets[SET_COUNT];
} Scene;

static void create_programs(Scene *scene, VkDescriptorSetLayout set_layout) {
    Context *vk = &scene->vk;
    const Code code[] = {compile_glsl("vert", vertex_source, (GlslOptions){0}),
                         compile_glsl("frag", scene->kind.texture_count ? bindless_source : material_source,
                                      (GlslOptions){0})};
    const VkShaderStageFlagBits kinds[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
    VkPushConstantRange range = {both_stages, 0, PUSH_WORDS * sizeof(uint32_t)};
    scene->layout = make_layout(vk, 0, 1, &set_layout, 1, &range);
    for (uint32_t i = 0; i < PROGRAM_COUNT; i++) {
        Graphics *graphics = default_graphics(vk);
        graphics->info.layout = scene->layout;
        VkShaderCreateInfoEXT infos[2];
        for (uint32_t stage = 0; stage < 2; stage++) {
            const VkSpecializationInfo *variant = stage ? SPECIALIZATION(vk, i) : NULL;
            add_stage(graphics,
                      stage_info(kinds[stage], create_module(vk, code[stage].words, code[stage].size)))
                ->pSpecializationInfo = variant;
            infos[stage] = (VkShaderCreateInfoEXT){VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                                   .stage = kinds[stage],
                                                   .nextStage = stage ? 0 : VK_SHADER_STAGE_FRAGMENT_BIT,
                                                   .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                                   .codeSize = code[stage].size,
                                                   .pCode = code[stage].words,
                                                   .pName = "main",
                                                   .setLayoutCount = 1,
                                                   .pSetLayouts = &set_layout,
                                                   .pushConstantRangeCount = 1,
                                                   .pPushConstantRanges = &range,
                                                   .pSpecializationInfo = variant};
        }
        if (scene->kind.has_objects)
            create_shader_objects(vk, 2, infos, scene->shaders[i]);
        else
            scene->pipelines[i] = create_graphics(vk, graphics);
    }
}

static VkDescriptorSetLayout make_scene_layout(Context *vk, uint32_t texture_count) {
    VkDescriptorSetLayoutBinding bindings[] = {
        BINDING(0, UNIFORM_BUFFER, 1, VERTEX_BIT),
        BINDING(1, COMBINED_IMAGE_SAMPLER, MAX(texture_count, 1), FRAGMENT_BIT)};
    if (!texture_count) return make_set_layout(vk, 0, COUNT_OF(bindings), bindings);
    VkDescriptorSetLayoutBindingFlagsCreateInfo flags = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO, NULL,
        LIST(VkDescriptorBindingFlags, 0,
             VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT | VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT)};
    return create_set_layout(
        vk, &(VkDescriptorSetLayoutCreateInfo){VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, &flags,
                                               VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
                                               COUNT_OF(bindings), bindings});
}

// Its device is open.
static void create_scene(Scene *scene, SceneKind kind) {
    Context *vk = &scene->vk;
    scene->kind = kind;
    scene->target = VIEW(vk, R8G8B8A8_UNORM);
    VkDescriptorSetLayout set_layout = make_scene_layout(vk, kind.texture_count);
    create_programs(scene, set_layout);
    VkDescriptorPool pool = make_pool(vk, MAX(kind.texture_count, SET_COUNT));
    VkSampler sampler = make_sampler(vk);
    VkBuffer camera = make_buffer(vk, 128);
    VkImageView views[SET_COUNT];
    for (uint32_t i = 0; i < SET_COUNT; i++) {
        views[i] = VIEW(vk, R8G8B8A8_UNORM);
        scene->sets[i] = kind.texture_count && i ? scene->sets[0] : allocate_set(vk, pool, set_layout, NULL);
        WRITE(vk, scene->sets[i], UNIFORM_BUFFER, .buffer = camera);
        WRITE(vk, scene->sets[i], COMBINED_IMAGE_SAMPLER, .binding = 1, .view = views[i], .sampler = sampler);
    }
    for (uint32_t i = 0; i < kind.texture_count; i++)
        WRITE(vk, scene->sets[0], COMBINED_IMAGE_SAMPLER, .binding = 1, .element = i,
              .view = views[i % SET_COUNT], .sampler = sampler);
}

static void begin_frame(const Scene *scene, VkCommandBuffer commands) {
    restart_commands(commands);
    begin_rendering_to(commands, scene->target);
    if (scene->kind.has_objects) set_default_state(&scene->vk, commands);
}

// Each draw binds a set and pushes constants.
static NOINLINE void record_draws(const Scene *scene, VkCommandBuffer commands, uint32_t count) {
    const Context *vk = &scene->vk;
    PFN_vkCmdBindPipeline bind_pipeline = DEVICE_FUNCTION(vk, vkCmdBindPipeline);
    PFN_vkCmdBindShadersEXT bind_shaders = DEVICE_FUNCTION(vk, vkCmdBindShadersEXT);
    PFN_vkCmdBindDescriptorSets bind_sets = DEVICE_FUNCTION(vk, vkCmdBindDescriptorSets);
    PFN_vkCmdPushConstants push = DEVICE_FUNCTION(vk, vkCmdPushConstants);
    PFN_vkCmdDraw draw = DEVICE_FUNCTION(vk, vkCmdDraw);
    const VkShaderStageFlagBits kinds[] = {VK_SHADER_STAGE_VERTEX_BIT, VK_SHADER_STAGE_FRAGMENT_BIT};
    uint32_t pushed[PUSH_WORDS] = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t program = i / DRAWS_A_PROGRAM % PROGRAM_COUNT;
        if (i % DRAWS_A_PROGRAM == 0 && scene->kind.has_objects)
            bind_shaders(commands, 2, kinds, scene->shaders[program]);
        if (i % DRAWS_A_PROGRAM == 0 && !scene->kind.has_objects)
            bind_pipeline(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->pipelines[program]);
        if (++pushed[0] >= scene->kind.texture_count) pushed[0] = 0;
        bind_sets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->layout, 0, 1, &scene->sets[i % SET_COUNT],
                  EMPTY_LIST);
        push(commands, scene->layout, both_stages, 0, sizeof pushed, pushed);
        draw(commands, 3, 1, 0, 0);
    }
}

// The CPU seconds of one draw, in the best of several frames.
static double time_draw(const Bench *bench, const char *layer, SceneKind kind) {
    Scene scene;
    open_device_with(&scene.vk, layer, needs);
    create_scene(&scene, kind);
    VkCommandBuffer commands = begin_commands(&scene.vk);
    uint32_t count = scaled(bench, DRAW_COUNT);
    Best best = {0};
    while (wants_round(bench, best)) {
        begin_frame(&scene, commands);
        double start = cpu_seconds();
        record_draws(&scene, commands, count);
        note_time(&best, cpu_seconds() - start);
    }
    finish_work(&scene.vk);
    context_close(&scene.vk);
    return best.seconds / count;
}

static void race_draws(Bench *bench, const char *programs, SceneKind kind) {
    double bare = time_draw(bench, NULL, kind), own = time_draw(bench, TENON_LAYER, kind) - bare;
    double peer = time_draw(bench, KHRONOS_LAYER, kind) - bare;
    uint32_t count = scaled(bench, DRAW_COUNT);
    const char *work =
        arena_printf(bench->arena, "Layer: %u draws over %d sets, with %s", count, SET_COUNT, programs);
    add_race(&bench->results, (Race){work, "Khronos layer", own * count, peer * count}, WANTED_FACTOR,
             arena_printf(bench->arena, "adds %.0f ns a draw against %.0f ns", own * 1e9, peer * 1e9));
}

static void compare_set_sizes(Bench *bench) {
    SceneKind few = {.texture_count = FEW_DESCRIPTORS},
              many = {.texture_count = scaled(bench, MANY_DESCRIPTORS)};
    double bare = time_draw(bench, NULL, few);
    double with_few = time_draw(bench, TENON_LAYER, few) - bare,
           with_many = time_draw(bench, TENON_LAYER, many) - bare;
    add_result(&bench->results,
               arena_printf(bench->arena, "Layer: a draw that picks from %u descriptors, against %d",
                            many.texture_count, FEW_DESCRIPTORS),
               "the same", with_many <= with_few * tolerated_growth, "adds %.0f ns against %.0f ns",
               with_many * 1e9, with_few * 1e9);
}

static void measure_descriptor_memory(Bench *bench) {
    Context vk;
    open_counted_device(&vk);
    VkDescriptorSetLayout layout = SET_LAYOUT(&vk, BINDING(0, COMBINED_IMAGE_SAMPLER, MANY_DESCRIPTORS, ALL));
    // So that the tables of sets and pools exist.
    make_set(&vk, SET_LAYOUT(&vk, BINDING(0, SAMPLER, 1, ALL)));
    size_t before = layer_heap_bytes();
    VkDescriptorPool pool = make_pool(&vk, MANY_DESCRIPTORS);
    allocate_set(&vk, pool, layout, NULL);
    double each = (double)(layer_heap_bytes() - before) / MANY_DESCRIPTORS;
    DESTROY(&vk, DESCRIPTOR_POOL, pool);
    size_t left = layer_heap_bytes() - before;
    add_result(&bench->results, "Memory of a descriptor", "≤ 32 B, all freed",
               each <= MOST_BYTES_A_DESCRIPTOR && !left, "%.1f B; %zu B after its pool", each, left);
    finish_work(&vk);
    context_close(&vk);
}

typedef struct Recording {
    Scene scene;
    VkCommandBuffer *commands;
    uint32_t frame_count, draw_count;
    atomic_uint next_thread, next_frame;
} Recording;

static void record_frames(void *context) {
    Recording *recording = context;
    VkCommandBuffer commands = recording->commands[recording->next_thread++];
    while (recording->next_frame++ < recording->frame_count) {
        begin_frame(&recording->scene, commands);
        record_draws(&recording->scene, commands, recording->draw_count);
    }
}

static void record_on_threads(void *context, uint32_t thread_count) {
    Recording *recording = context;
    recording->next_thread = recording->next_frame = 0;
    os_run_threads(thread_count, record_frames, recording);
}

static void measure_recording_threads(Bench *bench) {
    enum { FRAMES_A_CORE = 16 };
    uint32_t cores = os_core_count();
    Recording recording = {.commands = ARENA_NEW(bench->arena, VkCommandBuffer, cores),
                           .frame_count = FRAMES_A_CORE * cores,
                           .draw_count = scaled(bench, DRAW_COUNT)};
    Context *vk = &recording.scene.vk;
    open_device_with(vk, TENON_LAYER, needs);
    create_scene(&recording.scene, (SceneKind){0});
    EACH (VkCommandBuffer, commands, recording.commands, cores) *commands = begin_commands(vk);
    measure_speedup(bench, "recording draws", record_on_threads, &recording);
    finish_work(vk);
    context_close(vk);
}

void measure_draws(Bench *bench) {
    race_draws(bench, "pipelines", (SceneKind){0});
    race_draws(bench, "shader objects", (SceneKind){.has_objects = true});
    compare_set_sizes(bench);
    measure_descriptor_memory(bench);
    measure_recording_threads(bench);
}
