// Writes into a set, from VkWriteDescriptorSet or through a template.
#pragma once

#include "interface_match/draw/updates.h"
#include "layer/call.h"

typedef struct UpdateTemplate {
    VkPipelineBindPoint bind_point; // if it is for push descriptors
    uint32_t creation_count;        // a driver may give equal templates one handle
    uint32_t entry_count;
    VkDescriptorUpdateTemplateEntry entries[];
} UpdateTemplate;

// NULL if it is not known.
static inline UpdateTemplate *find_template(LayerDevice *device, VkDescriptorUpdateTemplate handle) {
    return handle_map_find(&device->objects.templates, HANDLE_BITS(handle));
}

void forget_all_templates(Objects *objects);

// After a fault, which these report, the set is in doubt.
bool locate_or_report(Call *call, DescriptorSet *set, const UpdateTarget *target, UpdateRole role,
                      UpdateCursor *cursor);
void apply_write(Call *call, DescriptorSet *set, const VkWriteDescriptorSet *write);
void apply_template(Call *call, DescriptorSet *set, const UpdateTemplate *template, const void *data);
