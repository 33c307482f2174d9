// The layouts of linked libraries against each other, and against the layout that links them.
#include "graphics_layouts_rules.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "interface_match/layout/compatibility.h"

// One of the two pipelines that hold the shaders.
typedef struct Side {
    const char *name;
    const PipelineLayout *layout;
    VkShaderStageFlags stages;
    bool is_own; // it is the pipeline being created, and not a library
} Side;

typedef struct Sides {
    const Match *match;
    Side first, second;
} Sides;

static bool uses_heaps(const GraphicsPipeline *pipeline) {
    return pipeline->flags & VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT;
}

static const SetLayout *set_at(const PipelineLayout *layout, uint32_t set) {
    return set < layout->set_count ? layout->sets[set] : NULL;
}

static bool is_empty(const SetLayout *set) {
    return !set || !set->binding_count;
}

// The first binding that these stages can see, or NULL.
static const LayoutBinding *binding_for(const SetLayout *set, VkShaderStageFlags stages) {
    EACH (const LayoutBinding, binding, set->bindings, set->binding_count)
        if (binding->count && binding->stages & stages) return binding;
    return NULL;
}

// NULL if they are identically defined.
static const char *set_difference(const Sides *sides, uint32_t set) {
    Arena *arena = sides->match->arena;
    const SetLayout *a = set_at(sides->first.layout, set), *b = set_at(sides->second.layout, set);
    return a == b ? NULL : set_layout_difference(arena, set, sides->first.name, a, sides->second.name, b);
}

// NULL if the layouts have the same push constant ranges.
static const char *range_difference(const Sides *sides, bool must_reach_both) {
    return push_range_difference_for(
        sides->match->arena, (NamedLayout){sides->first.name, sides->first.layout},
        must_reach_both ? sides->first.stages : ~0U, (NamedLayout){sides->second.name, sides->second.layout},
        must_reach_both ? sides->second.stages : ~0U);
}

// The VUID is about ranges that are in both layouts, and programs rely on that.
static bool has_ranges_on_one_side(const PipelineLayout *a, const PipelineLayout *b) {
    return !a->push_range_count != !b->push_range_count;
}

// Each rule has one VUID for a pipeline against its library, and one for two libraries.
static uint32_t vuid_for(const Sides *sides, uint32_t own_vuid, uint32_t libraries_vuid) {
    return sides->first.is_own || sides->second.is_own ? own_vuid : libraries_vuid;
}

static void check_null_set(const Sides *sides, uint32_t set, const Side *lacking, const Side *giving) {
    if (set >= lacking->layout->set_count) return;
    Arena *arena = sides->match->arena;
    const LayoutBinding *binding = binding_for(giving->layout->sets[set], lacking->stages);
    if (binding)
        report_fault(
            sides->match,
            FAULT(&rule_library_set_left_out, .vuid = vuid_for(sides, lacking->is_own ? 6756 : 6757, 6758)),
            "set %u is VK_NULL_HANDLE in %s, but in %s its binding %u is for the %s stage", set,
            lacking->name, giving->name, binding->binding,
            stage_names(arena, binding->stages & lacking->stages));
}

static void check_independent_set(const Sides *sides, uint32_t set) {
    const Side *first = &sides->first, *second = &sides->second;
    const SetLayout *a = set_at(first->layout, set), *b = set_at(second->layout, set);
    if (!a != !b) {
        check_null_set(sides, set, a ? second : first, a ? first : second);
    } else if (!is_empty(a) && !is_empty(b)) {
        // An empty set layout is a common stand-in for a null one, and is left alone.
        const char *difference = set_difference(sides, set);
        if (!difference) return;
        bool is_shared = binding_for(a, first->stages) && binding_for(b, second->stages);
        report_fault(sides->match,
                     FAULT(&rule_library_sets_differ,
                           .vuid = vuid_for(sides, is_shared ? 6618 : 6616, is_shared ? 6619 : 6617)),
                     "%s", difference);
    }
}

static void check_set_given(const Sides *sides, uint32_t set) {
    const Side *first = &sides->first, *second = &sides->second;
    if (set < MIN(first->layout->set_count, second->layout->set_count) && !first->layout->sets[set] &&
        !second->layout->sets[set])
        report_fault(sides->match, FAULT(&rule_library_set_never_given, .vuid = vuid_for(sides, 6679, 6681)),
                     "set %u is VK_NULL_HANDLE in both %s and %s, and their sets are not independent", set,
                     first->name, second->name);
}

static Side side_of(const GraphicsPipeline *pipeline, const GraphicsPipeline *owner, const char *name,
                    uint32_t subset) {
    return (Side){owner == pipeline ? "this pipeline" : name, owner->layout,
                  pipeline->owners.stage_kinds & stages_of_subsets(subset), owner == pipeline};
}

static Side pre_rasterization_side(const GraphicsPipeline *pipeline) {
    return side_of(pipeline, pipeline->owners.pre_rasterization, "the pre-rasterization library",
                   SUBSET_PRE_RASTERIZATION);
}

static Side fragment_side(const GraphicsPipeline *pipeline) {
    return side_of(pipeline, pipeline->owners.fragment_shader, "the fragment shader library",
                   SUBSET_FRAGMENT_SHADER);
}

