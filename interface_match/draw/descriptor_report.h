// What the reports about one descriptor share.
#pragma once

#include "interface_match/draw/descriptors.h"
#include "interface_match/fault.h"

// Such as "`albedo` (set 0, binding 1)" or "element 3 of `textures` (set 0, binding 1)".
const char *describe_descriptor(Arena *arena, const DescriptorFault *fault);
// Where the finding is shown: at the variable, or at the access if push constants steer it.
Fault descriptor_site(const DescriptorFault *fault, const Rule *rule, uint32_t vuid, const char *help);

// images.c
void report_image_misfits(const Match *match, const DescriptorFault *fault, const Descriptor *descriptor);
// buffer_ranges.c
void report_short_range(const Match *match, const DescriptorFault *fault, const Descriptor *descriptor);
