#include "tests/limits/shapes.h"

enum { MOST_OPERANDS = 65000, MOST_MEMBERS = 16383 };

static void empty_work(Writer *writer) {
    begin_procedure(writer, ID_WORK);
    end_procedure(writer);
}

static uint32_t count_up(Writer *writer) {
    uint32_t sum = VALUE(SpvOpIAdd, ID_UINT, VALUE(SpvOpLoad, ID_UINT, ID_COUNTER), ID_ONE);
    CODE(SpvOpStore, ID_COUNTER, sum);
    return sum;
}

static void begin_selection(Writer *writer, uint32_t merge) {
    uint32_t condition = VALUE(SpvOpIEqual, ID_BOOL, count_up(writer), ID_ONE), body = reserve_ids(writer, 1);
    CODE(SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    CODE(SpvOpBranchConditional, condition, body, merge);
    CODE(SpvOpLabel, body);
}

static void go_on_to(Writer *writer, uint32_t label) {
    CODE(SpvOpBranch, label);
    CODE(SpvOpLabel, label);
}

void nested_selections(Writer *writer, uint32_t size) {
    uint32_t merges = reserve_ids(writer, size);
    begin_procedure(writer, ID_WORK);
    for (uint32_t i = 0; i < size; i++) begin_selection(writer, merges + i);
    for (uint32_t i = size; i--;) go_on_to(writer, merges + i);
    end_procedure(writer);
}

void nested_loops(Writer *writer, uint32_t size) {
    uint32_t headers = reserve_ids(writer, 4 * size), bodies = headers + size, continues = bodies + size,
             merges = continues + size;
    begin_procedure(writer, ID_WORK);
    for (uint32_t i = 0; i < size; i++) {
        go_on_to(writer, headers + i);
        uint32_t condition = VALUE(SpvOpIEqual, ID_BOOL, count_up(writer), ID_ONE);
        CODE(SpvOpLoopMerge, merges + i, continues + i, SpvLoopControlMaskNone);
        CODE(SpvOpBranchConditional, condition, bodies + i, merges + i);
        CODE(SpvOpLabel, bodies + i);
    }
    for (uint32_t i = size; i--;) {
        go_on_to(writer, continues + i);
        CODE(SpvOpBranch, headers + i);
        CODE(SpvOpLabel, merges + i);
    }
    end_procedure(writer);
}

void selections_in_a_row(Writer *writer, uint32_t size) {
    begin_procedure(writer, ID_WORK);
    while (size--) {
        uint32_t merge = reserve_ids(writer, 1);
        begin_selection(writer, merge);
        go_on_to(writer, merge);
    }
    end_procedure(writer);
}

// Each case falls through to the next.
void wide_switch(Writer *writer, uint32_t size) {
    uint32_t cases = reserve_ids(writer, size + 1), merge = cases + size;
    begin_procedure(writer, ID_WORK);
    uint32_t selector = count_up(writer);
    CODE(SpvOpSelectionMerge, merge, SpvSelectionControlMaskNone);
    uint32_t offset = writer->parts[PART_CODE].count;
    CODE(SpvOpSwitch, selector, merge);
    for (uint32_t i = 0; i < 2 * size; i++)
        append_operand(writer, PART_CODE, offset, i % 2 ? cases + i / 2 : i);
    CODE(SpvOpLabel, cases);
    for (uint32_t i = 1; i <= size; i++) go_on_to(writer, cases + i);
    end_procedure(writer);
}

// Every selection of a loop's body may leave it, and one phi joins them all.
void many_breaks(Writer *writer, uint32_t size) {
    uint32_t header = reserve_ids(writer, 3 + 2 * size), again = header + 1, merge = header + 2;
    uint32_t exits = header + 3, nexts = exits + size;
    begin_procedure(writer, ID_WORK);
    go_on_to(writer, header);
    CODE(SpvOpLoopMerge, merge, again, SpvLoopControlMaskNone);
    go_on_to(writer, exits);
    for (uint32_t i = 0; i < size; i++) {
        CODE(SpvOpBranchConditional, VALUE(SpvOpIEqual, ID_BOOL, count_up(writer), ID_ONE), merge, nexts + i);
        CODE(SpvOpLabel, nexts + i);
        go_on_to(writer, i + 1 < size ? exits + i + 1 : again);
    }
    CODE(SpvOpBranch, header);
    CODE(SpvOpLabel, merge);
    uint32_t offset = writer->parts[PART_CODE].count;
    VALUE(SpvOpPhi, ID_UINT);
    for (uint32_t i = 0; i < 2 * size; i++)
        append_operand(writer, PART_CODE, offset, i % 2 ? exits + i / 2 : ID_ONE);
    end_procedure(writer);
}

void long_function(Writer *writer, uint32_t size) {
    begin_procedure(writer, ID_WORK);
    uint32_t value = count_up(writer);
    while (size--) value = VALUE(SpvOpIAdd, ID_UINT, value, value);
    CODE(SpvOpStore, ID_COUNTER, value);
    end_procedure(writer);
}

void local_variables(Writer *writer, uint32_t size) {
    uint32_t pointer = GLOBAL(SpvOpTypePointer, SpvStorageClassFunction, ID_UINT);
    uint32_t first = begin_procedure(writer, ID_WORK) + 1;
    for (uint32_t i = 0; i < size; i++) VALUE(SpvOpVariable, pointer, SpvStorageClassFunction, ID_ONE);
    for (uint32_t i = 1; i < size; i++) CODE(SpvOpCopyMemory, first + i, first + i - 1);
    end_procedure(writer);
}

void copied_pointers(Writer *writer, uint32_t size) {
    begin_procedure(writer, ID_WORK);
    for (uint32_t pointer = ID_COUNTER; size--;) {
        pointer = VALUE(size % 2 ? SpvOpCopyObject : SpvOpAccessChain, ID_PRIVATE_UINT, pointer);
        CODE(SpvOpStore, pointer, ID_ONE);
    }
    end_procedure(writer);
}

static void write_calls(Writer *writer, uint32_t depth, uint32_t calls_each) {
    for (uint32_t function = ID_WORK; depth--;) {
        begin_procedure(writer, function);
        count_up(writer);
        function = reserve_ids(writer, 1);
        for (uint32_t i = 0; depth && i < calls_each; i++) VALUE(SpvOpFunctionCall, ID_VOID_TYPE, function);
        end_procedure(writer);
    }
}

void call_chain(Writer *writer, uint32_t size) {
    write_calls(writer, size, 1);
}

void doubling_calls(Writer *writer, uint32_t size) {
    write_calls(writer, size, 2);
}

static uint32_t struct_of(Writer *writer, uint32_t member, uint32_t count, uint32_t stride) {
    uint32_t offset = writer->parts[PART_GLOBALS].count, type = GLOBAL(SpvOpTypeStruct);
    for (uint32_t i = 0; i < count; i++) {
        append_operand(writer, PART_GLOBALS, offset, member);
        if (stride) WRITE(PART_DECORATIONS, SpvOpMemberDecorate, type, i, SpvDecorationOffset, i * stride);
    }
    return type;
}

static uint32_t block_pointer(Writer *writer, uint32_t block) {
    WRITE(PART_DECORATIONS, SpvOpDecorate, block, SpvDecorationBlock);
    return GLOBAL(SpvOpTypePointer, SpvStorageClassStorageBuffer, block);
}

static uint32_t buffer_of(Writer *writer, uint32_t pointer, uint32_t binding) {
    uint32_t variable = GLOBAL(SpvOpVariable, pointer, SpvStorageClassStorageBuffer);
    WRITE(PART_DECORATIONS, SpvOpDecorate, variable, SpvDecorationDescriptorSet, 0);
    WRITE(PART_DECORATIONS, SpvOpDecorate, variable, SpvDecorationBinding, binding);
    return variable;
}

static void read_buffers(Writer *writer, uint32_t block, uint32_t count) {
    uint32_t pointer = block_pointer(writer, block);
    begin_procedure(writer, ID_WORK);
    for (uint32_t binding = 0; binding < count; binding++)
        VALUE(SpvOpLoad, block, buffer_of(writer, pointer, binding));
    end_procedure(writer);
}

void nested_structs(Writer *writer, uint32_t size) {
    uint32_t block = ID_FLOAT;
    while (size--) {
        block = struct_of(writer, block, 1, sizeof(float));
        writer->varying_type = struct_of(writer, writer->varying_type, 1, 0);
    }
    read_buffers(writer, block, 1);
}

void nested_arrays(Writer *writer, uint32_t size) {
    uint32_t array = ID_FLOAT;
    while (size--) {
        array = GLOBAL(SpvOpTypeArray, array, ID_SIZE);
        WRITE(PART_DECORATIONS, SpvOpDecorate, array, SpvDecorationArrayStride, sizeof(float));
        writer->varying_type = GLOBAL(SpvOpTypeArray, writer->varying_type, ID_SIZE);
    }
    read_buffers(writer, struct_of(writer, array, 1, sizeof(float)), 1);
}

// Few types, with very many paths through them.
void doubling_structs(Writer *writer, uint32_t size) {
    uint32_t block = ID_FLOAT;
    for (uint32_t level = 0; level < size; level++) {
        if (level < 29) block = struct_of(writer, block, 2, sizeof(float) << level);
        writer->varying_type = struct_of(writer, writer->varying_type, 2, 0);
    }
    read_buffers(writer, block, 1);
}

void wide_struct(Writer *writer, uint32_t size) {
    writer->varying_type = struct_of(writer, ID_FLOAT, size, 0);
    read_buffers(writer, struct_of(writer, ID_FLOAT, size, sizeof(float)), size);
}

void accesses_of_a_wide_block(Writer *writer, uint32_t size) {
    uint32_t block = struct_of(writer, ID_UINT, MOST_MEMBERS, sizeof(uint32_t));
    uint32_t variable = buffer_of(writer, block_pointer(writer, block), 0);
    uint32_t pointer = GLOBAL(SpvOpTypePointer, SpvStorageClassStorageBuffer, ID_UINT);
    begin_procedure(writer, ID_WORK);
    while (size--) {
        uint32_t whole = VALUE(SpvOpLoad, block, variable);
        CODE(SpvOpStore, VALUE(SpvOpAccessChain, pointer, variable, ID_ONE),
             VALUE(SpvOpCompositeExtract, ID_UINT, whole, 0));
        CODE(SpvOpStore, variable, whole);
    }
    end_procedure(writer);
}

void constant_chain(Writer *writer, uint32_t size) {
    uint32_t length = ID_SIZE;
    while (size--) length = GLOBAL(SpvOpSpecConstantOp, ID_UINT, SpvOpIMul, length, length);
    writer->varying_type = GLOBAL(SpvOpTypeArray, ID_FLOAT, length);
    empty_work(writer);
}

// `size` is the bound.
void many_ids(Writer *writer, uint32_t size) {
    enum { IDS_OF_THE_STAGES = 12 };
    empty_work(writer);
    while (writer->bound < size - IDS_OF_THE_STAGES) GLOBAL(SpvOpUndef, ID_UINT);
}

void many_bindings(Writer *writer, uint32_t size) {
    read_buffers(writer, struct_of(writer, ID_FLOAT, 1, sizeof(float)), size);
}

void entry_points_over_one_graph(Writer *writer, uint32_t size) {
    call_chain(writer, size);
    while (size--) {
        uint32_t function = reserve_ids(writer, 1);
        add_entry_point(writer, SpvExecutionModelVertex, function, 0);
        begin_procedure(writer, function);
        VALUE(SpvOpFunctionCall, ID_VOID_TYPE, ID_WORK);
        end_procedure(writer);
    }
}

void entry_points_of_one_function(Writer *writer, uint32_t size) {
    many_bindings(writer, size);
    uint32_t function = reserve_ids(writer, 1);
    begin_procedure(writer, function);
    VALUE(SpvOpFunctionCall, ID_VOID_TYPE, ID_WORK);
    end_procedure(writer);
    while (size--) add_entry_point(writer, SpvExecutionModelVertex, function, 0);
}

void entry_points_with_a_constant_each(Writer *writer, uint32_t size) {
    empty_work(writer);
    for (uint32_t spec_id = 1; spec_id <= size; spec_id++) {
        uint32_t length = GLOBAL(SpvOpSpecConstant, ID_UINT, 1), function = reserve_ids(writer, 1);
        WRITE(PART_DECORATIONS, SpvOpDecorate, length, SpvDecorationSpecId, spec_id);
        uint32_t pointer =
            GLOBAL(SpvOpTypePointer, SpvStorageClassFunction, GLOBAL(SpvOpTypeArray, ID_FLOAT, length));
        add_entry_point(writer, SpvExecutionModelVertex, function, 0);
        begin_procedure(writer, function);
        VALUE(SpvOpVariable, pointer, SpvStorageClassFunction);
        end_procedure(writer);
    }
}

void entry_points_with_a_wide_output(Writer *writer, uint32_t size) {
    uint32_t block = struct_of(writer, ID_FLOAT, MOST_MEMBERS, 0), function = reserve_ids(writer, 1);
    WRITE(PART_DECORATIONS, SpvOpDecorate, block, SpvDecorationBlock);
    for (uint32_t i = 0; i < MOST_MEMBERS; i++)
        WRITE(PART_DECORATIONS, SpvOpMemberDecorate, block, i, SpvDecorationLocation, i);
    uint32_t variable =
        GLOBAL(SpvOpVariable, GLOBAL(SpvOpTypePointer, SpvStorageClassOutput, block), SpvStorageClassOutput);
    empty_work(writer);
    begin_procedure(writer, function);
    end_procedure(writer);
    while (size--) add_entry_point(writer, SpvExecutionModelVertex, function, variable);
}

static void decorate_often(Writer *writer, uint32_t id, uint32_t count) {
    while (count--) WRITE(PART_DECORATIONS, SpvOpDecorate, id, SpvDecorationRelaxedPrecision);
}

static void apply_group(Writer *writer, uint32_t group, uint32_t target, uint32_t count) {
    uint32_t offset = writer->parts[PART_DECORATIONS].count;
    WRITE(PART_DECORATIONS, SpvOpGroupDecorate, group);
    while (count--) append_operand(writer, PART_DECORATIONS, offset, target);
}

void multiplying_groups(Writer *writer, uint32_t size) {
    uint32_t group = reserve_ids(writer, 1);
    decorate_often(writer, group, size);
    WRITE(PART_DECORATIONS, SpvOpDecorationGroup, group);
    apply_group(writer, group, ID_COUNTER, MIN(size, MOST_OPERANDS));
    empty_work(writer);
}

// Each group is applied twice to the next.
void chained_groups(Writer *writer, uint32_t size) {
    uint32_t groups = reserve_ids(writer, size);
    decorate_often(writer, groups, 1);
    for (uint32_t i = 0; i < size; i++) WRITE(PART_DECORATIONS, SpvOpDecorationGroup, groups + i);
    for (uint32_t i = 1; i < size; i++) apply_group(writer, groups + i - 1, groups + i, 2);
    empty_work(writer);
}

void much_decorated_id(Writer *writer, uint32_t size) {
    decorate_often(writer, ID_COUNTER, size);
    decorate_often(writer, ID_UINT, size);
    decorate_often(writer, ID_PRIVATE_UINT, size);
    copied_pointers(writer, size);
}

void many_faults(Writer *writer, uint32_t size) {
    begin_procedure(writer, ID_WORK);
    while (size--) VALUE(SpvOpIAdd, ID_UINT, ID_TRUE, ID_ONE);
    end_procedure(writer);
}

void many_faults_with_long_names(Writer *writer, uint32_t size) {
    many_faults(writer, size);
    WRITE(PART_NAMES, SpvOpName, ID_TRUE);
    for (uint32_t left = MOST_OPERANDS; left--;) append_operand(writer, PART_NAMES, 0, left ? 0x01010101 : 0);
}