static void compare_shader_layouts(const Sides *sides) {
    const PipelineLayout *a = sides->first.layout, *b = sides->second.layout;
    bool is_independent = has_independent_sets(a);
    if (is_independent != has_independent_sets(b)) {
        const Side *with = is_independent ? &sides->first : &sides->second,
                   *without = is_independent ? &sides->second : &sides->first;
        const char *message =
            arena_printf(sides->match->arena,
                         "the layout of %s has VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT, but that "
                         "of %s does not",
                         with->name, without->name);
        report_fault(sides->match,
                     FAULT(&rule_library_independent_sets_differ, .vuid = vuid_for(sides, 6614, 6615)), "%s",
                     message);
        return;
    }
    const char *ranges = range_difference(sides, is_independent), *difference = NULL;
    if (ranges && has_ranges_on_one_side(a, b))
        report_fault(sides->match, FAULT(&rule_library_push_ranges_one_sided), "%s", ranges);
    else if (ranges)
        report_fault(sides->match,
                     FAULT(&rule_library_push_ranges_differ, .vuid = vuid_for(sides, 6620, 6621)), "%s",
                     ranges);
    for (uint32_t set = 0; set < MAX(a->set_count, b->set_count) && !difference; set++) {
        if (is_independent) {
            check_independent_set(sides, set);
        } else {
            check_set_given(sides, set);
            difference = set_difference(sides, set);
        }
    }
    if (difference)
        report_fault(sides->match, FAULT(&rule_library_layouts_differ, .vuid = vuid_for(sides, 6612, 6613)),
                     "%s", difference);
}

void check_library_layouts(const Match *match, const GraphicsPipeline *pipeline) {
    Sides sides = {match, pre_rasterization_side(pipeline), fragment_side(pipeline)};
    if (!uses_heaps(pipeline) && sides.first.layout && sides.second.layout) compare_shader_layouts(&sides);
}

// The first is the layout given for linking. Sets that the library does not fill are no concern of it.
static const char *incompatibility(const Sides *sides, bool is_optimized, bool compares_ranges) {
    const PipelineLayout *library = sides->second.layout;
    if (!sides->first.layout)
        return "layout is VK_NULL_HANDLE, but must be compatible with that of the libraries";
    for (uint32_t set = 0; set < library->set_count; set++) {
        if (is_empty(library->sets[set])) continue;
        // With independent sets, a null set layout leaves the library's in place.
        if (has_independent_sets(sides->first.layout) && !set_at(sides->first.layout, set)) continue;
        const char *difference = set_difference(sides, set);
        if (difference) return difference;
    }
    if (!has_independent_sets(library)) return compares_ranges ? range_difference(sides, false) : NULL;
    if (is_optimized || has_independent_sets(sides->first.layout)) return NULL;
    return "the libraries' layouts have VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT, but this "
           "pipeline's does not";
}

const char *library_layout_difference(const Match *match, const PipelineLayout *own,
                                      const PipelineLayout *library) {
    return incompatibility(&(Sides){match, {"this pipeline", own}, {"the library", library}}, true, true);
}

static void check_heap_flags(const Match *match, const GraphicsPipeline *pipeline) {
    bool is_heap = uses_heaps(pipeline);
    EACH (const GraphicsPipeline *const, library, pipeline->libraries, pipeline->library_count) {
        if (uses_heaps(*library) == is_heap) continue;
        report_fault(match, FAULT(&rule_library_heap_flags_differ, .vuid = is_heap ? 11273 : 11274),
                     "%s has VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT, but %s does not",
                     is_heap ? "this pipeline" : "a library", is_heap ? "a library" : "this pipeline");
        return;
    }
}

void check_linked_layout(const Match *match, const GraphicsPipeline *pipeline, bool libraries_agree) {
    check_heap_flags(match, pipeline);
    const SubsetOwners *owners = &pipeline->owners;
    if (!libraries_agree || pipeline->subsets || pipeline->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR ||
        uses_heaps(pipeline) || (pipeline->has_layout && !pipeline->layout) || !owners->pre_rasterization)
        return;
    bool is_optimized = pipeline->flags & VK_PIPELINE_CREATE_2_LINK_TIME_OPTIMIZATION_BIT_EXT;
    Side libraries[] = {pre_rasterization_side(pipeline),
                        owners->fragment_shader ? fragment_side(pipeline) : (Side){0}};
    bool compares_ranges = !libraries[0].layout || !libraries[1].layout ||
                           !has_ranges_on_one_side(libraries[0].layout, libraries[1].layout);
    EACH (const Side, library, libraries, COUNT_OF(libraries)) {
        if (!library->layout || library->layout == pipeline->layout) continue;
        Sides sides = {match, {"this pipeline", pipeline->layout}, *library};
        const char *difference = incompatibility(&sides, is_optimized, compares_ranges);
        if (!difference) continue;
        report_fault(match,
                     FAULT(&rule_linked_layout_incompatible, .vuid = !has_independent_sets(library->layout)
                                                                         ? 7827
                                                                     : is_optimized ? 6729
                                                                                    : 6730),
                     "%s", difference);
        return;
    }
}
