// The limits that any layout for a program's stages would break.
#pragma once

#include "interface_match/program.h"

void check_implied_layout(const Match *match, const Program *program);
