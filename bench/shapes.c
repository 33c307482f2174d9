#include "bench/shapes.h"

// The sections of a module. A shape adds to each.
struct ShapeText {
    Text interface, entry_points, modes, names, decorations, globals, functions, main;
};

// In `pattern`, each # stands for the number.
static void add(Text *text, const char *pattern, uint32_t number) {
    for (const char *at = pattern; *at; at++) {
        if (*at == '#')
            text_printf(text, "%u", number);
        else
            text_append_bytes(text, at, 1);
    }
    text_append(text, "\n");
}

// data.values[1] = max(data.values[0] * 2, 2)
#define STATEMENT                                                                                            \
    "%from# = OpAccessChain %float_pointer %data %zero %zero %old# = OpLoad %float %from# "                  \
    "%product# = OpFMul %float %old# %two %new# = OpExtInst %float %glsl FMax %product# %two "               \
    "%to# = OpAccessChain %float_pointer %data %zero %one OpStore %to# %new# "
#define OPEN_SELECTION                                                                                       \
    "%test# = OpFOrdLessThan %bool %new# %two OpSelectionMerge %merge# None "                                \
    "OpBranchConditional %test# %then# %merge# %then# = OpLabel "
#define CLOSE_SELECTION "OpBranch %merge# %merge# = OpLabel "
#define OPEN_LOOP                                                                                            \
    "OpBranch %header# %header# = OpLabel OpLoopMerge %merge# %continue# None OpBranch %check# "             \
    "%check# = OpLabel " STATEMENT "%test# = OpFOrdLessThan %bool %new# %two "                               \
    "OpBranchConditional %test# %body# %merge# %body# = OpLabel "
#define CLOSE_LOOP "OpBranch %continue# %continue# = OpLabel OpBranch %header# %merge# = OpLabel "
#define FUNCTION                                                                                             \
    "%function# = OpFunction %void None %procedure %start# = OpLabel " STATEMENT "OpReturn OpFunctionEnd"

void write_long_function(ShapeText *text, uint32_t count) {
    static const char *const kinds[] = {STATEMENT,
                                        STATEMENT OPEN_SELECTION "OpStore %to# %old# " CLOSE_SELECTION,
                                        STATEMENT, OPEN_LOOP CLOSE_LOOP};
    for (uint32_t i = 0; i < count; i++) add(&text->main, kinds[i % COUNT_OF(kinds)], i);
}

// One nest of legal depth is too small to time, so there are several.
void write_deep_nesting(ShapeText *text, uint32_t depth) {
    for (uint32_t first = 0; first < 20 * depth; first += depth) {
        for (uint32_t i = first; i < first + depth; i++)
            add(&text->main, i % 2 ? OPEN_LOOP : STATEMENT OPEN_SELECTION, i);
        for (uint32_t i = first + depth; i-- > first;)
            add(&text->main, i % 2 ? CLOSE_LOOP : CLOSE_SELECTION, i);
    }
}

void write_functions(ShapeText *text, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++) {
        add(&text->names, "OpName %function# \"function#(\"", i);
        add(&text->functions, FUNCTION, i);
        add(&text->main, "%call# = OpFunctionCall %void %function#", i);
    }
}

void write_entry_points(ShapeText *text, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++) {
        add(&text->entry_points, "OpEntryPoint GLCompute %function# \"entry#\" %data", i);
        add(&text->modes, "OpExecutionMode %function# LocalSize 64 1 1", i);
        add(&text->functions, FUNCTION, i);
    }
}

// Each entry point has an array in shared memory, whose length can be specialized.
void write_constants(ShapeText *text, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++) {
        add(&text->entry_points, "OpEntryPoint GLCompute %function# \"entry#\" %data %tile#", i);
        add(&text->modes, "OpExecutionMode %function# LocalSize 64 1 1", i);
        add(&text->decorations, "OpDecorate %length# SpecId #", i);
        add(&text->globals,
            "%length# = OpSpecConstant %uint 64 %array# = OpTypeArray %float %length# "
            "%pointer# = OpTypePointer Workgroup %array# %tile# = OpVariable %pointer# Workgroup",
            i);
        add(&text->functions, FUNCTION, i);
    }
}

