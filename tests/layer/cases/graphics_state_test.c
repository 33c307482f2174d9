// Random sequences of graphics commands, on a device that has seen all the draws before and on a new one.
#include "tests/conformance/vulkan/commands.h"
#include "tests/layer/cases/setup.h"
#include "tests/support/random.h"

#define SET(name, ...) DEVICE_FUNCTION(vk, name)(scene->commands, __VA_ARGS__)
#define VERTEX(input, output, statement)                                                                     \
    GLSL(vert, "layout(location = 0) in " input "; layout(location = 0) out " output ";"                     \
               "void main() { gl_Position = vec4(position.x);" statement "}")
#define FRAGMENT(input, output, statement)                                                                   \
    GLSL(frag, "layout(location = 0) in " input "; layout(location = 0) out " output ";"                     \
               "void main() {" statement "}")

enum { SEED_COUNT = 6, STEP_COUNT = 240, CHOICE_COUNT = 3 };

static const char needs[] = "-all maintenance4 dynamicRendering VK_EXT_shader_object shaderObject "
                            "VK_EXT_vertex_input_dynamic_state vertexInputDynamicState check_draws=true";

typedef enum StepKind {
    BIND_PIPELINE,
    BIND_VERTEX_SHADER,
    BIND_FRAGMENT_SHADER,
    SET_ATTRIBUTE,
    SET_TOPOLOGY,
    SET_WRITE_MASK,
    SET_DISCARD,
    CHANGE_TARGET,
    SET_ALL_STATE,
    KIND_COUNT
} StepKind;

// The first choice of every kind fits the others.
typedef struct Step {
    StepKind kind;
    uint32_t choice;
} Step;

typedef struct Scene {
    Context vk;
    VkCommandBuffer commands;
    VkShaderEXT vertex[CHOICE_COUNT], fragment[CHOICE_COUNT];
    VkPipeline pipelines[CHOICE_COUNT];
    VkImageView targets[CHOICE_COUNT];
} Scene;

static void set_attribute(Scene *scene, uint32_t choice) {
    const Context *vk = &scene->vk;
    SET(vkCmdSetVertexInputEXT,
        LIST(VkVertexInputBindingDescription2EXT, {VK_STRUCTURE_TYPE_VERTEX_INPUT_BINDING_DESCRIPTION_2_EXT,
                                                   .binding = choice / 2, .stride = 16, .divisor = 1}),
        LIST(VkVertexInputAttributeDescription2EXT,
             {VK_STRUCTURE_TYPE_VERTEX_INPUT_ATTRIBUTE_DESCRIPTION_2_EXT, .binding = choice / 2,
              .format = choice == 1 ? VK_FORMAT_R8G8B8A8_UINT : VK_FORMAT_R32G32B32A32_SFLOAT}));
}

static void record(Scene *scene, Step step) {
    static const VkPrimitiveTopology topologies[CHOICE_COUNT] = {VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                                                 VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                                                 VK_PRIMITIVE_TOPOLOGY_PATCH_LIST};
    const Context *vk = &scene->vk;
    uint32_t choice = step.choice;
    switch (step.kind) {
    case BIND_PIPELINE:
        SET(vkCmdBindPipeline, VK_PIPELINE_BIND_POINT_GRAPHICS, scene->pipelines[choice]);
        break;
    case BIND_VERTEX_SHADER:
        SET(vkCmdBindShadersEXT, LIST(VkShaderStageFlagBits, VK_SHADER_STAGE_VERTEX_BIT),
            &scene->vertex[choice]);
        break;
    case BIND_FRAGMENT_SHADER:
        bind_shader_objects(vk, scene->commands, scene->vertex[0], scene->fragment[choice]);
        break;
    case SET_ALL_STATE: set_default_state(vk, scene->commands); // fall through
    case SET_ATTRIBUTE: set_attribute(scene, choice); break;
    case SET_TOPOLOGY: SET(vkCmdSetPrimitiveTopology, topologies[choice]); break;
    case SET_WRITE_MASK:
        SET(vkCmdSetColorWriteMaskEXT, 0, LIST(VkColorComponentFlags, 0xf >> 2 * choice));
        break;
    case SET_DISCARD: SET(vkCmdSetRasterizerDiscardEnable, choice == 1); break;
    default: vkCmdEndRendering(scene->commands); begin_rendering_to(scene->commands, scene->targets[choice]);
    }
}

