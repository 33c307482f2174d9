// Command buffers, memory and descriptor sets. No command does anything.
#include "tests/layer/driver/functions.h"

#include <stdlib.h>

struct VkCommandBuffer_T {
    VK_LOADER_DATA loader;
    struct VkCommandBuffer_T *next;
};

typedef struct CommandPool {
    VkCommandBuffer first;
} CommandPool;

static VkResult create_command_pool(VkDevice device, const void *info, const VkAllocationCallbacks *allocator,
                                    uint64_t *created) {
    *created = (uintptr_t)calloc(1, sizeof(CommandPool));
    return *created ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult allocate_command_buffers(VkDevice device, const VkCommandBufferAllocateInfo *info,
                                         VkCommandBuffer *created) {
    CommandPool *pool = (CommandPool *)(uintptr_t)info->commandPool;
    EACH (VkCommandBuffer, commands, created, info->commandBufferCount) {
        *commands = malloc(sizeof **commands);
        if (!*commands) return VK_ERROR_OUT_OF_HOST_MEMORY;
        **commands = (struct VkCommandBuffer_T){{ICD_LOADER_MAGIC}, pool->first};
        pool->first = *commands;
    }
    return VK_SUCCESS;
}

static void free_command_buffers(VkDevice device, uint64_t pool, uint32_t count,
                                 const VkCommandBuffer *freed) {
    EACH (const VkCommandBuffer, commands, freed, count) {
        VkCommandBuffer *link = &((CommandPool *)(uintptr_t)pool)->first;
        while (*link && *link != *commands) link = &(*link)->next;
        if (*link) *link = (*link)->next;
        free(*commands);
    }
}

static void destroy_command_pool(VkDevice device, uint64_t handle, const VkAllocationCallbacks *allocator) {
    CommandPool *pool = (CommandPool *)(uintptr_t)handle;
    for (VkCommandBuffer commands = pool ? pool->first : NULL, next; commands; commands = next) {
        next = commands->next;
        free(commands);
    }
    free(pool);
}

static VkResult allocate_sets(VkDevice device, const VkDescriptorSetAllocateInfo *info, uint64_t *created) {
    return hand_out(device, info->descriptorSetCount, created);
}

static void get_requirements(VkDevice device, uint64_t object, VkMemoryRequirements *needed) {
    *needed = (VkMemoryRequirements){DRIVER_BUFFER_SPACING, 1, 1};
}

static VkDeviceAddress get_address(VkDevice device, const VkBufferDeviceAddressInfo *info) {
    return (uint64_t)info->buffer * DRIVER_BUFFER_SPACING;
}

static const DriverFunction functions[] = {
    OFFER(CreateCommandPool, create_command_pool),
    OFFER(DestroyCommandPool, destroy_command_pool),
    OFFER(ResetCommandPool, do_nothing),
    OFFER(AllocateCommandBuffers, allocate_command_buffers),
    OFFER(FreeCommandBuffers, free_command_buffers),
    OFFER(BeginCommandBuffer, do_nothing),
    OFFER(EndCommandBuffer, do_nothing),
    OFFER(ResetCommandBuffer, do_nothing),
    OFFER(QueueSubmit2, do_nothing),
    OFFER(QueueWaitIdle, do_nothing),
    OFFER(AllocateMemory, create_object),
    OFFER(FreeMemory, do_nothing),
    OFFER(CreateBuffer, create_object),
    OFFER(CreateBufferView, create_object),
    OFFER(CreateImage, create_object),
    OFFER(CreateImageView, create_object),
    OFFER(GetBufferMemoryRequirements, get_requirements),
    OFFER(GetImageMemoryRequirements, get_requirements),
    OFFER(BindBufferMemory, do_nothing),
    OFFER(BindImageMemory, do_nothing),
    OFFER(GetBufferDeviceAddress, get_address),
    OFFER(CreateDescriptorPool, create_object),
    OFFER(ResetDescriptorPool, do_nothing),
    OFFER(AllocateDescriptorSets, allocate_sets),
    OFFER(FreeDescriptorSets, do_nothing),
    OFFER(UpdateDescriptorSets, do_nothing),
    OFFER(CreateDescriptorUpdateTemplate, create_object),
    OFFER(UpdateDescriptorSetWithTemplate, do_nothing),
    OFFER(CreateFramebuffer, create_object),
    OFFER(CreateQueryPool, create_object),
};

PFN_vkVoidFunction find_recording_function(const char *name) {
    return find_function(functions, COUNT_OF(functions), name);
}
