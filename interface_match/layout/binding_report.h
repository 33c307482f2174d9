// Findings about one binding of a set layout.
#pragma once

#include "interface_match/layout/layout.h"

// Such as "binding 3 (VK_DESCRIPTOR_TYPE_SAMPLER) ".
const char *describe_binding(const Match *match, const LayoutBinding *binding) COLD;

#define BINDING_FAULT(match, binding, ...) FAULT(__VA_ARGS__, .opening = describe_binding(match, binding))
