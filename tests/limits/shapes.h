// Modules that grow in one way. Each writes ID_WORK, and whatever that needs.
#pragma once

#include "tests/limits/writer.h"

typedef void Shape(Writer *writer, uint32_t size);

Shape nested_selections, nested_loops, selections_in_a_row, wide_switch, many_breaks, long_function,
    local_variables, copied_pointers, call_chain, doubling_calls;
Shape nested_structs, nested_arrays, doubling_structs, wide_struct, accesses_of_a_wide_block, constant_chain,
    many_ids, many_bindings;
Shape entry_points_over_one_graph, entry_points_of_one_function, entry_points_with_a_constant_each,
    entry_points_with_a_wide_output, multiplying_groups, chained_groups, much_decorated_id, many_faults,
    many_faults_with_long_names;
