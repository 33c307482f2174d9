// Finds the types that lie in memory with an explicit layout, and judges each once, by the strictest rules
// that apply to it.
#include "decorations_hooks.h"
#include "decorations_rules.h"
#include "shader_val/checks/decorations/layout_trial.h"
#include "shader_val/module/source_language.h"

typedef struct Demand {
    uint8_t rules;          // LayoutRules
    uint8_t enforced_rules; // those of the uses that spirv-val checks
    bool is_outermost;
    bool is_in_variable;              // with no array between, spirv-val asks for the decorations of matrices
    uint32_t storage_class, variable; // of the use with the strictest rules; the variable may be 0
} Demand;

typedef struct Survey {
    Layouts layouts;
    Demand *demands; // by Type.index; NULL until there is one
} Survey;

static LayoutRules rules_for(const Module *m, uint32_t storage_class, bool is_uniform_block) {
    const ValidatorOptions *options = m->options;
    if (options->skip_block_layout) return LAYOUT_DECORATED;
    if (storage_class == SpvStorageClassWorkgroup ? options->workgroup_scalar_block_layout
                                                  : options->scalar_block_layout)
        return LAYOUT_SCALAR;
    bool is_relaxed = options->relax_block_layout || options->vulkan >= VULKAN_1_1;
    if (is_uniform_block && !options->uniform_buffer_standard_layout)
        return is_relaxed ? LAYOUT_RELAXED_EXTENDED : LAYOUT_EXTENDED;
    return is_relaxed ? LAYOUT_RELAXED : LAYOUT_BASE;
}

static void add_demand(Survey *survey, const Type *type, Demand added) {
    if (!(type->kind & (KIND_STRUCT | KIND_ARRAY))) return;
    Module *m = survey->layouts.m;
    if (!survey->demands) survey->demands = ARENA_NEW(m->arena, Demand, m->types.count);
    Demand *demand = &survey->demands[type->index];
    if (added.rules > demand->rules) {
        demand->rules = added.rules;
        demand->storage_class = added.storage_class;
        demand->variable = added.variable;
    }
    demand->enforced_rules = MAX(demand->enforced_rules, added.enforced_rules);
    demand->is_outermost |= added.is_outermost;
    demand->is_in_variable |= added.is_in_variable;
}

static void add_variable(Survey *survey, const Variable *variable) {
    const Module *m = survey->layouts.m;
    const Type *block = without_array(variable->type);
    uint32_t storage_class = variable->storage_class;
    bool is_enforced = needs_explicit_layout(m, storage_class);
    bool is_buffer =
        block->flags & QUALIFIER_BLOCK || (is_block(block) && storage_class == SpvStorageClassUniform);
    if (!is_buffer || m->ids[variable->id].flags & ID_POISON ||
        !(is_enforced || storage_class == SpvStorageClassShaderRecordBufferKHR))
        return;
    bool is_uniform_block = storage_class == SpvStorageClassUniform && block->flags & QUALIFIER_BLOCK;
    LayoutRules rules = m->is_vulkan ? rules_for(m, storage_class, is_uniform_block) : LAYOUT_DECORATED;
    add_demand(
        survey, block,
        (Demand){rules, is_enforced ? rules : LAYOUT_NONE, true, is_enforced, storage_class, variable->id});
}

static void add_pointer_use(Survey *survey, const LayoutUse *use, bool is_enforced) {
    const Module *m = survey->layouts.m;
    LayoutRules rules = rules_for(m, use->storage_class, use->is_uniform_block);
    const Type *type = is_block_array(use->type) ? use->type->element : use->type;
    if (!m->options->skip_block_layout && !(m->ids[type->id].flags & ID_POISON))
        add_demand(survey, type,
                   (Demand){rules, is_enforced ? rules : LAYOUT_NONE, true, false, use->storage_class});
}

static void add_physical_pointers(Survey *survey) {
    const Module *m = survey->layouts.m;
    bool *has_value = ARENA_NEW(m->arena, bool, m->types.count);
    EACH (const Id, id, m->ids, m->bound)
        if (id->offset && id->type->kind == KIND_TYPED_POINTER) has_value[id->type->index] = true;
    for (uint32_t index = 0; index < m->types.count; index++) {
        const Type *type = m->types.items[index];
        if (type->storage_class == SpvStorageClassPhysicalStorageBuffer)
            add_pointer_use(survey, &(LayoutUse){type->element, type->storage_class}, has_value[index]);
    }
}

// A type's parts come before it.
static void hand_demands_down(Survey *survey) {
    const Module *m = survey->layouts.m;
    for (uint32_t index = m->types.count; index--;) {
        Demand demand = survey->demands[index];
        if (!demand.rules) continue;
        const Type *type = m->types.items[index];
        demand.is_outermost = false;
        demand.is_in_variable &= type->kind == KIND_STRUCT;
        if (type->kind != KIND_STRUCT)
            add_demand(survey, type->element, demand);
        else
            EACH (const Member, member, type->members, type->count) add_demand(survey, member->type, demand);
    }
}

