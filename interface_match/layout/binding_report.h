// Findings about one binding of a set layout.
#pragma once

#include "interface_match/layout/layout.h"

// The message goes on from "binding 3 (VK_DESCRIPTOR_TYPE_SAMPLER) ".
Finding *report_binding(const Match *match, const LayoutBinding *binding, const Rule *rule, uint32_t vuid,
                        const char *format, ...) PRINTF_LIKE(5) COLD;
