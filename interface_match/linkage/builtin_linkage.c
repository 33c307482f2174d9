// Built-in outputs against the built-in inputs of the next stage.
#include "interface_match/fault.h"
#include "interface_match/linkage/parts.h"
#include "interface_match/linkage/skipped.h"
#include "linkage_rules.h"
#include "shader_val/module/source_language.h"

// Those that one stage hands to the next.
static const struct PassedBuiltin {
    SpvBuiltIn builtin;
    const char *name;
} passed_builtins[] = {
    {SpvBuiltInPosition, "Position"},
    {SpvBuiltInPointSize, "PointSize"},
    {SpvBuiltInClipDistance, "ClipDistance"},
    {SpvBuiltInCullDistance, "CullDistance"},
};

typedef struct BuiltinBlock {
    const ShaderVariable *variable; // NULL if the stage has none
    const ShaderMember *members;
    uint32_t count;
} BuiltinBlock;

static BuiltinBlock builtin_block(const Stage *stage, SpvStorageClass direction) {
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
        const ShaderVariable *variable = use->variable;
        if (variable->storage_class != (uint32_t)direction || !variable->type) continue;
        const ShaderType *type = without_arrays(variable->type);
        if (type->opcode == SpvOpTypeStruct && type->count.fixed &&
            type->members->qualifiers.builtin != ABSENT)
            return (BuiltinBlock){variable, type->members, type->count.fixed};
    }
    return (BuiltinBlock){0};
}

static const char *member_name(Arena *arena, BuiltinBlock block, uint32_t index) {
    if (index >= block.count) return "-";
    const ShaderMember *member = &block.members[index];
    if (member->name && *member->name) return member->name;
    EACH (const struct PassedBuiltin, passed, passed_builtins, COUNT_OF(passed_builtins))
        if (passed->builtin == member->qualifiers.builtin) return passed->name;
    return arena_printf(arena, "built-in %u", member->qualifiers.builtin);
}

static bool block_has(BuiltinBlock block, uint32_t builtin) {
    EACH (const ShaderMember, member, block.members, block.count)
        if (member->qualifiers.builtin == builtin) return true;
    return false;
}

static void report_block_difference(const Match *match, const Stage *producer, BuiltinBlock outputs,
                                    const Stage *consumer, BuiltinBlock inputs, uint32_t index) {
    Arena *arena = match->arena;
    const char *writer = arena_printf(arena, "%s output", stage_name(producer->kind));
    const char *reader = arena_printf(arena, "%s input", stage_name(consumer->kind));
    bool output_lacks = index < inputs.count && !block_has(outputs, inputs.members[index].qualifiers.builtin);
    bool input_lacks = index < outputs.count && !block_has(inputs, outputs.members[index].qualifiers.builtin);
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "member", writer, reader, "");
    for (uint32_t i = 0; i < MAX(outputs.count, inputs.count); i++)
        table_add_row(&table, arena_printf(arena, "%u", i), member_name(arena, outputs, i),
                      member_name(arena, inputs, i), i == index ? HERE : "");
    const Fault *fault = FAULT(
        &rule_builtin_block_differs, .stage = consumer, .variable = inputs.variable, .other_stage = producer,
        .other_variable = outputs.variable, .detail = table_render_near_mark(&table),
        .help = in_language(consumer->reflection->source_language,
                            "redeclare gl_PerVertex with the same members in both stages, or in neither",
                            "give both stages the same SV_ semantics, in one order"));
    if (output_lacks || input_lacks)
        report_fault(match, fault, "the %s block of built-ins has `%s`, which the %s block lacks",
                     output_lacks ? reader : writer,
                     member_name(arena, output_lacks ? inputs : outputs, index),
                     output_lacks ? writer : reader);
    else
        report_fault(match, fault, "the %s block of built-ins has `%s` where the %s block has `%s`", reader,
                     member_name(arena, inputs, index), writer, member_name(arena, outputs, index));
}

static bool check_builtin_blocks(const Match *match, const Stage *producer, const Stage *consumer) {
    BuiltinBlock outputs = builtin_block(producer, SpvStorageClassOutput);
    BuiltinBlock inputs = builtin_block(consumer, SpvStorageClassInput);
    if (!outputs.variable || !inputs.variable) return true;
    uint32_t index = 0;
    while (index < MIN(outputs.count, inputs.count) &&
           outputs.members[index].qualifiers.builtin == inputs.members[index].qualifiers.builtin)
        index++;
    if (index == MAX(outputs.count, inputs.count)) return true;
    report_block_difference(match, producer, outputs, consumer, inputs, index);
    return false;
}

static void check_builtin_written(const Match *match, const Stage *producer, const Stage *consumer,
                                  const struct PassedBuiltin *passed) {
    BuiltinUse input = find_builtin(consumer->entry, SpvStorageClassInput, passed->builtin);
    if (!input.use || !input.is_read) return;
    BuiltinUse output = find_builtin(producer->entry, SpvStorageClassOutput, passed->builtin);
    if (output.use && output.is_written) return;
    report_fault(match,
                 FAULT(&rule_input_never_written, .other_stage = producer, .stage = consumer,
                       .variable = input.use->variable),
                 "the %s stage reads the built-in %s, which the %s stage never writes",
                 stage_name(consumer->kind), passed->name, stage_name(producer->kind));
}

// A stage that does not even declare Position is taken to draw nothing on purpose.
static void check_position_written(const Match *match, const Stage *producer, const Stage *fragment) {
    BuiltinUse position = find_builtin(producer->entry, SpvStorageClassOutput, SpvBuiltInPosition);
    if (position.use && use_skips(position.use, position.member))
        report_skipped_output(match, producer, NULL, position.use, "the built-in Position",
                              "the rasterizer needs it");
    if (!position.use || position.is_written) return;
    report_fault(match, FAULT(&rule_position_never_written, .stage = producer, .other_stage = fragment),
                 "the %s stage feeds the rasterizer, but never writes the built-in Position",
                 stage_name(producer->kind));
}

void check_builtin_linkage(const Match *match, const Stage *producer, const Stage *consumer) {
    bool is_rasterized = consumer->kind == VK_SHADER_STAGE_FRAGMENT_BIT;
    if (!is_rasterized && !check_builtin_blocks(match, producer, consumer)) return;
    // Such a shader forwards built-ins with no store.
    if (producer->kind == VK_SHADER_STAGE_GEOMETRY_BIT &&
        declares_capability(producer->reflection, SpvCapabilityGeometryShaderPassthroughNV))
        return;
    EACH (const struct PassedBuiltin, passed, passed_builtins, COUNT_OF(passed_builtins))
        check_builtin_written(match, producer, consumer, passed);
    if (is_rasterized) check_position_written(match, producer, consumer);
}
