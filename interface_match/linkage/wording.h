// The parts of a message that findings about a stage's variables share.
#pragma once

#include "base/render.h"
#include "interface_match/stage.h"

// A table shows this many rows on either side of the one that is at fault.
enum { TABLE_CONTEXT_ROWS = 6 };

#define HERE "<- here"

// The rows around the one whose last cell is HERE, below the heading row.
const char *table_render_near_mark(const Table *table);
