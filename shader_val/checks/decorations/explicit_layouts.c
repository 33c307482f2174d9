// Finds the types that lie in memory with an explicit layout, and judges each once, by the strictest rules
// that apply to it.
#include "decorations_hooks.h"
#include "decorations_rules.h"
#include "shader_val/checks/decorations/layout_rules.h"
#include "shader_val/module/source_language.h"

typedef struct LayoutRequirement {
    uint8_t rules;          // LayoutRules
    uint8_t enforced_rules; // those of the uses that spirv-val checks
    uint8_t verdict;
    bool is_outermost;
    bool is_in_variable;              // see spirv_val_seeks_matrices_in
    uint32_t storage_class, variable; // of the use with the strictest rules; the variable may be 0
} LayoutRequirement;

typedef struct LaidOutTypes {
    Layouts layouts;
    // By Type.index; NULL until there is one. Only a type whose bit is set has a requirement.
    LayoutRequirement *by_type;
    uint64_t *bits;
} LaidOutTypes;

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

static inline void add_requirement(LaidOutTypes *laid_out, const Type *type, LayoutRequirement added) {
    if (!(type->kind & (KIND_STRUCT | KIND_ARRAY))) return;
    Module *m = laid_out->layouts.m;
    if (!laid_out->by_type) {
        laid_out->by_type = ARENA_RAW(m->arena, LayoutRequirement, m->types.count);
        laid_out->bits = ARENA_NEW(m->arena, uint64_t, m->types.count / 64 + 1);
    }
    LayoutRequirement *required = &laid_out->by_type[type->index];
    uint64_t *bits = &laid_out->bits[type->index / 64], bit = (uint64_t)1 << type->index % 64;
    if (!(*bits & bit)) *required = (LayoutRequirement){0};
    *bits |= bit;
    if (added.rules > required->rules) {
        required->rules = added.rules;
        required->storage_class = added.storage_class;
        required->variable = added.variable;
    }
    required->enforced_rules = MAX(required->enforced_rules, added.enforced_rules);
    required->is_outermost |= added.is_outermost;
    required->is_in_variable |= added.is_in_variable;
}

static void add_variable(LaidOutTypes *laid_out, const Variable *variable) {
    const Module *m = laid_out->layouts.m;
    const Type *block = without_array(variable->type);
    uint32_t storage_class = variable->storage_class;
    if (!is_block(block)) return;
    bool is_laid_out =
        needs_explicit_layout(m, storage_class) || storage_class == SpvStorageClassShaderRecordBufferKHR;
    bool is_enforced = !spirv_val_overlooks_layout_in(storage_class);
    bool is_buffer =
        block->flags & QUALIFIER_BLOCK || (is_block(block) && storage_class == SpvStorageClassUniform);
    if (!is_buffer || m->ids[variable->id].flags & ID_POISON || !is_laid_out) return;
    bool is_uniform_block = storage_class == SpvStorageClassUniform && block->flags & QUALIFIER_BLOCK;
    LayoutRules rules = m->is_vulkan ? rules_for(m, storage_class, is_uniform_block) : LAYOUT_DECORATED;
    add_requirement(laid_out, block,
                    (LayoutRequirement){.rules = rules,
                                        .enforced_rules = is_enforced ? rules : LAYOUT_NONE,
                                        .is_outermost = true,
                                        .is_in_variable = is_enforced,
                                        .storage_class = storage_class,
                                        .variable = variable->id});
}

static void add_pointer_use(LaidOutTypes *laid_out, const LayoutUse *use, bool is_enforced) {
    const Module *m = laid_out->layouts.m;
    LayoutRules rules = rules_for(m, use->storage_class, use->is_uniform_block);
    const Type *type = is_block_array(use->type) ? use->type->element : use->type;
    if (!m->options->skip_block_layout && !(m->ids[type->id].flags & ID_POISON))
        add_requirement(laid_out, type,
                        (LayoutRequirement){.rules = rules,
                                            .enforced_rules = is_enforced ? rules : LAYOUT_NONE,
                                            .is_outermost = true,
                                            .storage_class = use->storage_class});
}

