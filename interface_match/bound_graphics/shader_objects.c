// Bound shader objects against each other: all that a pipeline of them would be held to when it is created.
#include "interface_match/bound_graphics/checks.h"
#include "interface_match/layout/compatibility.h"
#include "interface_match/linkage/linkage.h"
#include "interface_match/linkage/parts.h"
#include "interface_match/resources/resources.h"

// The known shaders in the order in which they run.
typedef struct Chain {
    uint32_t count;
    const Program *shaders[SHADER_SLOT_COUNT];
} Chain;

static Chain chain_of(const GraphicsDraw *draw) {
    Chain chain = {0};
    EACH (const VkShaderStageFlagBits, kind, logical_stage_order, LOGICAL_STAGE_COUNT)
        if (draw->shaders[lowest_set_bit(*kind)])
            chain.shaders[chain.count++] = draw->shaders[lowest_set_bit(*kind)];
    return chain;
}

static const char *name_of_shader(const Program *shader) {
    return stage_name(shader->stages->kind);
}

static bool are_linked(const Program *one, const Program *other) {
    return one->shader_object->link && one->shader_object->link == other->shader_object->link;
}

// The stages of the bound shaders that were linked with this one, its own included.
static VkShaderStageFlags bound_with(const Chain *chain, const Program *shader) {
    VkShaderStageFlags stages = shader->stage_kinds;
    EACH (const Program *const, other, chain->shaders, chain->count)
        if (are_linked(shader, *other)) stages |= (*other)->stage_kinds;
    return stages;
}

static bool check_links(const Match *match, const Chain *chain) {
    for (uint32_t i = 0; i < chain->count; i++) {
        const Program *shader = chain->shaders[i];
        VkShaderStageFlags missing = shader->shader_object->linked_stages & ~bound_with(chain, shader);
        if (missing)
            return report_fault(match,
                                FAULT(&rule_linked_shaders_apart, .vuid = 8698, .stage = shader->stages,
                                      .stages = missing,
                                      .help = "bind all the shaders of a link, or create them without "
                                              "VK_SHADER_CREATE_LINK_STAGE_BIT_EXT"),
                                "the %s shader is bound without those that it was linked with: %s",
                                name_of_shader(shader), stage_names(match->arena, missing));
        for (uint32_t later = i + 2; later < chain->count && !are_linked(shader, chain->shaders[i + 1]);
             later++)
            if (are_linked(shader, chain->shaders[later]))
                return report_fault(
                    match,
                    FAULT(&rule_linked_shaders_apart, .vuid = 8699, .stage = chain->shaders[i + 1]->stages),
                    "a %s shader is bound between the %s and %s shaders, which were linked without it",
                    name_of_shader(chain->shaders[i + 1]), name_of_shader(shader),
                    name_of_shader(chain->shaders[later]));
    }
    return true;
}

static void check_next_stages(const Match *match, const Chain *chain) {
    for (uint32_t i = 1; i < chain->count; i++) {
        const Program *shader = chain->shaders[i - 1], *next = chain->shaders[i];
        VkShaderStageFlags allowed = shader->shader_object->next_stages;
        if (allowed & next->stage_kinds) continue;
        const char *help = arena_printf(match->arena, "add %s to `nextStage` when creating it",
                                        name_of_VkShaderStageFlagBits(next->stages->kind));
        report_fault(match,
                     FAULT(&rule_next_stage_not_declared, .stage = shader->stages,
                           .other_stage = next->stages, .help = help),
                     "the %s shader is followed by a %s shader, but its `nextStage` is: %s",
                     name_of_shader(shader), name_of_shader(next),
                     allowed ? stage_names(match->arena, allowed) : "0");
    }
}

static NamedLayout layout_of(Arena *arena, const Program *shader) {
    return (NamedLayout){arena_printf(arena, "the %s shader", name_of_shader(shader)), shader->layout};
}

