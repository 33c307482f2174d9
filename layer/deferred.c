#include "layer/deferred.h"

#include <stdlib.h>

typedef struct DeferredBatch {
    struct DeferredBatch *next;
    VkDeferredOperationKHR operation;
    const VkPipeline *created;
    uint32_t count;
    Outcome outcomes[];
} DeferredBatch;

// The application's array is read only in the call that tells it of the completion: it may be gone later.
// Several threads may learn of it at once, so each waits here until the pipelines are tracked.
static void settle(LayerDevice *device, VkDeferredOperationKHR operation, bool has_just_completed) {
    os_lock(&device->deferred_lock);
    DeferredBatch **at = &device->deferred;
    while (*at && (*at)->operation != operation) at = &(*at)->next;
    DeferredBatch *batch = *at;
    if (batch) *at = batch->next;
    for (uint32_t i = 0; batch && i < batch->count; i++)
        track_outcome(device, batch->outcomes[i], VK_OBJECT_TYPE_PIPELINE,
                      has_just_completed ? &batch->created[i] : NULL);
    os_unlock(&device->deferred_lock);
    free(batch);
}

void track_when_complete(const Batch *batch, const Outcome *outcomes) {
    LayerDevice *device = batch->device;
    settle(device, batch->operation, false);
    DeferredBatch *deferred = os_allocate(sizeof *deferred + batch->count * sizeof *outcomes);
    if (!deferred) {
        EACH (const Outcome, outcome, outcomes, batch->count)
            record_release(&device->tracker, outcome->record);
        report_lack_of_memory(&device->instance->messenger, "later uses of a new object");
        return;
    }
    memcpy(deferred->outcomes, outcomes, batch->count * sizeof *outcomes);
    deferred->operation = batch->operation;
    deferred->created = batch->created;
    deferred->count = batch->count;
    os_lock(&device->deferred_lock);
    deferred->next = device->deferred;
    device->deferred = deferred;
    os_unlock(&device->deferred_lock);
}

void forget_deferred_batches(LayerDevice *device) {
    while (device->deferred) settle(device, device->deferred->operation, false);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_DeferredOperationJoinKHR(VkDevice handle,
                                                                    VkDeferredOperationKHR operation) {
    LayerDevice *device = find_device(handle);
    VkResult result = device->next.DeferredOperationJoinKHR(handle, operation);
    if (result == VK_SUCCESS) settle(device, operation, true);
    return result;
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_GetDeferredOperationResultKHR(VkDevice handle,
                                                                         VkDeferredOperationKHR operation) {
    LayerDevice *device = find_device(handle);
    VkResult result = device->next.GetDeferredOperationResultKHR(handle, operation);
    if (result != VK_NOT_READY) settle(device, operation, true);
    return result;
}

static VKAPI_ATTR void VKAPI_CALL hook_DestroyDeferredOperationKHR(VkDevice handle,
                                                                   VkDeferredOperationKHR operation,
                                                                   const VkAllocationCallbacks *allocator) {
    LayerDevice *device = find_device(handle);
    settle(device, operation, false);
    device->next.DestroyDeferredOperationKHR(handle, operation, allocator);
}

const Hook deferred_hooks[] = {HOOK(DeferredOperationJoinKHR),
                               HOOK(GetDeferredOperationResultKHR),
                               HOOK(DestroyDeferredOperationKHR),
                               {0}};