static void add_physical_pointers(LaidOutTypes *laid_out) {
    const Module *m = laid_out->layouts.m;
    bool *has_value = ARENA_NEW(m->arena, bool, m->types.count);
    EACH (const Id, id, m->ids, m->bound)
        if (id->offset && id->type->kind == KIND_TYPED_POINTER) has_value[id->type->index] = true;
    for (uint32_t index = 0; index < m->types.count; index++) {
        const Type *type = m->types.items[index];
        if (type->storage_class == SpvStorageClassPhysicalStorageBuffer)
            add_pointer_use(laid_out, &(LayoutUse){type->element, type->storage_class}, has_value[index]);
    }
}

// The last type before `index` that has a requirement, or ABSENT.
static uint32_t previous_type(const LaidOutTypes *laid_out, uint32_t index) {
    uint32_t word = index / 64;
    uint64_t bits = laid_out->bits[word] & (((uint64_t)1 << index % 64) - 1);
    while (!bits && word) bits = laid_out->bits[--word];
    return bits ? word * 64 + highest_set_bit(bits) : ABSENT;
}

// A type's parts come before it.
static void pass_requirements_to_parts(LaidOutTypes *laid_out) {
    const Module *m = laid_out->layouts.m;
    for (uint32_t index = m->types.count; (index = previous_type(laid_out, index)) != ABSENT;) {
        LayoutRequirement required = laid_out->by_type[index];
        const Type *type = m->types.items[index];
        required.is_outermost = false;
        required.is_in_variable &= spirv_val_seeks_matrices_in(type);
        if (type->kind != KIND_STRUCT)
            add_requirement(laid_out, type->element, required);
        else
            EACH (const Member, member, type->members, type->count)
                add_requirement(laid_out, member->type, required);
    }
}

// Names the mildest feature under which the type would be legal.
static const char *feature_help(const LayoutCheck *failed, const Type *type, uint32_t storage_class) {
    uint32_t language = failed->layouts->m->source_language;
    LayoutCheck check = *failed;
    check.notes_lengths = false;
    if (failed->rules == LAYOUT_EXTENDED || failed->rules == LAYOUT_BASE) {
        check.rules = failed->rules == LAYOUT_EXTENDED ? LAYOUT_RELAXED_EXTENDED : LAYOUT_RELAXED;
        if (keeps_layout_rules(&check, type))
            return in_language(
                language, "this layout needs Vulkan 1.1 or VK_KHR_relaxed_block_layout",
                "use Vulkan 1.1 or VK_KHR_relaxed_block_layout, or compile with -fvk-use-gl-layout");
    }
    if (failed->rules >= LAYOUT_RELAXED_EXTENDED) {
        check.rules = failed->rules == LAYOUT_EXTENDED ? LAYOUT_BASE : LAYOUT_RELAXED;
        if (keeps_layout_rules(&check, type))
            return in_language(
                language,
                "a uniform block follows std140; for std430, enable the uniformBufferStandardLayout feature",
                "compile with -fvk-use-gl-layout, or enable the uniformBufferStandardLayout feature");
    }
    check.rules = LAYOUT_SCALAR;
    if (failed->rules <= LAYOUT_SCALAR || !keeps_layout_rules(&check, type)) return NULL;
    return storage_class == SpvStorageClassWorkgroup
               ? "this layout needs the workgroupMemoryExplicitLayoutScalarBlockLayout feature"
               : in_language(language, "this layout needs the scalarBlockLayout feature",
                             "-fvk-use-dx-layout and -fvk-use-scalar-layout need the scalarBlockLayout "
                             "feature; enable it, or compile with -fvk-use-gl-layout");
}

