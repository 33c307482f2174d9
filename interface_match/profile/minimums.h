// What the specification requires of every device.
#pragma once

#include "interface_match/device/device.h"

// For the version, extensions and features of `device`. A number is zero where no rule needs its minimum.
Device required_minimums(const Device *device);
bool is_required_vertex_format(const FormatFacts *format);
