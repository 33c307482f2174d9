// Recording under many threads and without memory, faults that recur, and what is remembered between draws.
#include "base/os.h"
#include "tests/conformance/vulkan/commands.h"
#include "tests/layer/cases/setup.h"
#include "tests/support/random.h"

#define POINT VK_PIPELINE_BIND_POINT_COMPUTE
#define JOB                                                                                                  \
    "#extension GL_EXT_buffer_reference : require\n"                                                         \
    "layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };"                      \
    "layout(push_constant) uniform Job { uint index, mode; Word word; } job;"                                \
    "layout(set = 0, binding = 0) buffer Sums { vec4 first, second; } sums;"                                 \
    "layout(set = 1, binding = 0) uniform sampler2D maps[4];"

enum { PIPELINE_COUNT = 4, MAP_COUNT = 4 };

typedef struct Job {
    uint32_t index, mode;
    VkDeviceAddress word;
} Job;

typedef struct Programs {
    VkDescriptorSetLayout set_layouts[2];
    VkPipelineLayout layout;
    VkPipeline pipelines[PIPELINE_COUNT];
} Programs;

static VkPipelineLayout job_layout(Context *vk, const VkDescriptorSetLayout *set_layouts,
                                   uint32_t push_size) {
    return make_layout(vk, 0, 2, set_layouts,
                       LIST(VkPushConstantRange, PUSH_RANGE(COMPUTE_BIT, 0, push_size)));
}

static Programs create_programs(Context *vk, VkDescriptorBindingFlags flags) {
    static const Shader shaders[PIPELINE_COUNT] = {
        GLSL(comp, JOB "void main() { sums.first = textureLod(maps[job.index], vec2(0), 0); }"),
        GLSL(comp, JOB "void main() { sums.second = vec4(job.word.value); }"),
        GLSL(comp, JOB "void main() { if (job.mode != 0) sums.second = textureLod(maps[1], vec2(0), 0); }"),
        GLSL(comp, JOB "void main() { sums.first = vec4(1); }"),
    };
    Programs programs = {
        {SET_LAYOUT(vk, BINDING(0, STORAGE_BUFFER, 1, COMPUTE_BIT)),
         FLAGGED_LAYOUT(vk, flags, BINDING(0, COMBINED_IMAGE_SAMPLER, MAP_COUNT, COMPUTE_BIT))}};
    programs.layout = job_layout(vk, programs.set_layouts, sizeof(Job));
    for (int i = 0; i < PIPELINE_COUNT; i++)
        programs.pipelines[i] = create_compute(vk, compute_info(stage_of(vk, shaders[i]), programs.layout));
    return programs;
}

typedef struct Inputs {
    VkDescriptorSet sets[2];
    Job job;
} Inputs;

static Inputs create_inputs(Context *vk, const Programs *programs) {
    Inputs inputs = {{make_set(vk, programs->set_layouts[0]), make_set(vk, programs->set_layouts[1])},
                     {.index = 2, .mode = 1, .word = address_of(vk, make_buffer(vk, 4))}};
    WRITE(vk, inputs.sets[0], STORAGE_BUFFER, .buffer = make_buffer(vk, 32));
    for (uint32_t i = 0; i < MAP_COUNT; i++)
        WRITE(vk, inputs.sets[1], COMBINED_IMAGE_SAMPLER, .element = i, .view = VIEW(vk, R8G8B8A8_UNORM),
              .sampler = make_sampler(vk));
    return inputs;
}

static void dispatch(VkCommandBuffer commands, const Programs *programs, uint32_t pipeline,
                     const Inputs *inputs) {
    vkCmdBindPipeline(commands, POINT, programs->pipelines[pipeline]);
    vkCmdBindDescriptorSets(commands, POINT, programs->layout, 0, 2, inputs->sets, EMPTY_LIST);
    vkCmdPushConstants(commands, programs->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Job), &inputs->job);
    vkCmdDispatch(commands, 1, 1, 1);
}

