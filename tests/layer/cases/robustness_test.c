// The layer under many threads and without memory, and what it holds on to.
#include "base/os.h"
#include "tests/layer/cases/setup.h"

#include <pthread.h>

#define LIT_FRAGMENT                                                                                         \
    GLSL(frag, "layout(binding = 0) uniform sampler2D albedo; layout(location = 0) out vec4 color;"          \
               "void main() { color = texture(albedo, gl_FragCoord.xy); }")

static void create_linked_libraries(Context *vk) {
    VkSampler sampler = make_sampler(vk);
    VkPipelineLayout layout =
        BINDINGS_LAYOUT(vk, {0, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 1, VK_SHADER_STAGE_ALL, &sampler});
    Graphics *shaders = GRAPHICS(vk, PLAIN_VERTEX), *output = default_graphics(vk);
    add_stage(shaders, inline_stage_of(vk, LIT_FRAGMENT));
    shaders->info.layout = layout;
    make_library(vk, shaders, 0x7);
    make_library(vk, output, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT);
    create_graphics(vk, LINKING(vk, layout, create_graphics(vk, shaders), create_graphics(vk, output)));
}

// Valid calls of each kind, and one fault. True if all reached the driver.
static bool exercise(Context *vk, VkPipelineShaderStageCreateInfo shared_stage) {
    vk->lets_errors_through = true;
    create_linked_libraries(vk);
    bool has_succeeded = vk->result == VK_SUCCESS;
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    use_render_pass(vk, graphics, (Subpass){.colors = {VK_FORMAT_R8G8B8A8_UNORM}});
    NAME(vk, SHADER_MODULE, graphics->stages[0].module, "plain");
    VkShaderCreateInfoEXT shaders[] = {shader_object_of(PLAIN_VERTEX), shader_object_of(PLAIN_FRAGMENT)};
    shaders[0].flags = shaders[1].flags = VK_SHADER_CREATE_LINK_STAGE_BIT_EXT;
    shaders[0].nextStage = VK_SHADER_STAGE_FRAGMENT_BIT;
    return has_succeeded && create_graphics(vk, graphics) &&
           create_shader_objects(vk, 2, shaders, NULL) == VK_SUCCESS &&
           create_ray_tracing(vk, RAY_TRACING(vk, EMPTY_LAYOUT(vk), GLSL(rgen, "void main() {}"))) &&
           create_compute(vk, compute_info(shared_stage, SUMS_LAYOUT(vk))) &&
           create_compute(vk, faulty_compute(vk));
}

enum { THREAD_COUNT = 16, ROUND_COUNT = 200 };

// The helpers that make shaders are for one thread, so the code is prepared first.
typedef struct Stress {
    Context *vk;
    Code summing, vertex, fragment;
    VkPipelineShaderStageCreateInfo shared_stage;
    atomic_uint failure_count;
    // To name an object, loader 1.4.341 walks all devices, and can crash if one is being destroyed.
    OsLock naming;
} Stress;

static void create_and_destroy(void *context) {
    Stress *stress = context;
    // The rest of the shared context changes as it records messages.
    Context own = {0}, *vk = memcpy(&own, stress->vk, offsetof(Context, arena));
    for (int round = 0; round < ROUND_COUNT; round++) {
        VkShaderModule module = create_module(vk, stress->summing.words, stress->summing.size);
        os_lock(&stress->naming);
        NAME(vk, SHADER_MODULE, module, round % 2 ? "odd" : "even");
        os_unlock(&stress->naming);
        Graphics *library = default_graphics(vk);
        add_stage(library, stage_info(VK_SHADER_STAGE_VERTEX_BIT,
                                      create_module(vk, stress->vertex.words, stress->vertex.size)));
        add_stage(library, stage_info(VK_SHADER_STAGE_FRAGMENT_BIT,
                                      create_module(vk, stress->fragment.words, stress->fragment.size)));
        make_library(vk, library, 0xf);
        VkPipeline linked = create_graphics(vk, library);
        DESTROY(vk, SHADER_MODULE, library->stages[0].module);
        stress->failure_count += !create_graphics(vk, LINKING(vk, library->info.layout, linked));
        stress->failure_count += !create_compute(vk, compute_info(stress->shared_stage, SUMS_LAYOUT(vk)));
        stress->failure_count += !!create_compute(
            vk, compute_info(stage_info(VK_SHADER_STAGE_COMPUTE_BIT, module), EMPTY_LAYOUT(vk)));
        context_clear(vk);
        if (round % 50) continue;
        Context other;
        os_lock_shared(&stress->naming);
        stress->failure_count += open_by_hand(&other, NULL) != VK_SUCCESS;
        context_close(&other);
        os_unlock_shared(&stress->naming);
    }
}

