// "Descriptor Set Updates": where a write or a copy lands.
#pragma once

#include "interface_match/draw/descriptor_set.h"

typedef struct UpdateTarget {
    uint32_t binding, element, count; // the last two are bytes in an inline uniform block
    VkDescriptorType type;            // VK_DESCRIPTOR_TYPE_MAX_ENUM for a copy
} UpdateTarget;

typedef enum UpdateMisfit {
    UPDATE_FITS,
    UPDATE_WITHOUT_BINDING,
    UPDATE_OF_OTHER_TYPE,
    UPDATE_PAST_END,
    UPDATE_WITH_NULL,            // without the nullDescriptor feature
    UPDATE_WITH_INVALID_OBJECT,  // a view or a buffer
    UPDATE_WITH_INVALID_SAMPLER, // or a null one
} UpdateMisfit;

// The descriptors of a target follow each other in the set, through consecutive bindings.
typedef struct UpdateCursor {
    const LayoutBinding *binding;
    uint32_t element;
} UpdateCursor;

// The cursor is at the first descriptor if it fits.
UpdateMisfit locate_update(const DescriptorSet *set, const UpdateTarget *target, UpdateCursor *cursor);

// Moves on to the binding that holds the cursor's element, and gives how many descriptors it has from there.
static inline uint32_t enter_binding(const DescriptorSet *set, UpdateCursor *cursor) {
    while (cursor->element >= allocated_count(set, cursor->binding))
        cursor->element -= allocated_count(set, cursor->binding++);
    return allocated_count(set, cursor->binding) - cursor->element;
}

// Both fit.
void copy_descriptors(DescriptorSet *to, UpdateCursor target, const DescriptorSet *from, UpdateCursor source,
                      uint32_t count);

typedef enum UpdateRole { UPDATE_WRITES, UPDATE_COPIES_FROM, UPDATE_COPIES_TO } UpdateRole;

typedef struct UpdateFault {
    const DescriptorSet *set;
    UpdateTarget target;
    UpdateMisfit misfit;
    UpdateRole role;
    const char *set_name; // may be NULL
} UpdateFault;

void report_update_fault(const Match *match, const UpdateFault *fault);

// Whether a set may be allocated so.
bool is_allocatable(const SetLayout *layout, uint32_t variable_count);
void report_allocation_fault(const Match *match, uint32_t index, const SetLayout *layout,
                             uint32_t variable_count);