// Names the mildest feature under which the type would be legal.
static const char *feature_help(const LayoutTrial *failed, const Type *type, uint32_t storage_class) {
    uint32_t language = failed->layouts->m->source_language;
    LayoutTrial trial = *failed;
    trial.notes_lengths = false;
    if (failed->rules >= LAYOUT_RELAXED_EXTENDED) {
        trial.rules = failed->rules == LAYOUT_EXTENDED ? LAYOUT_BASE : LAYOUT_RELAXED;
        if (try_layout(&trial, type))
            return in_language(
                language,
                "a uniform block follows std140; for std430, enable the uniformBufferStandardLayout feature",
                "compile with -fvk-use-gl-layout, or enable the uniformBufferStandardLayout feature");
    }
    trial.rules = LAYOUT_SCALAR;
    if (failed->rules <= LAYOUT_SCALAR || !try_layout(&trial, type)) return NULL;
    return storage_class == SpvStorageClassWorkgroup
               ? "this layout needs the workgroupMemoryExplicitLayoutScalarBlockLayout feature"
               : in_language(language, "this layout needs the scalarBlockLayout feature",
                             "-fvk-use-dx-layout and -fvk-use-scalar-layout need the scalarBlockLayout "
                             "feature; enable it, or compile with -fvk-use-gl-layout");
}

static COLD void report_trial(const LayoutTrial *trial, const Type *type, const Demand *demand,
                              const Rule *rule) {
    Module *m = trial->layouts->m;
    const char *place =
        demand->variable ? arena_printf(m->arena, "variable %s", id_name(m, demand->variable)) : "memory";
    report(m,
           AT_OFFSET(m->ids[trial->culprit->id].offset, rule,
                     .help = feature_help(trial, type, demand->storage_class)),
           "in %s %s, %s", storage_class_name(demand->storage_class), place, trial->fault);
}

typedef enum Verdict { SOUND, UNSOUND_BY_SPECIFICATION, UNSOUND } Verdict;

// `of_parts` is the worst verdict on the structs in it, which makes a finding about this one likely to be an
// echo.
static Verdict judge(const Layouts *layouts, const Type *type, const Demand *demand, Verdict of_parts) {
    LayoutTrial exact = {layouts,
                         demand->rules,
                         MEASURE_EXACT,
                         true,
                         demand->is_outermost,
                         true,
                         demand->enforced_rules == demand->rules};
    if (of_parts == UNSOUND) return UNSOUND;
    bool is_exactly_sound = try_layout(&exact, type);
    // Only the padding of matrices can make the lenient size the larger one.
    if (demand->enforced_rules && (!is_exactly_sound || type->kinds_held & KIND_MATRIX)) {
        LayoutTrial lenient = {layouts, demand->enforced_rules, MEASURE_LENIENT, demand->is_in_variable,
                               demand->is_outermost};
        if (!try_layout(&lenient, type)) {
            report_trial(&lenient, type, demand, lenient.rule);
            return UNSOUND;
        }
    }
    if (is_exactly_sound || of_parts) return of_parts;
    report_trial(&exact, type, demand, &rule_layout_by_specification);
    return UNSOUND_BY_SPECIFICATION;
}

void check_explicit_layouts(Module *m) {
    if (m->is_incomplete) return;
    Survey survey = {{m}};
    ARRAY_EACH (const Variable, variable, m->variables) add_variable(&survey, variable);
    ARRAY_EACH (const LayoutUse, use, memory_state(m)->layout_uses)
        add_pointer_use(&survey, use, !use->is_overlooked);
    if (memory_state(m)->has_physical_pointers) add_physical_pointers(&survey);
    if (!survey.demands) return;
    hand_demands_down(&survey);
    survey.layouts.types = ARENA_NEW(m->arena, TypeLayout *, m->types.count);
    uint8_t *verdicts = ARENA_NEW(m->arena, uint8_t, m->types.count);
    for (uint32_t index = 0; index < m->types.count; index++) {
        const Demand *demand = &survey.demands[index];
        if (!demand->rules) continue;
        const Type *type = m->types.items[index];
        measure_layout(&survey.layouts, type);
        uint8_t verdict = type->kind == KIND_STRUCT ? SOUND : verdicts[type->element->index];
        if (type->kind == KIND_STRUCT && type->struct_depth > 1)
            EACH (const Member, member, type->members, type->count)
                verdict = MAX(verdict, verdicts[member->type->index]);
        if (type->kind == KIND_STRUCT || demand->is_outermost)
            verdict = (uint8_t)judge(&survey.layouts, type, demand, verdict);
        verdicts[index] = verdict;
    }
}
