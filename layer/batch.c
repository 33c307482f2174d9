#include "layer/batch.h"

#include "layer/deferred.h"

#include <stdlib.h>

enum { SMALL_BATCH = 16 };

// How every create info in a batch begins. Of a data graph's wider flags, this has the low half.
typedef struct InfoHead {
    VkStructureType type;
    const void *next;
    VkFlags flags;
} InfoHead;

VkPipelineCreateFlags2 pipeline_flags(const void *next, VkPipelineCreateFlags flags) {
    const VkPipelineCreateFlags2CreateInfo *wide =
        find_chained(next, VK_STRUCTURE_TYPE_PIPELINE_CREATE_FLAGS_2_CREATE_INFO);
    return wide ? wide->flags : flags;
}

static const char *info_at(const Batch *batch, uint32_t index) {
    return (const char *)batch->infos + index * batch->info_size;
}

static char *handle_at(const Batch *batch, uint32_t index) {
    return (char *)batch->created + index * sizeof(uint64_t);
}

static VkPipelineCreateFlags2 flags_at(const Batch *batch, uint32_t index) {
    InfoHead head;
    memcpy(&head, info_at(batch, index), sizeof head);
    return batch->makes_shaders ? 0 : pipeline_flags(head.next, head.flags);
}

// The earlier element that this one derives from, or ABSENT.
static uint32_t base_of(const Batch *batch, uint32_t index) {
    if (!batch->base_index_offset || !(flags_at(batch, index) & VK_PIPELINE_CREATE_2_DERIVATIVE_BIT))
        return ABSENT;
    uint32_t base;
    memcpy(&base, info_at(batch, index) + batch->base_index_offset, sizeof base);
    return base < index ? base : ABSENT;
}

// A derivative fails with its base, and everything fails after one that asks for an early return.
static void spread_failures(const Batch *batch, Outcome *outcomes) {
    bool has_returned = false;
    for (uint32_t i = 0; i < batch->count; i++) {
        uint32_t base = base_of(batch, i);
        if (has_returned || (base != ABSENT && outcomes[base].is_withheld)) outcomes[i].is_withheld = true;
        if (outcomes[i].is_withheld && flags_at(batch, i) & VK_PIPELINE_CREATE_2_EARLY_RETURN_ON_FAILURE_BIT)
            has_returned = true;
    }
}

// The rest are created at once, because a deferred operation would outlive these copies.
static void create_the_rest(const Batch *batch, const Outcome *outcomes) {
    memset(batch->created, 0, batch->count * sizeof(uint64_t));
    char *infos = os_allocate(batch->count * (batch->info_size + sizeof(uint64_t) + sizeof(uint32_t)));
    if (!infos) return;
    Batch rest = *batch;
    rest.infos = infos;
    rest.created = memset(infos + batch->count * batch->info_size, 0, batch->count * sizeof(uint64_t));
    rest.operation = VK_NULL_HANDLE;
    rest.count = 0;
    uint32_t *new_indices = (uint32_t *)handle_at(&rest, batch->count);
    for (uint32_t i = 0; i < batch->count; i++) {
        if (outcomes[i].is_withheld) continue;
        char *copy = memcpy(infos + rest.count * batch->info_size, info_at(batch, i), batch->info_size);
        uint32_t base = base_of(batch, i);
        if (base != ABSENT) memcpy(copy + batch->base_index_offset, &new_indices[base], sizeof base);
        new_indices[i] = rest.count++;
    }
    if (rest.count) batch->create(&rest);
    for (uint32_t i = 0; i < batch->count; i++)
        if (!outcomes[i].is_withheld)
            memcpy(handle_at(batch, i), handle_at(&rest, new_indices[i]), sizeof(uint64_t));
    free(infos);
}

static bool is_any_withheld(const Outcome *outcomes, uint32_t count) {
    EACH (const Outcome, outcome, outcomes, count)
        if (outcome->is_withheld) return true;
    return false;
}

static void check_element(Check *check, const void *context) {
    const Batch *batch = context;
    check->batch_context = batch->context;
    batch->check(check, info_at(batch, check->element));
}

static VkResult check_and_create(const Batch *batch, Outcome *outcomes) {
    for (uint32_t i = 0; i < batch->count; i++)
        run_check(batch->device, batch->command, i, check_element, batch, &outcomes[i]);
    if (batch->check_together) batch->check_together(batch, outcomes);
    if (!is_any_withheld(outcomes, batch->count)) return batch->create(batch);
    spread_failures(batch, outcomes);
    create_the_rest(batch, outcomes);
    return VK_ERROR_VALIDATION_FAILED_EXT;
}

VkResult create_batch(const Batch *batch) {
    if (!batch->infos || !batch->created) return batch->create(batch);
    Outcome few[SMALL_BATCH];
    Outcome *outcomes = batch->count <= SMALL_BATCH ? few : os_allocate(batch->count * sizeof *outcomes);
    if (!outcomes) {
        report_lack_of_memory(&batch->device->instance->messenger, batch->command);
        return batch->create(batch);
    }
    memset(outcomes, 0, batch->count * sizeof *outcomes);
    VkResult result = check_and_create(batch, outcomes);
    VkObjectType type = batch->makes_shaders ? VK_OBJECT_TYPE_SHADER_EXT : VK_OBJECT_TYPE_PIPELINE;
    if (result == VK_OPERATION_DEFERRED_KHR)
        track_when_complete(batch, outcomes);
    else
        for (uint32_t i = 0; i < batch->count; i++)
            track_outcome(batch->device, outcomes[i], type, handle_at(batch, i));
    if (outcomes != few) free(outcomes);
    return result;
}

DESTROY_HOOK(DestroyPipeline, VkPipeline, VK_OBJECT_TYPE_PIPELINE)

const Hook pipeline_hooks[] = {HOOK(DestroyPipeline), {0}};