void write_wide_block(ShapeText *text, uint32_t member_count) {
    text_append(&text->globals, "%Wide = OpTypeStruct ");
    for (uint32_t i = 0; i < member_count; i++) {
        add(&text->names, "OpMemberName %Wide # \"member#\"", i);
        text_printf(&text->decorations, "OpMemberDecorate %%Wide %u Offset %u\n", i, 4 * i);
        text_append(&text->globals, "%float ");
    }
    text_append(&text->decorations, "OpDecorate %Wide Block\n");
    text_append(&text->globals, "%wide_pointer = OpTypePointer StorageBuffer %Wide\n");
    for (uint32_t i = 1; i <= 100; i++) {
        add(&text->interface, "%buffer#", i);
        add(&text->decorations, "OpDecorate %buffer# DescriptorSet 0 OpDecorate %buffer# Binding #", i);
        add(&text->globals, "%buffer# = OpVariable %wide_pointer StorageBuffer", i);
        add(&text->main, "%to# = OpAccessChain %float_pointer %buffer# %zero OpStore %to# %two", i);
    }
}

void write_types(ShapeText *text, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++) {
        add(&text->names, "OpName %struct# \"Record#\" OpMemberName %struct# 0 \"weight\"", i);
        add(&text->decorations,
            "OpDecorate %array# ArrayStride 4 OpMemberDecorate %struct# 0 Offset 0 "
            "OpMemberDecorate %struct# 1 Offset 4",
            i);
        add(&text->globals,
            "%length# = OpConstant %uint 1# %array# = OpTypeArray %float %length# "
            "%struct# = OpTypeStruct %float %array# %pointer# = OpTypePointer StorageBuffer %struct#",
            i);
    }
}

void write_bindings(ShapeText *text, uint32_t count) {
    for (uint32_t i = 1; i <= count; i++) {
        add(&text->interface, "%buffer#", i);
        add(&text->names, "OpName %buffer# \"buffer#\" OpName %block# \"Block#\"", i);
        add(&text->decorations,
            "OpDecorate %block# Block OpMemberDecorate %block# 0 Offset 0 "
            "OpDecorate %buffer# DescriptorSet 0 OpDecorate %buffer# Binding #",
            i);
        add(&text->globals,
            "%block# = OpTypeStruct %float %pointer# = OpTypePointer StorageBuffer %block# "
            "%buffer# = OpVariable %pointer# StorageBuffer",
            i);
        add(&text->main, "%to# = OpAccessChain %float_pointer %buffer# %zero OpStore %to# %two", i);
    }
}

Code build_shape(Shape *shape, uint32_t count) {
    Arena arena = {0};
    const Text empty = {.arena = &arena};
    ShapeText text = {empty, empty, empty, empty, empty, empty, empty, empty};
    shape(&text, count);
    const char *assembly = arena_printf(
        &arena,
        "OpCapability Shader %%glsl = OpExtInstImport \"GLSL.std.450\" OpMemoryModel Logical GLSL450\n"
        "OpEntryPoint GLCompute %%main \"main\" %%data %s %s OpExecutionMode %%main LocalSize 64 1 1 %s %s\n"
        "OpDecorate %%floats ArrayStride 4 OpDecorate %%Data Block OpMemberDecorate %%Data 0 Offset 0\n"
        "OpDecorate %%data DescriptorSet 0 OpDecorate %%data Binding 0 %s\n"
        "%%void = OpTypeVoid %%procedure = OpTypeFunction %%void %%bool = OpTypeBool %%uint = OpTypeInt 32 "
        "0\n"
        "%%float = OpTypeFloat 32 %%floats = OpTypeRuntimeArray %%float %%Data = OpTypeStruct %%floats\n"
        "%%data_pointer = OpTypePointer StorageBuffer %%Data %%data = OpVariable %%data_pointer "
        "StorageBuffer\n"
        "%%float_pointer = OpTypePointer StorageBuffer %%float\n"
        "%%zero = OpConstant %%uint 0 %%one = OpConstant %%uint 1 %%two = OpConstant %%float 2 %s\n"
        "%%main = OpFunction %%void None %%procedure %%start = OpLabel %s OpReturn OpFunctionEnd %s",
        text_string(&text.interface), text_string(&text.entry_points), text_string(&text.modes),
        text_string(&text.names), text_string(&text.decorations), text_string(&text.globals),
        text_string(&text.main), text_string(&text.functions));
    Code code = assemble(assembly, SPIRV_VERSION(1, 5));
    arena_free(&arena);
    return code;
}
