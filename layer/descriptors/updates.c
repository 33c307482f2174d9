// vkUpdateDescriptorSets, and update templates.
#include "layer/descriptors/sets.h"
#include "layer/descriptors/writes.h"
#include "layer/hooks.h"

#include <stdlib.h>

static void apply_copy(Call *call, const VkCopyDescriptorSet *copy) {
    TrackedSet *from = find_set(call->device, copy->srcSet), *to = find_set(call->device, copy->dstSet);
    if (!to) return;
    UpdateTarget source = {.binding = copy->srcBinding,
                           .element = copy->srcArrayElement,
                           .count = copy->descriptorCount,
                           .type = VK_DESCRIPTOR_TYPE_MAX_ENUM};
    UpdateTarget target = {.binding = copy->dstBinding,
                           .element = copy->dstArrayElement,
                           .count = copy->descriptorCount,
                           .type = VK_DESCRIPTOR_TYPE_MAX_ENUM};
    UpdateCursor source_cursor, target_cursor;
    if (!from || !locate_or_report(call, &from->contents, &source, UPDATE_COPIES_FROM, &source_cursor) ||
        atomic_load(&from->contents.is_in_doubt)) {
        atomic_store(&to->contents.is_in_doubt, true);
        return;
    }
    if (source_cursor.binding->type != VK_DESCRIPTOR_TYPE_MUTABLE_EXT)
        target.type = source_cursor.binding->type;
    if (locate_or_report(call, &to->contents, &target, UPDATE_COPIES_TO, &target_cursor))
        copy_descriptors(&to->contents, target_cursor, &from->contents, source_cursor, copy->descriptorCount);
}

static VKAPI_ATTR void VKAPI_CALL hook_UpdateDescriptorSets(VkDevice handle, uint32_t write_count,
                                                            const VkWriteDescriptorSet *writes,
                                                            uint32_t copy_count,
                                                            const VkCopyDescriptorSet *copies) {
    static const CommandName command = {"vkUpdateDescriptorSets", "vkUpdateDescriptorSets"};
    Call call = {.device = find_device(handle), .command = &command};
    EACH (const VkWriteDescriptorSet, write, writes, write_count) {
        TrackedSet *set = find_set(call.device, write->dstSet);
        if (set) apply_write(&call, &set->contents, write);
    }
    EACH (const VkCopyDescriptorSet, copy, copies, copy_count) apply_copy(&call, copy);
    if (!call.is_withheld)
        call.device->next.UpdateDescriptorSets(handle, write_count, writes, copy_count, copies);
}

static void track_template(LayerDevice *device, const VkDescriptorUpdateTemplateCreateInfo *info,
                           VkDescriptorUpdateTemplate handle) {
    uint32_t count = info->pDescriptorUpdateEntries ? info->descriptorUpdateEntryCount : 0;
    os_lock(&device->objects.lock);
    UpdateTemplate *template = find_template(device, handle);
    if (template) {
        template->creation_count++;
    } else if ((template = os_allocate(sizeof *template + array_size(count, sizeof *template->entries)))) {
        *template = (UpdateTemplate){
            .bind_point = info->pipelineBindPoint, .creation_count = 1, .entry_count = count};
        if (count)
            memcpy(template->entries, info->pDescriptorUpdateEntries, count * sizeof *template->entries);
        if (!handle_map_put(&device->objects.templates, HANDLE_BITS(handle), template)) {
            free(template);
            template = NULL;
        }
    }
    os_unlock(&device->objects.lock);
    if (!template)
        report_lack_of_memory(&device->instance->messenger, "the sets that a new template updates");
}

static void forget_template(LayerDevice *device, VkDescriptorUpdateTemplate handle) {
    os_lock(&device->objects.lock);
    UpdateTemplate *template = find_template(device, handle);
    if (template && !--template->creation_count) {
        handle_map_remove(&device->objects.templates, HANDLE_BITS(handle), template);
        free(template);
    }
    os_unlock(&device->objects.lock);
}

static void free_template(void *context, void *template) {
    (void)context;
    free(template);
}

void forget_all_templates(Objects *objects) {
    handle_map_clear(&objects->templates, free_template, NULL);
}

// False if the call is to be withheld.
static bool update_with_template(LayerDevice *device, const char *name, VkDescriptorSet set_handle,
                                 VkDescriptorUpdateTemplate handle, const void *data) {
    Call call = {.device = device, .command = COMMAND_NAME(name, "vkUpdateDescriptorSetWithTemplate")};
    TrackedSet *set = find_set(device, set_handle);
    const UpdateTemplate *template = find_template(device, handle);
    if (set && template) apply_template(&call, &set->contents, template, data);
    if (set && !template) atomic_store(&set->contents.is_in_doubt, true);
    return !call.is_withheld;
}

#define TEMPLATE_HOOKS(suffix)                                                                               \
    static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateDescriptorUpdateTemplate##suffix(                       \
        VkDevice handle, const VkDescriptorUpdateTemplateCreateInfo *info,                                   \
        const VkAllocationCallbacks *allocator, VkDescriptorUpdateTemplate *created) {                       \
        LayerDevice *device = find_device(handle);                                                           \
        VkResult result =                                                                                    \
            device->next.CreateDescriptorUpdateTemplate##suffix(handle, info, allocator, created);           \
        if (result == VK_SUCCESS && device->checks_draws) track_template(device, info, *created);            \
        return result;                                                                                       \
    }                                                                                                        \
    static VKAPI_ATTR void VKAPI_CALL hook_DestroyDescriptorUpdateTemplate##suffix(                          \
        VkDevice handle, VkDescriptorUpdateTemplate object, const VkAllocationCallbacks *allocator) {        \
        LayerDevice *device = find_device(handle);                                                           \
        forget_template(device, object);                                                                     \
        device->next.DestroyDescriptorUpdateTemplate##suffix(handle, object, allocator);                     \
    }                                                                                                        \
    static VKAPI_ATTR void VKAPI_CALL hook_UpdateDescriptorSetWithTemplate##suffix(                          \
        VkDevice handle, VkDescriptorSet set, VkDescriptorUpdateTemplate object, const void *data) {         \
        LayerDevice *device = find_device(handle);                                                           \
        if (update_with_template(device, "vkUpdateDescriptorSetWithTemplate" #suffix, set, object, data))    \
            device->next.UpdateDescriptorSetWithTemplate##suffix(handle, set, object, data);                 \
    }

TEMPLATE_HOOKS()
TEMPLATE_HOOKS(KHR)

const Hook update_hooks[] = {HOOK(UpdateDescriptorSets),
                             HOOK(CreateDescriptorUpdateTemplate),
                             HOOK(CreateDescriptorUpdateTemplateKHR),
                             HOOK(DestroyDescriptorUpdateTemplate),
                             HOOK(DestroyDescriptorUpdateTemplateKHR),
                             HOOK(UpdateDescriptorSetWithTemplate),
                             HOOK(UpdateDescriptorSetWithTemplateKHR),
                             {0}};
