#include "layer/descriptors/sets.h"

#include "interface_match/draw/updates.h"
#include "layer/call.h"
#include "layer/hooks.h"

#include <stdlib.h>

typedef struct DescriptorPool {
    TrackedSet *first;
} DescriptorPool;

const char *mention_set(Check *check, const DescriptorSet *set) {
    if (set->layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT) return NULL;
    return mention(check, VK_OBJECT_TYPE_DESCRIPTOR_SET, "set", &((const TrackedSet *)set)->named);
}

static void delete_set(LayerDevice *device, TrackedSet *set) {
    handle_map_remove(&device->objects.sets, set->named.handle, set);
    *set->link = set->next;
    if (set->next) set->next->link = set->link;
    forget_name(&device->objects, &set->named);
    record_release(&device->tracker, set->layout);
    free(set);
}

static void empty_pool(LayerDevice *device, DescriptorPool *pool) {
    if (!pool || !pool->first) return;
    for (TrackedSet *set = pool->first, *next; set; set = next) {
        next = set->next;
        delete_set(device, set);
    }
    atomic_fetch_add(&device->objects.destructions, SET_DESTRUCTION);
}

static void delete_pool(void *device, void *pool) {
    empty_pool(device, pool);
    free(pool);
}

void forget_all_sets(LayerDevice *device) {
    handle_map_clear(&device->objects.descriptor_pools, delete_pool, device);
    handle_map_clear(&device->objects.sets, NULL, NULL);
}

