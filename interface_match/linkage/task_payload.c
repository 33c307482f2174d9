// The payload that a task shader passes against the one that its mesh shader accesses.
#include "interface_match/linkage/parts.h"
#include "interface_match/linkage/type_match.h"
#include "linkage_rules.h"
#include "shader_val/specialize/spelling.h"

static const ShaderVariable *payload_of(const Stage *stage, bool must_be_used) {
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count)
        if (use->variable->storage_class == SpvStorageClassTaskPayloadWorkgroupEXT &&
            (use->access & ACCESS_USED || !must_be_used))
            return use->variable;
    return NULL;
}

// Compilers differ in whether they wrap a payload in a struct of their own.
static SpecializedType contents_of(const Stage *stage, const ShaderVariable *payload) {
    const ShaderType *type = payload->type;
    while (type && type->opcode == SpvOpTypeStruct && type->count.fixed == 1) type = type->members->type;
    return (SpecializedType){&stage->specialization, type};
}

static uint32_t part_count(SpecializedType contents) {
    return contents.type->opcode == SpvOpTypeStruct ? contents.type->count.fixed : 1;
}

// One with no type if there is no such part.
static ShaderMember part_of(SpecializedType contents, uint32_t index) {
    if (index >= part_count(contents)) return (ShaderMember){0};
    return contents.type->opcode == SpvOpTypeStruct ? contents.type->members[index]
                                                    : (ShaderMember){.type = contents.type};
}

static const char *spell_part(Arena *arena, SpecializedType contents, ShaderMember part) {
    return part.type ? spell_declaration(arena, contents.specialization, part.type, part.name) : "-";
}

static const char *payload_table(Arena *arena, SpecializedType sent, SpecializedType received) {
    Table table = {.arena = arena, .columns = 4};
    table_add_row(&table, "member", "task payload", "mesh payload", "");
    bool is_marked = false;
    for (uint32_t i = 0; i < MAX(part_count(sent), part_count(received)); i++) {
        ShaderMember a = part_of(sent, i), b = part_of(received, i);
        bool is_first_difference =
            !is_marked && (!a.type || !b.type ||
                           !same_type(arena, (SpecializedType){sent.specialization, a.type},
                                      (SpecializedType){received.specialization, b.type}));
        is_marked |= is_first_difference;
        table_add_row(&table, arena_printf(arena, "%u", i), spell_part(arena, sent, a),
                      spell_part(arena, received, b), is_first_difference ? HERE : "");
    }
    return table_render_near_mark(&table);
}

static const char *describe_payload(Arena *arena, const ShaderVariable *payload) {
    return variable_name(payload) ? arena_printf(arena, "payload `%s`", variable_name(payload)) : "payload";
}

void check_task_payload(const Match *match, const Stage *task, const Stage *mesh) {
    Arena *arena = match->arena;
    const ShaderVariable *received = payload_of(mesh, true);
    if (!received) return;
    const ShaderVariable *sent = task ? payload_of(task, false) : NULL;
    if (sent && same_type(arena, contents_of(task, sent), contents_of(mesh, received))) return;
    Fault fault = {.rule = &rule_task_payload_differs,
                   .stage = mesh,
                   .variable = received,
                   .other_stage = task,
                   .other_variable = sent};
    if (!sent) {
        report_fault(match, &fault, "the mesh stage's %s has no sender: %s",
                     describe_payload(arena, received),
                     task ? "the task stage passes none" : "the pipeline has no task stage");
        return;
    }
    fault.detail = payload_table(arena, contents_of(task, sent), contents_of(mesh, received));
    fault.help = "declare the payload in one file that both stages include";
    report_fault(match, &fault, "the mesh stage's %s is not of the same type as the task stage's %s",
                 describe_payload(arena, received), describe_payload(arena, sent));
}
