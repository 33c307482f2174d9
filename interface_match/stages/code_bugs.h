// The bugs inside a shader that depend on its specialization, the device's subgroups or the layout.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/stage.h"

// `layout` and `device` are NULL if they are not known.
void check_code_bugs(const Match *match, const Stage *stage, const PipelineLayout *layout,
                     const Device *device);
