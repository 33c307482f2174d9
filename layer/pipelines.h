// The checks of each kind of pipeline create info, for commands that carry one in a chain.
#pragma once

#include "layer/check.h"

CheckFunction check_compute_info, check_ray_tracing_info;