CASE(draws, a_fault_of_every_frame_is_said_once, "duplicate_message_limit=10") {
    Programs programs = create_programs(vk, 0);
    VkCommandBuffer commands = begin_commands(vk);
    for (int frame = 0; frame < 20; frame++) {
        restart_commands(commands);
        Inputs inputs = create_inputs(vk, &programs);
        inputs.sets[0] = make_set(vk, programs.set_layouts[0]);
        NAME(vk, DESCRIPTOR_SET, inputs.sets[0], arena_printf(test_arena(), "frame %d", frame));
        dispatch(commands, &programs, 3, &inputs);
    }
    CHECK_EQUAL(vk->messages.count, 1);
    EXPECT_MESSAGES(vk, "descriptor-not-written");
    // Another cause with the same id is not hidden.
    Inputs inputs = create_inputs(vk, &programs);
    inputs.sets[1] = make_set(vk, programs.set_layouts[1]);
    dispatch(commands, &programs, 0, &inputs);
    EXPECT_MESSAGES(vk, "descriptor-not-written");
}

CASE(draws, a_reused_handle_stands_for_the_new_object, "") {
    Programs programs = create_programs(vk, 0);
    Inputs inputs = create_inputs(vk, &programs);
    VkCommandBuffer commands = begin_commands(vk);
    dispatch(commands, &programs, 3, &inputs);
    VkPipelineShaderStageCreateInfo stage =
        stage_of(vk, GLSL(comp, JOB "void main() { sums.first = vec4(job.word.value); }"));
    DESTROY(vk, PIPELINE, programs.pipelines[3]);
    uint64_t next = atomic_exchange(&driver_log(vk)->next_handle, (uint64_t)programs.pipelines[3]);
    CHECK(create_compute(vk, compute_info(stage, programs.layout)) == programs.pipelines[3]);
    driver_log(vk)->next_handle = next;
    inputs.job.word = 0;
    vkCmdPushConstants(commands, programs.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(Job), &inputs.job);
    vkCmdDispatch(commands, 1, 1, 1);
    EXPECT_MESSAGES(vk, "");
    dispatch(commands, &programs, 3, &inputs);
    EXPECT_MESSAGES(vk, "address-null");
}

CASE(draws, allocate_nothing, "") {
    Programs programs = create_programs(vk, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT);
    Inputs inputs = create_inputs(vk, &programs);
    VkCommandBuffer commands = begin_commands(vk);
    for (uint32_t i = 0; i < PIPELINE_COUNT; i++) dispatch(commands, &programs, i, &inputs);
    size_t before = counted_heap()->allocation_count;
    for (uint32_t i = 0; i < 1000; i++) {
        if (i % 100 == 0) restart_commands(commands);
        inputs.job.index = i / 7 % MAP_COUNT;
        dispatch(commands, &programs, i % PIPELINE_COUNT, &inputs);
    }
    CHECK_EQUAL(counted_heap()->allocation_count, before);
}

// True if the submission reached the driver.
static bool record_a_valid_frame(Context *vk) {
    Programs programs = create_programs(vk, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT);
    Inputs inputs = create_inputs(vk, &programs);
    VkCommandBuffer primary = begin_commands(vk), secondary = begin_secondary(vk);
    NAME(vk, COMMAND_BUFFER, secondary, "jobs");
    begin_label(vk, secondary, "all");
    for (uint32_t i = 0; i < PIPELINE_COUNT; i++) dispatch(secondary, &programs, i, &inputs);
    vkCmdExecuteCommands(primary, 1, &secondary);
    return submit_commands(vk, primary) == VK_SUCCESS;
}

TEST(draws, go_down_without_a_false_error_whichever_allocation_fails) {
    CountedHeap *heap = counted_heap();
    ContextOptions options = chosen_options("");
    bool has_failed = true;
    uint32_t notice_count = 0;
    for (size_t failing = 0; has_failed; failing++) {
        Context vk;
        REQUIRE(!context_open(&vk, &options));
        heap->first_failure = heap->allocation_count + failing;
        heap->end_of_failures = heap->first_failure + 1;
        CHECK(record_a_valid_frame(&vk));
        has_failed = heap->allocation_count > heap->first_failure;
        heap->end_of_failures = 0;
        notice_count += vk.messages.count;
        EXPECT_MESSAGES(&vk, vk.messages.count ? "not-checked-without-memory" : "");
        context_close(&vk);
    }
    CHECK(notice_count > 30);
}

enum { THREAD_COUNT = 16, ROUND_COUNT = 60 };

typedef struct Stress {
    Context *vk;
    Programs programs;
    Inputs shared;
    VkDescriptorSet late; // each thread writes its own element, while others draw with theirs
    OsLock queue;
    atomic_uint next_thread, failure_count;
} Stress;

