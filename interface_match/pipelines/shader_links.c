// Shader objects that are linked in one call.
#include "interface_match/fault.h"
#include "interface_match/linkage/linkage.h"
#include "interface_match/pipelines/shader_object.h"
#include "interface_match/resources/resources.h"
#include "shader_object_rules.h"

enum { VERTEX, CONTROL, EVALUATION, GEOMETRY, TASK, MESH, FRAGMENT, PLACE_COUNT };

const VkShaderStageFlagBits logical_stage_order[PLACE_COUNT] = {VK_SHADER_STAGE_VERTEX_BIT,
                                                                VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
                                                                VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
                                                                VK_SHADER_STAGE_GEOMETRY_BIT,
                                                                VK_SHADER_STAGE_TASK_BIT_EXT,
                                                                VK_SHADER_STAGE_MESH_BIT_EXT,
                                                                VK_SHADER_STAGE_FRAGMENT_BIT};

typedef struct Link {
    const Match *match;
    const ShaderObject *all, *first;
    const ShaderObject *at[PLACE_COUNT];
    bool is_malformed;
} Link;

// `problem` follows the names of the two.
static void refuse_link(Link *link, const Rule *rule, uint32_t vuid, const ShaderObject *one,
                        const ShaderObject *other, const char *problem) {
    report_fault(link->match, FAULT(rule, .vuid = vuid, .stages = one->stage.kind | other->stage.kind),
                 "pCreateInfos[%td] (%s) and pCreateInfos[%td] (%s) %s", one - link->all,
                 stage_name(one->stage.kind), other - link->all, stage_name(other->stage.kind), problem);
    link->is_malformed = true;
}

static void add_to_link(Link *link, const ShaderObject *shader, uint32_t place) {
    const ShaderObject *first = link->first;
    if (!is_linked(shader->flags, shader->stage.kind)) {
        refuse_link(link, &rule_shader_left_out_of_link, place == TASK || place == MESH ? 8403 : 8402, first,
                    shader,
                    "are created together, but only the former has VK_SHADER_CREATE_LINK_STAGE_BIT_EXT");
        return;
    }
    if (link->at[place])
        refuse_link(link, &rule_linked_stage_repeated, 0, link->at[place], shader,
                    "are linked, but are the same stage");
    else
        link->at[place] = shader;
    if (shader->is_binary != first->is_binary)
        refuse_link(link, &rule_linked_code_types_differ, 0, first, shader,
                    "are linked, but one is SPIR-V and the other a binary");
    if ((shader->flags ^ first->flags) & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT)
        refuse_link(link, &rule_linked_heap_use_differs, 0, first, shader,
                    "are linked, but only one has VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT");
}

static void check_order(Link *link) {
    const ShaderObject *task = link->at[TASK], *mesh = link->at[MESH], *previous = NULL;
    for (uint32_t place = VERTEX; place <= GEOMETRY; place++) {
        if (!link->at[place] || !(task || mesh)) continue;
        refuse_link(link, &rule_linked_vertex_and_mesh, 0, link->at[place], mesh ? mesh : task,
                    "are linked, but can never be used together");
        return;
    }
    if (task && mesh && mesh->flags & VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT)
        refuse_link(link, &rule_linked_task_refused, 0, task, mesh,
                    "are linked, but the latter has VK_SHADER_CREATE_NO_TASK_SHADER_BIT_EXT");
    EACH (const ShaderObject *, shader, link->at, PLACE_COUNT) {
        if (!*shader) continue;
        if (previous && previous->next_stages != (*shader)->stage.kind)
            refuse_link(link, &rule_linked_next_stage_differs, 0, previous, *shader,
                        arena_printf(link->match->arena,
                                     "are linked neighbours, but `nextStage` of the former is: %s",
                                     stage_names(link->match->arena, previous->next_stages)));
        previous = *shader;
    }
}

typedef struct ModeChoice {
    const char *what;
    uint32_t differs_number, missing_number;
    struct {
        SpvExecutionMode mode;
        const char *name;
    } modes[4];
} ModeChoice;

// NULL if the stage makes no choice.
static const char *chosen_mode(const Stage *stage, const ModeChoice *choice) {
    for (uint32_t i = 0; choice->modes[i].name; i++)
        if (find_execution_mode(stage->entry, choice->modes[i].mode)) return choice->modes[i].name;
    return NULL;
}

static void report_modes(Link *link, uint32_t number, const char *what, const char *control,
                         const char *evaluation) {
    refuse_link(link, &rule_linked_tessellation_modes_differ, number, link->at[CONTROL], link->at[EVALUATION],
                arena_printf(link->match->arena, "disagree on %s: %s and %s", what, control, evaluation));
}

static void check_tessellation(Link *link) {
#define MODE(name)                                                                                           \
    { SpvExecutionMode##name, #name }
    static const ModeChoice choices[] = {
        {"the type of subdivision", 8867, 0, {MODE(Triangles), MODE(Quads), MODE(Isolines)}},
        {"the orientation of triangles", 8868, 12224, {MODE(VertexOrderCw), MODE(VertexOrderCcw)}},
        {"the spacing of segments",
         8870,
         12225,
         {MODE(SpacingEqual), MODE(SpacingFractionalEven), MODE(SpacingFractionalOdd)}},
    };
    Arena *arena = link->match->arena;
    const Stage *control = &link->at[CONTROL]->stage, *evaluation = &link->at[EVALUATION]->stage;
    if (!control->entry || !evaluation->entry) return;
    EACH (const ModeChoice, choice, choices, COUNT_OF(choices)) {
        const char *one = chosen_mode(control, choice), *other = chosen_mode(evaluation, choice);
        if (one && other && one != other)
            report_modes(link, choice->differs_number, choice->what, one, other);
        if (!one && !other && choice->missing_number)
            refuse_link(link, &rule_shader_object_tessellation_mode_missing, choice->missing_number,
                        link->at[CONTROL], link->at[EVALUATION],
                        arena_printf(arena, "are linked, but neither gives %s", choice->what));
    }
    const ExecutionMode *one = find_execution_mode(control->entry, SpvExecutionModeOutputVertices);
    const ExecutionMode *other = find_execution_mode(evaluation->entry, SpvExecutionModeOutputVertices);
    if (one && other && one->operands[0].fixed != other->operands[0].fixed)
        report_modes(link, 8871, "the output patch size", arena_printf(arena, "%u", one->operands[0].fixed),
                     arena_printf(arena, "%u", other->operands[0].fixed));
}

void check_shader_links(const Match *match, const ShaderObject *shaders, uint32_t count) {
    Link link = {match, shaders};
    EACH (const ShaderObject, shader, shaders, count)
        if (!link.first && is_linked(shader->flags, shader->stage.kind)) link.first = shader;
    if (!link.first) return;
    EACH (const ShaderObject, shader, shaders, count)
        for (uint32_t place = 0; place < PLACE_COUNT; place++)
            if (shader->stage.kind == logical_stage_order[place]) add_to_link(&link, shader, place);
    if (!link.is_malformed) check_order(&link);
    if (link.is_malformed) return;
    if (link.at[CONTROL] && link.at[EVALUATION]) check_tessellation(&link);

    Stage stages[PLACE_COUNT];
    uint32_t stage_count = 0;
    EACH (const ShaderObject *, shader, link.at, PLACE_COUNT)
        if (*shader) stages[stage_count++] = (*shader)->stage;
    // Pair by pair, because shaders that are not linked may still come before or after these.
    for (uint32_t i = 1; i < stage_count; i++) check_linkage(match, &stages[i - 1], &stages[i]);
    check_resource_conflicts(match, stages, stage_count);
}
