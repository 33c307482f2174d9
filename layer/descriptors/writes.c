#include "layer/descriptors/writes.h"

#include "layer/descriptors/resources.h"
#include "layer/descriptors/sets.h"

static void say_update_is_unfit(Check *check, const void *context) {
    UpdateFault fault = *(const UpdateFault *)context;
    fault.set_name = mention_set(check, fault.set);
    report_update_fault(&check->match, &fault);
}

static COLD void report_update(Call *call, DescriptorSet *set, UpdateFault fault) {
    // There, one binding number can stand for several bindings.
    if (set->layout->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_PER_STAGE_BIT_NV) return;
    // What the update was meant to write would otherwise be found missing at every draw.
    if (fault.misfit < UPDATE_WITH_NULL) atomic_store(&set->is_in_doubt, true);
    fault.set = set;
    const uint64_t parts[] = {(uint64_t)fault.target.binding << 32 | fault.target.type,
                              fault.misfit << 8 | fault.role};
    uint64_t key = key_with_bytes(set->layout->key, parts, sizeof parts);
    if (is_first_in_call(call, key)) judge_call(call, key, say_update_is_unfit, &fault);
}

bool locate_or_report(Call *call, DescriptorSet *set, const UpdateTarget *target, UpdateRole role,
                      UpdateCursor *cursor) {
    UpdateMisfit misfit = locate_update(set, target, cursor);
    if (UNLIKELY(misfit))
        report_update(call, set, (UpdateFault){.target = *target, .misfit = misfit, .role = role});
    return !misfit;
}

// An object that is at fault passes for one that suits, so that no draw says more about it.
static const Resource *refer(LayerDevice *device, ResourceKind kind, uint64_t handle, uint32_t *generation,
                             UpdateMisfit *misfit) {
    const Resource *resource = refer_to(device, kind, handle, generation);
    if (LIKELY(handle && resource != &invalid_resource)) return resource;
    if (kind == RESOURCE_SAMPLER)
        *misfit = UPDATE_WITH_INVALID_SAMPLER;
    else if (handle || !device->description->features.nullDescriptor)
        *misfit = handle ? UPDATE_WITH_INVALID_OBJECT : UPDATE_WITH_NULL;
    return &unknown_resource;
}

static void write_image(LayerDevice *device, Descriptor *descriptor, VkDescriptorType type,
                        bool keeps_sampler, const char *data, UpdateMisfit *misfit) {
    VkDescriptorImageInfo info;
    memcpy(&info, data, offsetof(VkDescriptorImageInfo, imageLayout));
    // Input attachments have rules of their own about null and invalid views.
    if (type != VK_DESCRIPTOR_TYPE_SAMPLER)
        descriptor->resource =
            refer(device, RESOURCE_IMAGE_VIEW, HANDLE_BITS(info.imageView), &descriptor->generation,
                  type == VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? &(UpdateMisfit){0} : misfit);
    if (keeps_sampler) return;
    uint32_t generation = 0;
    bool takes_sampler =
        type == VK_DESCRIPTOR_TYPE_SAMPLER || type == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    descriptor->sampler =
        takes_sampler ? refer(device, RESOURCE_SAMPLER, HANDLE_BITS(info.sampler), &generation, misfit)
                      : NULL;
    descriptor->sampler_generation = (uint16_t)generation;
}

static void write_buffer(LayerDevice *device, Descriptor *descriptor, const char *data,
                         UpdateMisfit *misfit) {
    VkDescriptorBufferInfo info;
    memcpy(&info, data, sizeof info);
    descriptor->resource =
        refer(device, RESOURCE_BUFFER, HANDLE_BITS(info.buffer), &descriptor->generation, misfit);
    uint64_t size = descriptor->resource->facts.size, rest = size - MIN(size, info.offset);
    descriptor->is_whole_size = info.range == VK_WHOLE_SIZE;
    descriptor->range = size ? saturate(MIN(info.range, rest)) : UINT32_MAX;
    descriptor->slack = size ? saturate(rest - MIN(info.range, rest)) : UINT32_MAX;
}

// `data` is NULL for a type whose objects are not tracked.
static void write_descriptor(LayerDevice *device, Descriptor *descriptor, VkDescriptorType type,
                             bool keeps_sampler, const char *data, UpdateMisfit *misfit) {
    uint64_t view;
    switch (data ? type : VK_DESCRIPTOR_TYPE_MAX_ENUM) {
    case VK_DESCRIPTOR_TYPE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER:
    case VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE:
    case VK_DESCRIPTOR_TYPE_STORAGE_IMAGE:
    case VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT:
        write_image(device, descriptor, type, keeps_sampler, data, misfit);
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER:
        memcpy(&view, data, sizeof view);
        descriptor->resource = refer(device, RESOURCE_BUFFER_VIEW, view, &descriptor->generation, misfit);
        break;
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER:
    case VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC:
    case VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC: write_buffer(device, descriptor, data, misfit); break;
    default: *descriptor = (Descriptor){.resource = &unknown_resource, .sampler = &unknown_resource};
    }
    descriptor->type = descriptor_type_code(type);
}

static void write_descriptors(Call *call, DescriptorSet *set, UpdateTarget target, const char *data,
                              size_t stride) {
    UpdateCursor cursor;
    if (!locate_or_report(call, set, &target, UPDATE_WRITES, &cursor) || !descriptors_in(cursor.binding))
        return;
    if (UNLIKELY(!data && (uint32_t)target.type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT)) {
        // Only an immutable sampler may be written with nothing.
        if (!cursor.binding->has_immutable_samplers) atomic_store(&set->is_in_doubt, true);
        return;
    }
    UpdateMisfit misfit = UPDATE_FITS;
    while (target.count) {
        uint32_t room = enter_binding(set, &cursor), taken = MIN(target.count, room);
        Descriptor *first = set->descriptors + cursor.binding->first_descriptor + cursor.element;
        for (uint32_t i = 0; i < taken; i++) {
            write_descriptor(call->device, first + i, target.type, cursor.binding->has_immutable_samplers,
                             data, &misfit);
            if (data) data += stride;
        }
        note_update(set, cursor.binding);
        cursor.element += taken;
        target.count -= taken;
    }
    if (UNLIKELY(misfit)) report_update(call, set, (UpdateFault){.target = target, .misfit = misfit});
}

void apply_write(Call *call, DescriptorSet *set, const VkWriteDescriptorSet *write) {
    VkDescriptorType type = write->descriptorType;
    UpdateTarget target = {.binding = write->dstBinding,
                           .element = write->dstArrayElement,
                           .count = write->descriptorCount,
                           .type = type};
    if (type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && type <= VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC)
        write_descriptors(call, set, target, (const char *)write->pBufferInfo, sizeof *write->pBufferInfo);
    else if (type == VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER ||
             type == VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER)
        write_descriptors(call, set, target, (const char *)write->pTexelBufferView, sizeof(VkBufferView));
    else
        write_descriptors(
            call, set, target,
            (uint32_t)type <= VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ? (const char *)write->pImageInfo : NULL,
            sizeof *write->pImageInfo);
}

void apply_template(Call *call, DescriptorSet *set, const UpdateTemplate *template, const void *data) {
    EACH (const VkDescriptorUpdateTemplateEntry, entry, template->entries, template->entry_count)
        write_descriptors(call, set,
                          (UpdateTarget){.binding = entry->dstBinding,
                                         .element = entry->dstArrayElement,
                                         .count = entry->descriptorCount,
                                         .type = entry->descriptorType},
                          // Some applications pass no data, and whole addresses as offsets.
                          (const char *)((uintptr_t)data + entry->offset), entry->stride);
}