static DescriptorPool *find_pool(LayerDevice *device, VkDescriptorPool handle) {
    return handle_map_find(&device->objects.descriptor_pools, HANDLE_BITS(handle));
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDescriptorPool(VkDevice handle,
                                                                const VkDescriptorPoolCreateInfo *info,
                                                                const VkAllocationCallbacks *allocator,
                                                                VkDescriptorPool *created) {
    LayerDevice *device = find_device(handle);
    VkResult result = device->next.CreateDescriptorPool(handle, info, allocator, created);
    if (result != VK_SUCCESS || !device->checks_draws) return result;
    DescriptorPool *pool = os_allocate(sizeof *pool);
    if (pool) *pool = (DescriptorPool){0};
    if (pool && handle_map_put(&device->objects.descriptor_pools, HANDLE_BITS(*created), pool)) return result;
    free(pool);
    report_lack_of_memory(&device->instance->messenger, "the sets of a new descriptor pool");
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyDescriptorPool(VkDevice handle, VkDescriptorPool object,
                                                             const VkAllocationCallbacks *allocator) {
    LayerDevice *device = find_device(handle);
    DescriptorPool *pool = find_pool(device, object);
    if (pool) handle_map_remove(&device->objects.descriptor_pools, HANDLE_BITS(object), pool);
    delete_pool(device, pool);
    device->next.DestroyDescriptorPool(handle, object, allocator);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_ResetDescriptorPool(VkDevice handle, VkDescriptorPool object,
                                                               VkDescriptorPoolResetFlags flags) {
    LayerDevice *device = find_device(handle);
    empty_pool(device, find_pool(device, object));
    return device->next.ResetDescriptorPool(handle, object, flags);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_FreeDescriptorSets(VkDevice handle, VkDescriptorPool pool,
                                                              uint32_t count, const VkDescriptorSet *freed) {
    LayerDevice *device = find_device(handle);
    EACH (const VkDescriptorSet, object, freed, count) {
        TrackedSet *set = find_set(device, *object);
        if (set) delete_set(device, set);
    }
    atomic_fetch_add(&device->objects.destructions, SET_DESTRUCTION);
    return device->next.FreeDescriptorSets(handle, pool, count, freed);
}

// One of the sets of a call.
typedef struct Request {
    uint32_t index, variable_count;
    Record *layout; // a reference; NULL if it is not known
} Request;

static Request read_request(LayerDevice *device, const VkDescriptorSetAllocateInfo *info, uint32_t index) {
    const VkDescriptorSetVariableDescriptorCountAllocateInfo *counts =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_VARIABLE_DESCRIPTOR_COUNT_ALLOCATE_INFO);
    return (Request){.index = index,
                     .variable_count =
                         counts && counts->pDescriptorCounts && index < counts->descriptorSetCount
                             ? counts->pDescriptorCounts[index]
                             : 0,
                     .layout = tracker_find(&device->tracker, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT,
                                            HANDLE_BITS(info->pSetLayouts[index]))};
}

static void say_request_is_unfit(Check *check, const void *context) {
    const Request *request = context;
    report_allocation_fault(&check->match, request->index, request->layout->value, request->variable_count);
}

// Takes over the request's reference. NULL if the set cannot be followed.
static TrackedSet *prepare_set(Call *call, Request request) {
    LayerDevice *device = call->device;
    const SetLayout *layout = request.layout ? request.layout->value : NULL;
    TrackedSet *set = NULL;
    if (layout && !is_allocatable(layout, request.variable_count)) {
        judge_call(call, key_with_value(layout->key, request.variable_count), say_request_is_unfit, &request);
    } else if (layout) {
        uint32_t count = descriptors_to_allocate(layout, request.variable_count);
        if (layout->descriptor_count < UINT32_MAX)
            set = os_allocate(sizeof *set + array_size(count, sizeof(Descriptor)));
        if (!set) report_lack_of_memory(&device->instance->messenger, "a new descriptor set");
    }
    if (!set) {
        record_release(&device->tracker, request.layout);
        return NULL;
    }
    start_descriptor_set(&set->contents, layout, request.variable_count, set->descriptors);
    set->layout_key =
        layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_DESCRIPTOR_BUFFER_BIT_EXT ? 0 : layout->key;
    set->dynamic_count = layout->dynamic_count;
    set->serial = atomic_fetch_add_explicit(&device->objects.sets_allocated, 1, memory_order_relaxed);
    // Until the driver has given it a handle, this is its place in the call.
    set->named = (Named){.handle = request.index};
    set->layout = request.layout;
    return set;
}

static void link_set(DescriptorPool *pool, TrackedSet *set) {
    set->next = pool->first;
    set->link = &pool->first;
    if (pool->first) pool->first->link = &set->next;
    pool->first = set;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_AllocateDescriptorSets(VkDevice handle,
                                                                  const VkDescriptorSetAllocateInfo *info,
                                                                  VkDescriptorSet *created) {
    static const CommandName command = {"vkAllocateDescriptorSets", "vkAllocateDescriptorSets"};
    LayerDevice *device = find_device(handle);
    DescriptorPool *pool = info->pSetLayouts ? find_pool(device, info->descriptorPool) : NULL;
    Call call = {.device = device, .command = &command};
    uint32_t prepared_count = 0;
    for (uint32_t i = 0; pool && i < info->descriptorSetCount; i++) {
        TrackedSet *set = prepare_set(&call, read_request(device, info, i));
        if (set) link_set(pool, set);
        prepared_count += set != NULL;
    }
    VkResult result = VK_ERROR_VALIDATION_FAILED_EXT;
    if (call.is_withheld)
        memset((void *)created, 0, info->descriptorSetCount * sizeof *created);
    else
        result = device->next.AllocateDescriptorSets(handle, info, created);
    bool has_lost = result == VK_SUCCESS && prepared_count < info->descriptorSetCount;
    for (TrackedSet *set = pool ? pool->first : NULL, *next; prepared_count--; set = next) {
        next = set->next;
        set->named.handle = result == VK_SUCCESS ? HANDLE_BITS(created[set->named.handle]) : 0;
        if (result == VK_SUCCESS && handle_map_put(&device->objects.sets, set->named.handle, set)) continue;
        if (result == VK_SUCCESS) report_lack_of_memory(&device->instance->messenger, "a new descriptor set");
        has_lost |= result == VK_SUCCESS;
        delete_set(device, set);
    }
    if (has_lost) atomic_store(&device->objects.has_lost_sets, true);
    return result;
}

const Hook descriptor_set_hooks[] = {HOOK(CreateDescriptorPool), HOOK(DestroyDescriptorPool),
                                     HOOK(ResetDescriptorPool),  HOOK(AllocateDescriptorSets),
                                     HOOK(FreeDescriptorSets),   {0}};
