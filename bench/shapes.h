// Modules that are large in one way each, written in the style of a compiler's output.
#pragma once

#include "bench/bench.h"

typedef struct ShapeText ShapeText;

typedef void Shape(ShapeText *text, uint32_t count);

Shape write_long_function, write_deep_nesting, write_functions, write_entry_points, write_constants,
    write_wide_block, write_types, write_bindings;

// A compute module. Its entry points are "main", "entry1", "entry2" and so on. It uses storage buffers in
// set 0: binding 0, for write_wide_block 100 more, and for write_bindings as many more as `count` says.
Code build_shape(Shape *shape, uint32_t count);