CASE(threads, create_and_destroy_on_one_device, "") {
    Stress stress = {vk, shader_code(SUMMING), shader_code(PLAIN_VERTEX), shader_code(PLAIN_FRAGMENT),
                     stage_of(vk, SUMMING)};
    os_run_threads(THREAD_COUNT, create_and_destroy, &stress);
    CHECK_EQUAL(stress.failure_count, 0);
    CHECK_EQUAL(vk->messages.count, THREAD_COUNT * ROUND_COUNT);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
}

typedef struct Reentry {
    Context *vk;
    Code code;
    bool has_created;
} Reentry;

static void create_from_another_thread(void *context) {
    const Reentry *reentry = context;
    VkShaderModuleCreateInfo info = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, reentry->code.size,
                                     reentry->code.words};
    VkShaderModule module;
    if (vkCreateShaderModule(reentry->vk->device, &info, NULL, &module) == VK_SUCCESS)
        vkDestroyShaderModule(reentry->vk->device, module, NULL);
}

static VkBool32 VKAPI_PTR wait_for_other_threads(VkDebugUtilsMessageSeverityFlagBitsEXT severity,
                                                 VkDebugUtilsMessageTypeFlagsEXT types,
                                                 const VkDebugUtilsMessengerCallbackDataEXT *data,
                                                 void *context) {
    (void)severity, (void)types, (void)data;
    os_run_threads(2, create_from_another_thread, context);
    ((Reentry *)context)->has_created = true;
    return VK_FALSE;
}

// A callback runs in the middle of a check, so this would hang if a lock were held there.
CASE(threads, go_on_while_one_is_in_a_check, "") {
    Reentry reentry = {vk, shader_code(PLAIN_VERTEX)};
    VkDebugUtilsMessengerCreateInfoEXT info = {VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
                                               NULL,
                                               0,
                                               VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
                                               VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
                                               wait_for_other_threads,
                                               &reentry};
    VkDebugUtilsMessengerEXT messenger;
    INSTANCE_FUNCTION(vk, vkCreateDebugUtilsMessengerEXT)(vk->instance, &info, NULL, &messenger);
    create_compute(vk, faulty_compute(vk));
    INSTANCE_FUNCTION(vk, vkDestroyDebugUtilsMessengerEXT)(vk->instance, messenger, NULL);
    EXPECT_MESSAGES(vk, SUMS_MISSING);
    CHECK(reentry.has_created);
}

static void *exercise_and_expect(void *vk) {
    CHECK(exercise(vk, stage_of(vk, SUMMING)));
    EXPECT_MESSAGES(vk, SUMS_MISSING);
    return NULL;
}

CASE(threads, may_have_a_small_stack, "") {
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    if (CHECK(!pthread_create(&thread, &attributes, exercise_and_expect, vk))) pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}

static bool was_told(const Context *vk, const char *id) {
    ARRAY_EACH (const Message, message, vk->messages)
        if (strstr(message->id, id)) return true;
    return false;
}

// False once the failures start after the last allocation.
static bool exercise_failing(size_t skipped, size_t failure_count, bool from_the_start) {
    CountedHeap *heap = counted_heap();
    size_t live_bytes = heap->live_bytes;
    Context vk;
    ContextOptions options = {
        TENON_LAYER,
        .needs =
            "-all VK_EXT_shader_object shaderObject dynamicRendering maintenance5 VK_KHR_pipeline_library "
            "VK_EXT_graphics_pipeline_library graphicsPipelineLibrary VK_KHR_deferred_host_operations "
            "VK_KHR_acceleration_structure VK_KHR_ray_tracing_pipeline rayTracingPipeline "
            "debug_action=VK_DBG_LAYER_ACTION_CALLBACK"};
    if (!from_the_start) CHECK(!context_open(&vk, &options));
    heap->first_failure = heap->allocation_count + skipped;
    heap->end_of_failures = heap->first_failure + failure_count;
    if (from_the_start) CHECK(!context_open(&vk, &options));
    size_t after_opening = heap->allocation_count;
    CHECK(exercise(&vk, stage_of(&vk, SUMMING)));
    bool has_failed = (from_the_start ? after_opening : heap->allocation_count) > heap->first_failure;
    heap->end_of_failures = 0;

    // Before its messenger and its device exist, a context hears nothing.
    bool was_warned = was_told(&vk, "not-checked-without-memory"), was_checked = was_told(&vk, "07988");
    CHECK(was_checked || was_warned || from_the_start);
    if (failure_count == 1) CHECK(vk.messages.count <= was_checked + 1U);
    EXPECT_MESSAGES(&vk, arena_printf(test_arena(), "%s %s", was_checked ? SUMS_MISSING : "",
                                      was_warned ? "not-checked-without-memory" : ""));
    context_close(&vk);
    CHECK_EQUAL(heap->live_bytes, live_bytes);
    return has_failed && !test_has_failed();
}

