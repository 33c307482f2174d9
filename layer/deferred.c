#include "layer/deferred.h"

#include <stdlib.h>

typedef struct DeferredBatch {
    struct DeferredBatch *next;
    VkDeferredOperationKHR operation;
    const VkPipeline *created;
    uint32_t count;
    Outcome outcomes[];
} DeferredBatch;

static DeferredBatch *take_batch(LayerDevice *device, VkDeferredOperationKHR operation) {
    os_lock(&device->lock);
    DeferredBatch **at = &device->deferred;
    while (*at && (*at)->operation != operation) at = &(*at)->next;
    DeferredBatch *batch = *at;
    if (batch) *at = batch->next;
    os_unlock(&device->lock);
    return batch;
}

// The application's array is read only in the call that tells it of the completion: it may be gone later.
static void settle(LayerDevice *device, VkDeferredOperationKHR operation, bool has_just_completed) {
    DeferredBatch *batch = take_batch(device, operation);
    for (uint32_t i = 0; batch && i < batch->count; i++)
        track_outcome(device, batch->outcomes[i], VK_OBJECT_TYPE_PIPELINE,
                      has_just_completed ? &batch->created[i] : NULL);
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
    os_lock(&device->lock);
    deferred->next = device->deferred;
    device->deferred = deferred;
    os_unlock(&device->lock);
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