static void open_scene(Scene *scene) {
    static const Shader vertex[CHOICE_COUNT] = {VERTEX("vec4 position", "vec2 uv", "uv = position.xy;"),
                                                VERTEX("uvec4 position", "vec2 uv", "uv = position.xy;"),
                                                VERTEX("vec4 position", "float fog", "fog = position.y;")};
    static const Shader fragment[CHOICE_COUNT] = {FRAGMENT("vec2 uv", "vec4 color", "color = uv.xyxy;"),
                                                  FRAGMENT("vec2 uv", "uvec4 id", "id = uvec4(uv.x);"),
                                                  FRAGMENT("vec2 uv", "vec2 flow", "flow = uv;")};
    Context *vk = &scene->vk;
    ContextOptions options = chosen_options(needs);
    CHECK(!context_open(vk, &options));
    for (uint32_t i = 0; i < CHOICE_COUNT; i++) {
        VkShaderCreateInfoEXT infos[] = {shader_object_of(vertex[i]), shader_object_of(fragment[i])};
        infos[0].nextStage = VK_SHADER_STAGE_FRAGMENT_BIT;
        create_shader_objects(vk, 1, &infos[0], &scene->vertex[i]);
        create_shader_objects(vk, 1, &infos[1], &scene->fragment[i]);
        Graphics *graphics = GRAPHICS(vk, vertex[0], fragment[0]);
        add_attribute(graphics, 0, VK_FORMAT_R32G32B32A32_SFLOAT);
        if (i != 0) add_dynamic_state(graphics, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT);
        if (i == 2) add_dynamic_state(graphics, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
        scene->pipelines[i] = create_graphics(vk, graphics);
    }
    scene->targets[0] = VIEW(vk, R8G8B8A8_UNORM);
    scene->targets[1] = VIEW(vk, R32_UINT);
    scene->targets[2] = VIEW(vk, R16G16_SFLOAT);
    scene->commands = begin_drawing(vk);
    vkCmdBindVertexBuffers(scene->commands, 0, LIST(VkBuffer, make_buffer(vk, 256)), &(VkDeviceSize){0});
    EXPECT_MESSAGES(vk, "");
}

static const char *messages_of_draw(Scene *scene) {
    vkCmdDraw(scene->commands, 3, 1, 0, 0);
    Text text = {.arena = test_arena()};
    ARRAY_EACH (const Message, message, scene->vk.messages) text_printf(&text, "%s\n", message->text);
    scene->vk.messages.count = 0;
    return text_string(&text);
}

static const char *messages_on_a_new_device(const Step *steps, uint32_t count) {
    Scene scene;
    open_scene(&scene);
    EACH (const Step, step, steps, count) record(&scene, *step);
    const char *messages = messages_of_draw(&scene);
    context_close(&scene.vk);
    return messages;
}

TEST(draws, remembered_graphics_state_changes_no_finding) {
    uint32_t clean_count = 0, faulty_count = 0;
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        Scene scene;
        Step steps[STEP_COUNT];
        Random random = {seed};
        open_scene(&scene);
        for (uint32_t i = 0; i < STEP_COUNT; i++) {
            steps[i].kind = (StepKind)random_below(&random, KIND_COUNT);
            steps[i].choice = random_below(&random, 2) ? 0 : random_below(&random, CHOICE_COUNT);
            record(&scene, steps[i]);
            if (random_below(&random, 3)) continue;
            const char *messages = messages_of_draw(&scene);
            if (!CHECK_TEXT(messages, messages_on_a_new_device(steps, i + 1))) {
                test_fail(__FILE__, __LINE__, "seed %d, step %u", (int)seed, i);
                break;
            }
            ++*(*messages ? &faulty_count : &clean_count);
        }
        context_close(&scene.vk);
    }
    CHECK(clean_count > 50 && faulty_count > 200);
}
