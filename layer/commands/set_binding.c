// vkCmdBindDescriptorSets.
#include "layer/commands/set_binding.h"

#include "interface_match/draw/binding_commands.h"
#include "layer/descriptors/sets.h"

void change_set_layout(BindPoint *point, uint32_t number, const PipelineLayout *layout) {
    if (layout) point->dirty_sets |= disturb_sets(point->sets, point->set_count, number, layout);
    point->set_count = MAX(point->set_count, number + 1);
}

void place_unknown_sets(BindPoint *point, uint32_t first, uint32_t count) {
    for (uint32_t number = first; number < SET_LIMIT && number - first < count; number++)
        place_set(point, number, (BoundSet){.source = SET_UNKNOWN});
}

typedef void BindingReport(const Match *match, const SetsBinding *binding);

typedef struct BindingFault {
    BindingReport *report;
    SetsBinding binding;
} BindingFault;

static void say_binding_is_unfit(Check *check, const void *context) {
    const BindingFault *fault = context;
    SetsBinding binding = fault->binding;
    if (binding.set) binding.set_name = mention_set(check, binding.set);
    fault->report(&check->match, &binding);
}

// False if there is a finding.
static bool judge_binding(Call *call, BindingReport *report, const SetsBinding *binding) {
    const uint64_t parts[] = {(uintptr_t)report, binding->layout->key,
                              (uint64_t)binding->first << 32 | binding->index,
                              (uint64_t)binding->offset_count << 1 | binding->is_null,
                              binding->set ? binding->set->layout->key : 0};
    return judge_call(call, key_with_bytes(1, parts, sizeof parts), say_binding_is_unfit,
                      &(BindingFault){report, *binding});
}

static BoundSet bound_from_pool(TrackedSet *set, const PipelineLayout *layout, uint32_t number) {
    return (BoundSet){.key = layout->set_keys[number].compatible,
                      .set = &set->contents,
                      .layout = layout,
                      .handle = set->named.handle,
                      .serial = set->serial,
                      .source = SET_FROM_POOL};
}

// Returns a mask of the sets, from the first one on, that can be bound as they are.
static uint32_t judge_sets(Call *call, SetsBinding binding, const VkDescriptorSet *handles) {
    const PipelineLayout *layout = binding.layout;
    if ((uint64_t)binding.first + binding.count > layout->set_count) {
        judge_binding(call, report_sets_past_layout, &binding);
        return 0;
    }
    LayerDevice *device = call->device;
    uint32_t fitting = 0;
    bool knows_all = true;
    for (; binding.index < binding.count; binding.index++) {
        const TrackedSet *set = find_set(device, handles[binding.index]);
        const SetLayout *expected = layout->sets[binding.first + binding.index];
        binding.set = set ? &set->contents : NULL;
        binding.is_null = !handles[binding.index];
        if (binding.is_null && device->description->features.graphicsPipelineLibrary) continue;
        if (!set || !expected || set->layout_key != expected->key) {
            knows_all = false;
            if (set ? expected != NULL : binding.is_null || !atomic_load(&device->objects.has_lost_sets))
                judge_binding(call, report_unfit_set, &binding);
            continue;
        }
        if (binding.index < SET_LIMIT) fitting |= 1U << binding.index;
        uint64_t end = (uint64_t)binding.offsets_taken + set->dynamic_count;
        if (knows_all && set->dynamic_count && end <= binding.offset_count &&
            !do_offsets_fit(device->description, binding.set, binding.offsets + binding.offsets_taken))
            judge_binding(call, report_unfit_offsets, &binding);
        binding.offsets_taken = saturate(end);
    }
    binding.set = NULL;
    if (knows_all && binding.offsets_taken != binding.offset_count)
        judge_binding(call, report_offset_count, &binding);
    return fitting;
}

// Also for what is out of the ordinary, and valid.
static NOINLINE bool bind_sets_with_care(CommandBuffer *commands, const CommandName *command,
                                         VkShaderStageFlags stages, SetsBinding binding,
                                         const VkDescriptorSet *handles) {
    if (!handles) return true;
    if (!binding.offsets) binding.offset_count = 0;
    Call call = call_in(commands, command);
    uint32_t fitting = binding.layout ? judge_sets(&call, binding, handles) : 0;
    if (call.is_withheld) return false;
    EACH_POINT_OF(point, commands, stages)
    for (uint32_t i = 0; i < binding.count && (uint64_t)binding.first + i < SET_LIMIT; i++) {
        uint32_t number = binding.first + i;
        bool may_be_null = commands->device->description->features.graphicsPipelineLibrary;
        if (fitting >> i & 1)
            place_set(point, number,
                      bound_from_pool(find_set(commands->device, handles[i]), binding.layout, number));
        else if (handles[i] || !may_be_null)
            place_unknown_sets(point, number, 1);
    }
    return true;
}

