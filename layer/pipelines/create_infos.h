// The checks of the create infos that a pipeline binary can be made from too.
#pragma once

#include "layer/check.h"

CheckFunction check_graphics_create_info, check_compute_info, check_ray_tracing_info;
