// The life of command pools and command buffers.
#include "layer/commands/graphics.h"

#include <stdlib.h>

typedef struct CommandPool {
    CommandBuffer *first;
} CommandPool;

// Of all devices, so that a command needs one look-up.
HandleMap command_buffers;

void lose_command_buffer(CommandBuffer *commands) {
    if (!commands->is_lost)
        report_lack_of_memory(&commands->device->instance->messenger, "the rest of a command buffer");
    commands->is_lost = true;
}

void forget_bindings(CommandBuffer *commands) {
    EACH (BindPoint, point, commands->points, POINT_COUNT) {
        memset(point->sets, 0, point->set_count * sizeof *point->sets);
        memset(point, 0, offsetof(BindPoint, pushed) + offsetof(PushedWords, earlier_keys));
        point->dirty = DIRTY_ALL;
    }
    forget_graphics_state(commands);
}

static void reset(CommandBuffer *commands) {
    forget_bindings(commands);
    refresh_held(&commands->held, &commands->device->tracker);
    end_rendering(commands);
    commands->graphics.has_mesh_query = false;
    commands->is_lost = false;
    commands->heaps = 0;
    commands->label = ABSENT;
    commands->labels.count = commands->late_uses.count = commands->secondaries.count = 0;
}

static void delete_command_buffer(CommandBuffer *commands) {
    handle_map_remove(&command_buffers, commands->named.handle, commands);
    *commands->link = commands->next;
    if (commands->next) commands->next->link = commands->link;
    release_held(&commands->held, &commands->device->tracker);
    forget_name(&commands->device->objects, &commands->named);
    EACH (BindPoint, point, commands->points, POINT_COUNT) free(point->pushed_set.storage.items);
    free(commands->labels.items);
    free(commands->late_uses.items);
    free((void *)commands->secondaries.items);
    free(commands);
}

static void delete_pool(void *context, void *object) {
    (void)context;
    CommandPool *pool = object;
    for (CommandBuffer *commands = pool->first, *next; commands; commands = next) {
        next = commands->next;
        delete_command_buffer(commands);
    }
    free(pool);
}

void forget_all_command_pools(LayerDevice *device) {
    handle_map_clear(&device->objects.command_pools, delete_pool, NULL);
}

static CommandPool *find_pool(LayerDevice *device, VkCommandPool handle) {
    return handle_map_find(&device->objects.command_pools, HANDLE_BITS(handle));
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateCommandPool(VkDevice handle,
                                                             const VkCommandPoolCreateInfo *info,
                                                             const VkAllocationCallbacks *allocator,
                                                             VkCommandPool *created) {
    LayerDevice *device = find_device(handle);
    VkResult result = device->next.CreateCommandPool(handle, info, allocator, created);
    if (result != VK_SUCCESS || !device->checks_draws) return result;
    CommandPool *pool = os_allocate(sizeof *pool);
    if (pool) *pool = (CommandPool){0};
    if (pool && handle_map_put(&device->objects.command_pools, HANDLE_BITS(*created), pool)) return result;
    free(pool);
    report_lack_of_memory(&device->instance->messenger, "the command buffers of a new pool");
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyCommandPool(VkDevice handle, VkCommandPool object,
                                                          const VkAllocationCallbacks *allocator) {
    LayerDevice *device = find_device(handle);
    CommandPool *pool = find_pool(device, object);
    if (pool) {
        handle_map_remove(&device->objects.command_pools, HANDLE_BITS(object), pool);
        delete_pool(NULL, pool);
    }
    device->next.DestroyCommandPool(handle, object, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandPool(VkDevice handle, VkCommandPool object,
                                                            VkCommandPoolResetFlags flags) {
    LayerDevice *device = find_device(handle);
    const CommandPool *pool = find_pool(device, object);
    for (CommandBuffer *commands = pool ? pool->first : NULL; commands; commands = commands->next)
        reset(commands);
    return device->next.ResetCommandPool(handle, object, flags);
}

static bool add_command_buffer(LayerDevice *device, CommandPool *pool, VkCommandBuffer handle,
                               bool is_secondary) {
    CommandBuffer *commands = os_allocate(sizeof *commands);
    if (!commands) return false;
    memset(commands, 0, sizeof *commands);
    commands->named.handle = (uintptr_t)handle;
    commands->device = device;
    commands->is_secondary = is_secondary;
    commands->next = pool->first;
    commands->link = &pool->first;
    if (pool->first) pool->first->link = &commands->next;
    pool->first = commands;
    reset(commands);
    if (handle_map_put(&command_buffers, (uintptr_t)handle, commands)) return true;
    delete_command_buffer(commands);
    return false;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateCommandBuffers(VkDevice handle,
                                                                  const VkCommandBufferAllocateInfo *info,
                                                                  VkCommandBuffer *created) {
    LayerDevice *device = find_device(handle);
    VkResult result = device->next.AllocateCommandBuffers(handle, info, created);
    CommandPool *pool = result == VK_SUCCESS ? find_pool(device, info->commandPool) : NULL;
    for (uint32_t i = 0; pool && i < info->commandBufferCount; i++)
        if (!add_command_buffer(device, pool, created[i], info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY))
            report_lack_of_memory(&device->instance->messenger, "a new command buffer");
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_FreeCommandBuffers(VkDevice handle, VkCommandPool pool, uint32_t count,
                                                          const VkCommandBuffer *freed) {
    EACH (const VkCommandBuffer, object, freed, count) {
        CommandBuffer *commands = find_command_buffer(*object);
        if (commands) delete_command_buffer(commands);
    }
    find_device(handle)->next.FreeCommandBuffers(handle, pool, count, freed);
}

static void inherit(CommandBuffer *commands, const VkCommandBufferBeginInfo *info) {
    const VkCommandBufferInheritanceDescriptorHeapInfoEXT *heaps = find_chained(
        info->pInheritanceInfo->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_DESCRIPTOR_HEAP_INFO_EXT);
    if (heaps && heaps->pResourceHeapBindInfo) commands->heaps |= HEAP_OF_RESOURCES;
    if (heaps && heaps->pSamplerHeapBindInfo) commands->heaps |= HEAP_OF_SAMPLERS;
    if (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
        inherit_rendering(commands, info->pInheritanceInfo);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_BeginCommandBuffer(VkCommandBuffer handle,
                                                              const VkCommandBufferBeginInfo *info) {
    CommandBuffer *commands = find_command_buffer(handle);
    if (commands) reset(commands);
    if (commands && commands->is_secondary && info->pInheritanceInfo) inherit(commands, info);
    return find_device(handle)->next.BeginCommandBuffer(handle, info);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetCommandBuffer(VkCommandBuffer handle,
                                                              VkCommandBufferResetFlags flags) {
    CommandBuffer *commands = find_command_buffer(handle);
    if (commands) reset(commands);
    return find_device(handle)->next.ResetCommandBuffer(handle, flags);
}

const Hook command_buffer_hooks[] = {HOOK(CreateCommandPool),  HOOK(DestroyCommandPool),
                                     HOOK(ResetCommandPool),   HOOK(AllocateCommandBuffers),
                                     HOOK(FreeCommandBuffers), HOOK(BeginCommandBuffer),
                                     HOOK(ResetCommandBuffer), {0}};