TEST(memory, each_allocation_may_fail) {
    size_t skipped = 0;
    while (exercise_failing(skipped, 1, false)) skipped++;
    CHECK(skipped > 20);
}

TEST(memory, all_allocations_from_any_one_on_may_fail) {
    for (size_t skipped = 0; exercise_failing(skipped, INT32_MAX, false);) skipped++;
}

TEST(memory, instances_and_devices_open_without_it) {
    for (size_t skipped = 0; exercise_failing(skipped, 1, true);) skipped++;
}

TEST(memory, is_freed_with_a_device_that_still_has_objects) {
    size_t live_bytes = counted_heap()->live_bytes;
    Context vk;
    if (CHECK(!context_open(&vk, &(ContextOptions){TENON_LAYER}))) exercise_and_expect(&vk);
    vk.owned.count = 0;
    context_close(&vk);
    CHECK_EQUAL(counted_heap()->live_bytes, live_bytes);
}

CASE(memory, is_freed_with_the_objects, "") {
    size_t settled = 0;
    for (int round = 0; round < 4; round++) {
        exercise_and_expect(vk);
        context_clear(vk);
        // The first rounds leave scratch memory for later checks.
        if (round > 1) CHECK_EQUAL(counted_heap()->live_bytes, settled);
        settled = counted_heap()->live_bytes;
    }
}

CASE(memory, held_for_modules_is_at_most_half_again_their_size, "") {
    Code code = shader_code(
        GLSL(vert, "layout(binding = 0) uniform Camera { mat4 view, projection; vec4 eye; } camera;"
                   "layout(push_constant) uniform Object { mat4 model; };"
                   "layout(location = 0) in vec3 position; layout(location = 1) in vec3 normal; "
                   "layout(location = 2) in vec2 uv;"
                   "layout(location = 0) out vec3 world_normal; layout(location = 1) out vec2 coordinates; "
                   "layout(location = 2) out vec3 to_eye;"
                   "void main() { vec4 world = model * vec4(position, 1); world_normal = "
                   "normalize(mat3(model) * normal);"
                   "coordinates = uv; to_eye = camera.eye.xyz - world.xyz; gl_Position = camera.projection * "
                   "camera.view * world; }"));
    enum { GENERATOR_WORD = 2, MODULE_COUNT = 100 };
    create_module(vk, code.words, code.size);
    size_t before = counted_heap()->live_bytes;
    for (int i = 0; i < MODULE_COUNT; i++) {
        code.words[GENERATOR_WORD]++;
        create_module(vk, code.words, code.size);
    }
    size_t held = counted_heap()->live_bytes - before;
    // The sanitizer build leaves gaps between allocations.
    if (!ARENA_GAP && held > MODULE_COUNT * code.size * 3 / 2)
        test_fail(__FILE__, __LINE__, "%zu bytes are held for a module of %zu", held / MODULE_COUNT,
                  code.size);
    // The same code again is neither validated nor held a second time.
    size_t allocation_count = counted_heap()->allocation_count;
    create_module(vk, code.words, code.size);
    CHECK_EQUAL(counted_heap()->allocation_count, allocation_count);
}

CASE(memory, a_pipeline_like_a_live_one_needs_no_memory, "") {
    Graphics *graphics = GRAPHICS(vk, PLAIN_VERTEX, PLAIN_FRAGMENT);
    VkComputePipelineCreateInfo compute = clean_compute(vk);
    CHECK(create_graphics(vk, graphics) && create_compute(vk, compute));
    size_t live_bytes = counted_heap()->live_bytes;
    graphics->rasterization.cullMode = VK_CULL_MODE_BACK_BIT;
    CHECK(create_graphics(vk, graphics) && create_compute(vk, compute));
    CHECK(counted_heap()->live_bytes == live_bytes);
}
