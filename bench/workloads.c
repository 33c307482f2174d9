#include "bench/workloads.h"

#include "base/os.h"
#include "bench/shaders.h"
#include "tests/layer/counted_heap.h"

#define COUNTED_PREFIX BUILD_FOLDER "/tests/counted"

static const char usual_needs[] = "-all maintenance4 dynamicRendering VK_KHR_pipeline_library "
                                  "VK_EXT_graphics_pipeline_library graphicsPipelineLibrary";

static void open_with_manifests(Context *vk, const char *layer, const char *manifests, const char *needs) {
    os_set_environment("VK_LAYER_PATH", manifests);
    os_set_environment("VK_DRIVER_FILES", BUILD_FOLDER "/tests/test_driver.json");
    // Neither an installed Tenon nor a layer that the user has switched on may take part.
    os_set_environment("VK_IMPLICIT_LAYER_PATH", COUNTED_PREFIX);
    os_set_environment("VK_INSTANCE_LAYERS", NULL);
    os_set_environment("VK_LOADER_LAYERS_ENABLE", NULL);
    const char *problem = context_open(vk, &(ContextOptions){layer, .needs = needs});
    if (problem) abandon("%s", problem);
}

void open_device(Context *vk, const char *layer) {
    open_device_with(vk, layer, usual_needs);
}

void open_device_with(Context *vk, const char *layer, const char *needs) {
    open_with_manifests(vk, layer, BUILD_FOLDER "/share/vulkan/explicit_layer.d:" SDK_LAYERS, needs);
}

static CountedHeap *counted_heap;

void open_counted_device(Context *vk) {
    // This keeps the library loaded, so that its heap can be read after the instance has gone.
    void *library = os_load_library(COUNTED_PREFIX "/lib/libVkLayer_tenon_validation.so");
    if (!library) abandon("cannot load the layer in " COUNTED_PREFIX);
    counted_heap = ((GetCountedHeap *)os_library_function(library, "tenon_counted_heap"))();
    open_with_manifests(vk, TENON_LAYER, COUNTED_PREFIX "/share/vulkan/explicit_layer.d", usual_needs);
}

size_t layer_heap_bytes(void) {
    return counted_heap->live_bytes;
}

void finish_work(Context *vk) {
    ARRAY_EACH (const Message, message, vk->messages)
        if (message->severity >= VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT)
            abandon("a layer objects to the generated work: %s: %s", message->id, message->text);
    context_clear(vk);
}

VkPipelineLayout make_shader_layout(Context *vk) {
    VkDescriptorSetLayout set = SET_LAYOUT(
        vk, BINDING(FRAME_BINDING, UNIFORM_BUFFER, 1, ALL), BINDING(LIGHTS_BINDING, STORAGE_BUFFER, 1, ALL),
        BINDING(TEXTURES_BINDING, COMBINED_IMAGE_SAMPLER, TEXTURE_COUNT, ALL),
        BINDING(RESULTS_BINDING, STORAGE_BUFFER, 1, COMPUTE_BIT));
    return make_layout(vk, 0, 1, &set, LIST(VkPushConstantRange, PUSH_RANGE(ALL, 0, PUSH_SIZE)));
}

void describe_compute_pipelines(Context *vk, VkComputePipelineCreateInfo infos[SPECIALIZATIONS]) {
    VkPipelineLayout layout = make_shader_layout(vk);
    for (uint32_t i = 0; i < SPECIALIZATIONS; i++) {
        infos[i] = compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, VK_NULL_HANDLE), layout);
        infos[i].stage.pSpecializationInfo = SPECIALIZATION(vk, 32 << i, i + 1, i % 2);
    }
}

double time_compute_pipelines(const Bench *bench, Context *vk, uint32_t count) {
    VkComputePipelineCreateInfo infos[SPECIALIZATIONS];
    describe_compute_pipelines(vk, infos);
    double start = cpu_seconds();
    EACH (const Code, code, bench->compute.items, count) {
        VkShaderModule module = create_module(vk, code->words, code->size);
        EACH (VkComputePipelineCreateInfo, info, infos, SPECIALIZATIONS) {
            info->stage.module = module;
            create_compute(vk, *info);
        }
    }
    return cpu_seconds() - start;
}

static VkShaderModule *create_modules(Context *vk, CodeArray codes) {
    VkShaderModule *modules = ARENA_NEW(&vk->arena, VkShaderModule, codes.count);
    for (uint32_t i = 0; i < codes.count; i++)
        modules[i] = create_module(vk, codes.items[i].words, codes.items[i].size);
    return modules;
}

typedef struct GraphicsTimes {
    double modules, pipelines;
} GraphicsTimes;

// Pipelines go through every pair of shaders, and then differ in their state.
static GraphicsTimes time_graphics(const Bench *bench, Context *vk, Graphics *graphics, uint32_t count) {
    static const VkFormat formats[] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_B8G8R8A8_SRGB,
                                       VK_FORMAT_R16G16B16A16_SFLOAT, VK_FORMAT_A2B10G10R10_UNORM_PACK32};
    graphics->info.layout = make_shader_layout(vk);
    add_stage(graphics, stage_info(VK_SHADER_STAGE_VERTEX_BIT, VK_NULL_HANDLE));
    add_stage(graphics, stage_info(VK_SHADER_STAGE_FRAGMENT_BIT, VK_NULL_HANDLE));
    for (uint32_t location = 0; location < 4; location++)
        add_attribute(graphics, location, VK_FORMAT_R32G32B32A32_SFLOAT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_VIEWPORT);
    add_dynamic_state(graphics, VK_DYNAMIC_STATE_SCISSOR);
    use_dynamic_rendering(graphics, (Subpass){.colors = {formats[0]}, .depth = VK_FORMAT_D32_SFLOAT});
    double start = cpu_seconds();
    VkShaderModule *vertex = create_modules(vk, bench->vertex),
                   *fragment = create_modules(vk, bench->fragment);
    double middle = cpu_seconds();
    for (uint32_t i = 0; i < count; i++) {
        uint32_t variant = i / (bench->vertex.count * bench->fragment.count);
        graphics->stages[0].module = vertex[i % bench->vertex.count];
        graphics->stages[1].module = fragment[i / bench->vertex.count % bench->fragment.count];
        graphics->color_formats[0] = formats[variant % COUNT_OF(formats)];
        graphics->rasterization.cullMode = variant / COUNT_OF(formats) % 3;
        create_graphics(vk, graphics);
    }
    return (GraphicsTimes){middle - start, cpu_seconds() - middle};
}

double time_graphics_pipelines(const Bench *bench, Context *vk, uint32_t count) {
    return time_graphics(bench, vk, default_graphics(vk), count).pipelines;
}

double time_graphics_with_modules(const Bench *bench, Context *vk, uint32_t count) {
    GraphicsTimes times = time_graphics(bench, vk, default_graphics(vk), count);
    return times.modules + times.pipelines;
}

double time_graphics_libraries(const Bench *bench, Context *vk, uint32_t count) {
    Graphics *graphics = default_graphics(vk);
    make_library(vk, graphics,
                 VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT |
                     VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
    return time_graphics(bench, vk, graphics, count).pipelines;
}
