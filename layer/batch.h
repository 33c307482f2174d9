// Commands that create several pipelines or shaders at once.
#pragma once

#include "layer/hooks.h"

typedef struct Batch {
    LayerDevice *device;
    const char *command;
    CheckFunction *check;
    // Calls the next layer with this batch's arguments.
    VkResult (*create)(const struct Batch *batch);
    uint32_t count;
    const void *infos;
    size_t info_size;
    size_t base_index_offset; // of basePipelineIndex in a create info; 0 if it has none
    VkPipelineCache cache;
    VkDeferredOperationKHR operation;
    const VkAllocationCallbacks *allocator;
    void *created;
    bool makes_shaders;  // and not pipelines
    const void *context; // for Check.batch_context
                         // Runs after the elements have been checked. May be NULL.
    void (*check_together)(const struct Batch *batch, Outcome *outcomes);
} Batch;

// Unless something is withheld, the call goes down unchanged. Otherwise those handles are null, and the
// rest are created as the specification asks of a batch in which some fail.
VkResult create_batch(const Batch *batch);

// `flags`, or those that a VkPipelineCreateFlags2CreateInfo in the chain puts in their place.
VkPipelineCreateFlags2 pipeline_flags(const void *next, VkPipelineCreateFlags flags);

// Defines hook_<Name>. vkDestroyPipeline is hooked already.
#define PIPELINES_HOOK(Name, Info, check_function)                                                           \
    static VkResult pass_down_##Name(const Batch *batch) {                                                   \
        return batch->device->next.Name(batch->device->handle, batch->cache, batch->count, batch->infos,     \
                                        batch->allocator, batch->created);                                   \
    }                                                                                                        \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_##Name(                                                       \
        VkDevice handle, VkPipelineCache cache, uint32_t count, const Info *infos,                           \
        const VkAllocationCallbacks *allocator, VkPipeline *created) {                                       \
        return create_batch(&(Batch){find_device(handle), "vk" #Name, check_function, pass_down_##Name,      \
                                     count, infos, sizeof *infos, offsetof(Info, basePipelineIndex), cache,  \
                                     VK_NULL_HANDLE, allocator, created});                                   \
    }

// The same for a command that takes a deferred operation.
#define DEFERRABLE_PIPELINES_HOOK(Name, Info, check_function, base_index_offset)                             \
    static VkResult pass_down_##Name(const Batch *batch) {                                                   \
        return batch->device->next.Name(batch->device->handle, batch->operation, batch->cache, batch->count, \
                                        batch->infos, batch->allocator, batch->created);                     \
    }                                                                                                        \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_##Name(                                                       \
        VkDevice handle, VkDeferredOperationKHR operation, VkPipelineCache cache, uint32_t count,            \
        const Info *infos, const VkAllocationCallbacks *allocator, VkPipeline *created) {                    \
        return create_batch(&(Batch){find_device(handle), "vk" #Name, check_function, pass_down_##Name,      \
                                     count, infos, sizeof *infos, base_index_offset, cache, operation,       \
                                     allocator, created});                                                   \
    }
