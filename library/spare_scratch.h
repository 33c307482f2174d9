// Scratch memory that one call leaves for the next. Fresh pages would cost as much as a small validation.
#pragma once

#include "base/arena.h"

// Any thread may call these at any time, with an arena on its stack.
void take_spare_scratch(Arena *scratch);
void leave_spare_scratch(Arena *scratch);