static COLD void report_layout(const LayoutCheck *check, const Type *type, const LayoutRequirement *required,
                               const Rule *rule) {
    Module *m = check->layouts->m;
    const char *place =
        required->variable ? arena_printf(m->arena, "variable %s", id_name(m, required->variable)) : "memory";
    report(m,
           AT_OFFSET(m->ids[check->culprit->id].offset, rule,
                     .help = feature_help(check, type, required->storage_class)),
           "in %s %s, %s", storage_class_name(required->storage_class), place, check->fault);
}

typedef enum Verdict { SOUND, UNSOUND_BY_SPECIFICATION, UNSOUND } Verdict;

// `of_parts` is the worst verdict on the structs in it, which makes a finding about this one likely to be an
// effect of that.
static Verdict check_layout_of(const Layouts *layouts, const Type *type, const LayoutRequirement *required,
                               Verdict of_parts) {
    LayoutCheck exact = {.layouts = layouts,
                         .rules = required->rules,
                         .measure = MEASURE_EXACT,
                         .is_in_variable = true,
                         .is_outermost = required->is_outermost,
                         .notes_lengths = true,
                         .is_enforced = required->enforced_rules == required->rules};
    if (of_parts == UNSOUND) return UNSOUND;
    bool is_exactly_sound = keeps_layout_rules(&exact, type);
    // Only the padding of matrices can make the size by spirv-val the larger one.
    if (required->enforced_rules && (!is_exactly_sound || type->kinds_held & KIND_MATRIX)) {
        LayoutCheck as_spirv_val = {.layouts = layouts,
                                    .rules = required->enforced_rules,
                                    .measure = MEASURE_AS_SPIRV_VAL,
                                    .is_in_variable = required->is_in_variable,
                                    .is_outermost = required->is_outermost};
        if (!keeps_layout_rules(&as_spirv_val, type)) {
            report_layout(&as_spirv_val, type, required, as_spirv_val.rule);
            return UNSOUND;
        }
    }
    if (is_exactly_sound || of_parts) return of_parts;
    report_layout(&exact, type, required, &rule_layout_by_specification);
    return UNSOUND_BY_SPECIFICATION;
}

static Verdict verdict_on_part(const LaidOutTypes *laid_out, const Type *part) {
    return part->kind & (KIND_STRUCT | KIND_ARRAY) ? laid_out->by_type[part->index].verdict : SOUND;
}

static void check_type(LaidOutTypes *laid_out, const Type *type) {
    LayoutRequirement *required = &laid_out->by_type[type->index];
    measure_layout(&laid_out->layouts, type);
    Verdict verdict = verdict_on_part(laid_out, type->element);
    if (type->kind == KIND_STRUCT && type->struct_depth > 1)
        EACH (const Member, member, type->members, type->count)
            verdict = MAX(verdict, verdict_on_part(laid_out, member->type));
    if (type->kind == KIND_STRUCT || required->is_outermost)
        verdict = check_layout_of(&laid_out->layouts, type, required, verdict);
    required->verdict = (uint8_t)verdict;
}

void check_explicit_layouts(Module *m) {
    if (m->is_incomplete) return;
    LaidOutTypes laid_out = {{m}};
    ARRAY_EACH (const Variable, variable, m->variables) add_variable(&laid_out, variable);
    ARRAY_EACH (const LayoutUse, use, memory_state(m)->layout_uses)
        add_pointer_use(&laid_out, use, !use->is_overlooked);
    if (memory_state(m)->has_physical_pointers) add_physical_pointers(&laid_out);
    if (!laid_out.by_type) return;
    pass_requirements_to_parts(&laid_out);
    laid_out.layouts.types = ARENA_RAW(m->arena, TypeLayout *, m->types.count);
    for (uint32_t word = 0; word <= m->types.count / 64; word++)
        for (uint64_t bits = laid_out.bits[word]; bits; bits &= bits - 1)
            check_type(&laid_out, m->types.items[word * 64 + lowest_set_bit(bits)]);
}