// The set, if it and its dynamic offsets are plainly in order. Takes those off the binding.
static ALWAYS_INLINE TrackedSet *plain_set(CommandBuffer *commands, SetsBinding *binding, uint32_t number,
                                           VkDescriptorSet handle) {
    TrackedSet *set = find_set(commands->device, handle);
    if (UNLIKELY(!set || set->layout_key != binding->layout->set_keys[number].own)) return NULL;
    if (!set->dynamic_count) return set;
    if (set->dynamic_count > binding->offset_count - binding->offsets_taken || !binding->offsets ||
        !do_offsets_fit(commands->device->description, &set->contents,
                        binding->offsets + binding->offsets_taken))
        return NULL;
    binding->offsets_taken += set->dynamic_count;
    return set;
}

// False if there is more to it; then nothing has changed.
static ALWAYS_INLINE bool bind_plain_sets(CommandBuffer *commands, BindPoint *point, SetsBinding binding,
                                          const VkDescriptorSet *handles) {
    const PipelineLayout *layout = binding.layout;
    if (UNLIKELY(!layout || !handles ||
                 (uint64_t)binding.first + binding.count > MIN(layout->set_count, SET_LIMIT)))
        return false;
    TrackedSet *sets[SET_LIMIT];
    for (uint32_t i = 0; i < binding.count; i++) {
        sets[i] = plain_set(commands, &binding, binding.first + i, handles[i]);
        if (UNLIKELY(!sets[i])) return false;
    }
    if (UNLIKELY(binding.offsets_taken != binding.offset_count)) return false;
    for (uint32_t i = 0; i < binding.count; i++)
        place_set(point, binding.first + i, bound_from_pool(sets[i], layout, binding.first + i));
    return true;
}

static ALWAYS_INLINE bool bind_sets(CommandBuffer *commands, VkPipelineBindPoint where,
                                    VkPipelineLayout layout, uint32_t first, uint32_t count,
                                    const VkDescriptorSet *handles, uint32_t offset_count,
                                    const uint32_t *offsets) {
    static const CommandName command = {"vkCmdBindDescriptorSets", "vkCmdBindDescriptorSets"};
    BindPoint *point = bind_point(commands, where);
    if (UNLIKELY(!point)) return true;
    const PipelineLayout *known = find_layout(commands, layout);
#define BINDING                                                                                              \
    (SetsBinding) {                                                                                          \
        .layout = known, .first = first, .count = count, .offsets = offsets, .offset_count = offset_count    \
    }
    return LIKELY(bind_plain_sets(commands, point, BINDING, handles)) ||
           bind_sets_with_care(commands, &command, stages_of_point((PointIndex)(point - commands->points)),
                               BINDING, handles);
#undef BINDING
}

static bool bind_sets2(CommandBuffer *commands, const char *name, const VkBindDescriptorSetsInfo *info) {
    SetsBinding binding = {.layout = find_layout(commands, info->layout),
                           .first = info->firstSet,
                           .count = info->descriptorSetCount,
                           .offsets = info->pDynamicOffsets,
                           .offset_count = info->dynamicOffsetCount};
    EACH_POINT_OF(point, commands, info->stageFlags)
    if (!bind_plain_sets(commands, point, binding, info->pDescriptorSets))
        return bind_sets_with_care(commands, COMMAND_NAME(name, "VkBindDescriptorSetsInfo"), info->stageFlags,
                                   binding, info->pDescriptorSets);
    return true;
}

COMMAND_HOOK(CmdBindDescriptorSets,
             (VkPipelineBindPoint point, VkPipelineLayout layout, uint32_t first, uint32_t count,
              const VkDescriptorSet *sets, uint32_t offset_count, const uint32_t *offsets),
             (point, layout, first, count, sets, offset_count, offsets),
             bind_sets(commands, point, layout, first, count, sets, offset_count, offsets))
COMMAND_HOOK(CmdBindDescriptorSets2, (const VkBindDescriptorSetsInfo *info), (info),
             bind_sets2(commands, "vkCmdBindDescriptorSets2", info))
COMMAND_HOOK(CmdBindDescriptorSets2KHR, (const VkBindDescriptorSetsInfo *info), (info),
             bind_sets2(commands, "vkCmdBindDescriptorSets2KHR", info))

const Hook set_binding_hooks[] = {
    HOOK(CmdBindDescriptorSets), HOOK(CmdBindDescriptorSets2), HOOK(CmdBindDescriptorSets2KHR), {0}};
