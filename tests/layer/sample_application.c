// An application that knows nothing of Tenon. It carries out its arguments in order:
//
//     layer=NAME    asks for a layer in the instances that follow
//     open, close   creates or destroys an instance and a device
//     tools         prints the layer of each tool that the device lists
//     code=FILE     reads a compute shader
//     clean, faulty creates a pipeline of it; the faulty one sets a constant twice, which no driver minds
//     module        creates a shader module of it
//     dispatch=N    records that many frames, each a dispatch with no pipeline bound
//     starve=LAYER  makes every later allocation of that counted layer fail
//     close_from=N  closes all descriptors from N on
//     files         opens the files 0.data to 19.data, which take the lowest descriptors
//     cd=FOLDER, echo=TEXT, sleep=SECONDS, crash, exit=N
#include "base/os.h"
#include "base/text.h"
#include "tests/layer/counted_heap.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

enum {
    LIST_CAPACITY = 8,
    CODE_SIZE_LIMIT = 1 << 20,
    EXIT_BROKEN = 99,
    FILE_COUNT = 20,
    DESCRIPTOR_COUNT = 1024
};

static Arena arena;
static const char *layers[LIST_CAPACITY];
static uint32_t layer_count;
static VkInstance instance;
static VkPhysicalDevice physical_device;
static VkDevice device;
static FileContents code;

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "sample_application: cannot %s\n", what);
    exit(EXIT_BROKEN);
}

static void open_device(void) {
    VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
    VkInstanceCreateInfo info = {
        VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, NULL, 0, &application, layer_count, layers};
    require(vkCreateInstance(&info, NULL, &instance) == VK_SUCCESS, "create an instance");
    uint32_t count = 1;
    require(vkEnumeratePhysicalDevices(instance, &count, &physical_device) >= 0 && count, "find a device");
    VkDeviceQueueCreateInfo queue = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                     .pQueuePriorities = &(float){1}};
    VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, NULL, 0, 1, &queue};
    require(vkCreateDevice(physical_device, &device_info, NULL, &device) == VK_SUCCESS, "create a device");
}

static void close_device(void) {
    vkDestroyDevice(device, NULL);
    vkDestroyInstance(instance, NULL);
}

static void print_tools(void) {
    VkPhysicalDeviceToolProperties tools[LIST_CAPACITY];
    uint32_t count = LIST_CAPACITY;
    EACH (VkPhysicalDeviceToolProperties, tool, tools, count)
        *tool = (VkPhysicalDeviceToolProperties){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TOOL_PROPERTIES};
    require(vkGetPhysicalDeviceToolProperties(physical_device, &count, tools) == VK_SUCCESS,
            "list the tools");
    EACH (VkPhysicalDeviceToolProperties, tool, tools, count) printf("tool: %s\n", tool->layer);
}

static void create_pipeline(bool is_faulty) {
    const uint32_t value = 1;
    const VkSpecializationMapEntry entries[] = {{7, 0, sizeof value}, {7, 0, sizeof value}};
    VkSpecializationInfo values = {1 + is_faulty, entries, sizeof value, &value};
    VkComputePipelineCreateInfo info = {VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                                  .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main",
                                                  .pSpecializationInfo = &values}};
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, NULL, 0, code.size,
                                       (const uint32_t *)code.bytes};
    require(vkCreateShaderModule(device, &module, NULL, &info.stage.module) == VK_SUCCESS, "create a module");
    VkPipelineLayoutCreateInfo layout = {VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO};
    require(vkCreatePipelineLayout(device, &layout, NULL, &info.layout) == VK_SUCCESS, "create a layout");
    VkPipeline pipeline = VK_NULL_HANDLE;
    printf("pipeline: %d\n", vkCreateComputePipelines(device, VK_NULL_HANDLE, 1, &info, NULL, &pipeline));
    vkDestroyPipeline(device, pipeline, NULL);
    vkDestroyPipelineLayout(device, info.layout, NULL);
    vkDestroyShaderModule(device, info.stage.module, NULL);
}

static void create_module(void) {
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.size,
                                     .pCode = (const uint32_t *)code.bytes};
    VkShaderModule module = VK_NULL_HANDLE;
    vkCreateShaderModule(device, &info, NULL, &module);
    vkDestroyShaderModule(device, module, NULL);
}

static void record_dispatches(long count) {
    VkCommandBufferAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                        .commandBufferCount = 1};
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
    VkCommandBuffer commands;
    require(vkCreateCommandPool(device, &pool, NULL, &info.commandPool) == VK_SUCCESS &&
                vkAllocateCommandBuffers(device, &info, &commands) == VK_SUCCESS,
            "create a command buffer");
    for (long i = 0; i < count; i++) {
        vkBeginCommandBuffer(
            commands, &(VkCommandBufferBeginInfo){.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO});
        vkCmdDispatch(commands, 1, 1, 1);
        vkEndCommandBuffer(commands);
    }
    vkDestroyCommandPool(device, info.commandPool, NULL);
}

static void starve(const char *layer) {
    void *library = os_load_library(layer);
    require(library, "load the counted layer");
    ((GetCountedHeap *)os_library_function(library, "tenon_counted_heap"))()->end_of_failures = SIZE_MAX;
}

static void open_files(void) {
    for (int i = 0; i < FILE_COUNT; i++)
        require(os_open_for_append(arena_printf(&arena, "%d.data", i)) != OS_NO_FILE, "open a file");
}

static void close_descriptors(long first) {
    for (long descriptor = first; descriptor < DESCRIPTOR_COUNT; descriptor++) close((int)descriptor);
}

static void crash(void) {
#ifdef _WIN32
    _Exit((int)0xC0000005); // as an access violation does, without Wine's debugger
#else
    raise(SIGKILL);
#endif
}

static void carry_out(void *argument) {
    char *step = argument, *value = step + strcspn(step, "=");
    if (*value) *value++ = '\0';
    if (strcmp(step, "layer") == 0 && layer_count < LIST_CAPACITY)
        layers[layer_count++] = value;
    else if (strcmp(step, "open") == 0)
        open_device();
    else if (strcmp(step, "close") == 0)
        close_device();
    else if (strcmp(step, "tools") == 0)
        print_tools();
    else if (strcmp(step, "code") == 0)
        require(os_read_file(&arena, value, CODE_SIZE_LIMIT, &code), "read the code");
    else if (strcmp(step, "clean") == 0 || strcmp(step, "faulty") == 0)
        create_pipeline(*step == 'f');
    else if (strcmp(step, "module") == 0)
        create_module();
    else if (strcmp(step, "dispatch") == 0)
        record_dispatches(strtol(value, NULL, 10));
    else if (strcmp(step, "starve") == 0)
        starve(value);
    else if (strcmp(step, "close_from") == 0)
        close_descriptors(strtol(value, NULL, 10));
    else if (strcmp(step, "files") == 0)
        open_files();
    else if (strcmp(step, "cd") == 0)
        require(chdir(value) == 0, "change the folder");
    else if (strcmp(step, "crash") == 0)
        crash();
    else if (strcmp(step, "echo") == 0)
        printf("echo: %s\n", value);
    else if (strcmp(step, "sleep") == 0)
        sleep((unsigned)strtoul(value, NULL, 10));
    else if (strcmp(step, "exit") == 0)
        exit((int)strtol(value, NULL, 10));
    else
        require(false, step);
    fflush(stdout);
}

int main(int argc, char **argv) {
    require(os_enter_program(&argc, &argv), "allocate");
    for (int i = 1; i < argc; i++) require(arena_try(&arena, carry_out, argv[i]), "allocate");
    arena_free(&arena);
    return 0;
}