static void record_and_submit(void *context) {
    Stress *stress = context;
    // The rest of the shared context changes as it records messages.
    Context own = {0}, *vk = memcpy(&own, stress->vk, offsetof(Context, arena));
    uint32_t thread = stress->next_thread++;
    for (int round = 0; round < ROUND_COUNT; round++) {
        Inputs inputs = create_inputs(vk, &stress->programs);
        NAME(vk, DESCRIPTOR_SET, inputs.sets[0], "sums");
        VkCommandBuffer primary = begin_commands(vk), secondary = begin_secondary(vk);
        begin_label(vk, secondary, "jobs");
        for (uint32_t i = 0; i < 4 * PIPELINE_COUNT; i++)
            dispatch(secondary, &stress->programs, i % PIPELINE_COUNT,
                     i / PIPELINE_COUNT % 2 ? &inputs : &stress->shared);
        if (thread < MAP_COUNT) {
            inputs.sets[1] = stress->late;
            inputs.job.index = thread;
            dispatch(secondary, &stress->programs, 0, &inputs);
            WRITE(vk, stress->late, COMBINED_IMAGE_SAMPLER, .element = thread,
                  .view = VIEW(vk, R8G8B8A8_UNORM), .sampler = make_sampler(vk));
        }
        vkCmdExecuteCommands(primary, 1, &secondary);
        // The one fault.
        inputs.job.word = round % 2 ? 0 : stress->shared.job.word + 4096;
        dispatch(primary, &stress->programs, 1, &inputs);
        os_lock(&stress->queue);
        stress->failure_count += submit_commands(vk, primary) != VK_SUCCESS;
        os_unlock(&stress->queue);
        context_clear(vk);
    }
}

CASE(threads, record_on_one_device, "") {
    Stress stress = {.vk = vk,
                     .programs = create_programs(vk, VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                                         VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT)};
    stress.shared = create_inputs(vk, &stress.programs);
    stress.late = make_set(vk, stress.programs.set_layouts[1]);
    os_run_threads(THREAD_COUNT, record_and_submit, &stress);
    CHECK_EQUAL(stress.failure_count, 0);
    CHECK_EQUAL(vk->messages.count, stress.next_thread * ROUND_COUNT);
    EXPECT_MESSAGES(vk, "address-null address-outside-buffers");
}

enum { SEED_COUNT = 40, STEP_COUNT = 400, SET_CHOICES = 3, LAYOUT_CHOICES = 3 };

typedef enum CommandKind { BIND_PIPELINE, BIND_SET, PUSH } CommandKind;

typedef struct Command {
    CommandKind kind;
    uint32_t choice, layout, number;
    Job job;
} Command;

typedef struct Walk {
    Context *vk;
    Random random;
    Programs programs;
    VkPipelineLayout layouts[LAYOUT_CHOICES];
    VkDescriptorSet sets[2][SET_CHOICES], spare_set;
    VkCommandBuffer commands, fresh;
    VkBuffer buffer;
    VkDeviceAddress address;
    VkImageView view;
    ARRAY(Command) history; // since the command buffer began
} Walk;

static uint32_t pick(Walk *walk, uint32_t count) {
    return random_below(&walk->random, count);
}

static void record(const Walk *walk, VkCommandBuffer commands, const Command *command) {
    VkPipelineLayout layout = walk->layouts[command->layout];
    if (command->kind == BIND_PIPELINE)
        vkCmdBindPipeline(commands, POINT, walk->programs.pipelines[command->choice]);
    if (command->kind == BIND_SET)
        vkCmdBindDescriptorSets(commands, POINT, layout, command->number, 1,
                                &walk->sets[command->number][command->choice % SET_CHOICES], EMPTY_LIST);
    if (command->kind == PUSH)
        vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0,
                           command->choice ? sizeof(Job) : 4, &command->job);
}

static void record_any(Walk *walk) {
    Command command = {.kind = (CommandKind)pick(walk, 3)};
    command.choice = pick(walk, PIPELINE_COUNT);
    command.layout = pick(walk, 12) ? pick(walk, 2) : 2;
    command.number = pick(walk, 2);
    command.job.index = pick(walk, MAP_COUNT + 1);
    command.job.mode = pick(walk, 2);
    command.job.word = pick(walk, 8) ? walk->address + (pick(walk, 8) ? 0 : 2) : 0;
    ARRAY_PUSH(test_arena(), walk->history, command);
    record(walk, walk->commands, &command);
}