// Each of these two is NULL if the shaders agree, or if that is not known.
static const char *set_layouts_difference(Arena *arena, const Program *one, const Program *other) {
    NamedLayout a = layout_of(arena, one), b = layout_of(arena, other);
    if (stage_uses_heaps(one->stages) != stage_uses_heaps(other->stages))
        return arena_printf(arena, "of %s and %s, only one uses descriptor heaps", a.name, b.name);
    if (!a.layout || !b.layout) return NULL;
    if (a.layout->set_count != b.layout->set_count)
        return arena_printf(arena, "%s was created with %u set layout%s, and %s with %u", a.name,
                            a.layout->set_count, plural(a.layout->set_count), b.name, b.layout->set_count);
    const char *difference = NULL;
    for (uint32_t set = 0; set < a.layout->set_count && !difference; set++)
        if (a.layout->sets[set] && b.layout->sets[set])
            difference =
                set_layout_difference(arena, set, a.name, a.layout->sets[set], b.name, b.layout->sets[set]);
    return difference;
}

static const char *push_ranges_difference(Arena *arena, const Program *one, const Program *other) {
    return one->layout && other->layout
               ? push_range_difference(arena, layout_of(arena, one), layout_of(arena, other))
               : NULL;
}

static void check_layouts(const Match *match, const Chain *chain, uint32_t vuid,
                          const char *(*compare)(Arena *, const Program *, const Program *)) {
    EACH (const Program *const, shader, chain->shaders + 1, chain->count - 1) {
        const char *difference = compare(match->arena, chain->shaders[0], *shader);
        if (!difference) continue;
        report_fault(match,
                     FAULT(&rule_shader_layouts_differ, .vuid = vuid,
                           .stages = chain->shaders[0]->stage_kinds | (*shader)->stage_kinds,
                           .help = "create all the shaders of a draw with the same set layouts and push "
                                   "constant ranges, even those that use none"),
                     "%s", difference);
        return;
    }
}

// What concerns one shader, or those of one link, was said when they were created.
static bool is_within_a_link(const void *context, const Finding *finding) {
    const Chain *chain = context;
    EACH (const Program *const, shader, chain->shaders, chain->count)
        if (!(finding->stages & ~bound_with(chain, *shader))) return true;
    return false;
}

static void check_interfaces(const Match *match, const Chain *chain, bool discards) {
    Stage stages[SHADER_SLOT_COUNT];
    uint32_t count = chain->count - (discards && chain->shaders[chain->count - 1]->stage_kinds ==
                                                     VK_SHADER_STAGE_FRAGMENT_BIT);
    for (uint32_t i = 0; i < count; i++) stages[i] = *chain->shaders[i]->stages;
    uint32_t first = match->findings->list.count;
    check_resource_conflicts(match, stages, count);
    findings_remove_if(match->findings, first, is_within_a_link, chain);
    for (uint32_t i = 1; i < count; i++)
        if (!are_linked(chain->shaders[i - 1], chain->shaders[i]))
            check_linkage(match, &stages[i - 1], &stages[i]);
    if (stages->kind == VK_SHADER_STAGE_MESH_BIT_EXT && stages->entry)
        check_task_payload(match, NULL, stages);
}

static void check_shader_objects(const Match *match, const GraphicsDraw *draw) {
    if (!check_shader_object_stages(match, draw)) return;
    Chain chain = chain_of(draw);
    if (chain.count != count_set_bits(draw->shader_stages) || !check_links(match, &chain)) return;
    check_next_stages(match, &chain);
    check_layouts(match, &chain, 8879, set_layouts_difference);
    check_layouts(match, &chain, 8878, push_ranges_difference);
    GraphicsParts parts = bound_stages(draw);
    if (!parts.control != !parts.evaluation) return;
    check_interfaces(match, &chain, !parts.fragment);
    static GraphicsCheck *const checks[] = {check_tessellation, check_generated_point_size,
                                            check_viewport_choice, check_primitive_id};
    EACH (GraphicsCheck *const, check, checks, COUNT_OF(checks)) check_as_pipeline(match, *check, &parts);
}

static uint64_t key_of_shader_objects(const GraphicsDraw *draw) {
    return draw->pipeline
               ? 0
               : key_with_value(draw->shaders_key, draw->draws_meshes << 1 | !running_fragment_stage(draw));
}

const GraphicsDrawCheck shader_objects_check = {key_of_shader_objects, check_shader_objects};
