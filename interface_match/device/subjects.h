#pragma once

#include "interface_match/device/checks.h"

void check_capabilities(const Match *match, const Reflection *reflection);