// No set that is bound may be written, so the command buffer begins again.
static void write_any(Walk *walk) {
    Context *vk = walk->vk;
    uint32_t choice = pick(walk, SET_CHOICES), element = pick(walk, MAP_COUNT);
    if (pick(walk, 2)) {
        walk->buffer = make_buffer(vk, pick(walk, 4) ? 32 : 16);
        walk->address = address_of(vk, walk->buffer);
        WRITE(vk, walk->sets[0][choice], STORAGE_BUFFER, .buffer = walk->buffer);
    } else {
        walk->view = pick(walk, 4) ? VIEW(vk, R8G8B8A8_UNORM) : VIEW(vk, R32_UINT);
        WRITE(vk, walk->sets[1][choice], COMBINED_IMAGE_SAMPLER, .element = element, .view = walk->view,
              .sampler = make_sampler(vk));
    }
    restart_commands(walk->commands);
    walk->history.count = 0;
}

static const char *messages_of_dispatch(Context *vk, VkCommandBuffer commands, uint32_t group_count) {
    vk->messages.count = 0;
    vkCmdDispatch(commands, group_count, 1, 1);
    Text text = {.arena = test_arena()};
    ARRAY_EACH (const Message, message, vk->messages) text_printf(&text, "%s\n", message->text);
    vk->messages.count = 0;
    return text_string(&text);
}

// The end of a buffer that a descriptor refers to voids every verdict, and a new recording is wholly dirty.
static const char *messages_with_nothing_remembered(Walk *walk, uint32_t group_count) {
    Context *vk = walk->vk;
    VkBuffer spare = make_buffer(vk, 4);
    WRITE(vk, walk->spare_set, STORAGE_BUFFER, .buffer = spare);
    DESTROY(vk, BUFFER, spare);
    restart_commands(walk->fresh);
    ARRAY_EACH (const Command, command, walk->history) record(walk, walk->fresh, command);
    return messages_of_dispatch(vk, walk->fresh, group_count);
}

typedef ARRAY(const char *) Transcript;

static Transcript take_walk(Context *vk, uint64_t seed, bool remembers) {
    // Messages show addresses, which the driver makes of handles.
    driver_log(vk)->next_handle = 1000;
    Walk walk = {.vk = vk,
                 .random.seed = seed,
                 .programs = create_programs(vk, seed % 2 ? VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT : 0)};
    for (uint32_t i = 0; i < LAYOUT_CHOICES; i++)
        walk.layouts[i] = job_layout(vk, walk.programs.set_layouts, i < 2 ? sizeof(Job) : 64);
    for (uint32_t i = 0; i < 2 * SET_CHOICES; i++)
        walk.sets[i % 2][i / 2] = make_set(vk, walk.programs.set_layouts[i % 2]);
    walk.spare_set = make_set(vk, walk.programs.set_layouts[0]);
    walk.commands = begin_commands(vk);
    walk.fresh = begin_commands(vk);
    for (int i = 0; i < 40; i++) write_any(&walk);
    Transcript transcript = {0};
    for (uint32_t step = 0; step < STEP_COUNT; step++) {
        driver_log(vk)->next_handle = 2000 + 10 * step;
        uint32_t action = pick(&walk, 100), group_count = pick(&walk, 8);
        if (action < 2)
            write_any(&walk);
        else if (action == 2)
            DESTROY(vk, BUFFER, walk.buffer);
        else if (action == 3)
            DESTROY(vk, IMAGE_VIEW, walk.view);
        else if (action < 60)
            record_any(&walk);
        else
            ARRAY_PUSH(test_arena(), transcript,
                       remembers ? messages_of_dispatch(vk, walk.commands, group_count)
                                 : messages_with_nothing_remembered(&walk, group_count));
    }
    context_clear(vk);
    return transcript;
}

CASE(draws, remembered_verdicts_change_no_finding, "check_draws=true") {
    uint32_t clean_count = 0, faulty_count = 0;
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        Transcript with = take_walk(vk, seed, true), without = take_walk(vk, seed, false);
        REQUIRE(with.count == without.count);
        for (uint32_t i = 0; i < with.count; i++) {
            if (!CHECK_TEXT(with.items[i], without.items[i]))
                return test_fail(__FILE__, __LINE__, "seed %d, dispatch %u", (int)seed, i);
            ++*(*with.items[i] ? &faulty_count : &clean_count);
        }
    }
    CHECK(clean_count > 1000 && faulty_count > 1000);
}
