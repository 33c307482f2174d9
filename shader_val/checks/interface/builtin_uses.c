// Built-ins in the stage that uses them. Using a block counts as using all of its members.
#include "builtins_rules.h"
#include "shader_val/checks/interface/builtin_table.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/operands.h"

typedef struct Use {
    const Interface *io;
    const BuiltIn *builtin;
    const Variable *variable;
    uint32_t member; // or ABSENT
    const Type *type;
    uint32_t qualifiers; // QUALIFIER_ bits of the member, or else the variable
    uint32_t offset;
} Use;

static const char *describe_use(Module *m, const Use *use) {
    return describe_io(m, use->variable, use->member);
}

// The variable, or the struct of a member.
static uint32_t decorated_id(const Use *use) {
    return use->member == ABSENT ? use->variable->id : use->variable->type->innermost->id;
}

static COLD void report_stage(Module *m, const Entry *entry, uint32_t offset, const BuiltIn *builtin,
                              const Rule *rule) {
    report(m, AT_OFFSET(offset, rule, .vuid = builtin->vuids.stage, .once = true),
           "%s uses built-in %s, which is for %s", describe_entry(m, entry), builtin_name(builtin->value),
           spell_stage_set(m->arena, builtin->input_stages | builtin->output_stages));
}

// Returns false after an error.
static COLD bool report_misplaced(Module *m, const Use *use) {
    const BuiltIn *builtin = use->builtin;
    const Entry *entry = use->io->entry;
    bool is_strict = builtin->flags & BUILTIN_STRICT, input = is_input(use->variable);
    if (!((builtin->input_stages | builtin->output_stages) & entry->stage)) {
        is_strict |= spirv_val_overlooks_builtin_stage(builtin->value, entry->stage);
        report_stage(m, entry, use->offset, builtin,
                     is_strict ? &rule_extension_builtin_stage : &rule_builtin_stage);
    } else if (input ? builtin->vuids.input : builtin->vuids.output) {
        is_strict |=
            spirv_val_overlooks_builtin_direction(builtin->value, entry->stage, use->member != ABSENT);
        report(m,
               AT_OFFSET(declaration_offset(m, use->variable),
                         is_strict ? &rule_extension_builtin_storage_class : &rule_builtin_storage_class,
                         .vuid = input ? builtin->vuids.input : builtin->vuids.output, .once = true),
               "%s is built-in %s, which is an %s of %s", describe_use(m, use), builtin_name(builtin->value),
               input ? "output" : "input", describe_entry(m, entry));
    }
    if (!is_strict) mark_misdeclared(m, use->variable->id);
    return is_strict;
}

static bool check_type(Module *m, const Use *use) {
    const BuiltIn *builtin = use->builtin;
    uint32_t stage = use->io->entry->stage;
    bool may_be_array = use->member == ABSENT && use->type->kind & KIND_ARRAY &&
                        (builtin->flags & BUILTIN_MAYBE_ARRAY ||
                         (builtin->flags & BUILTIN_PER_VERTEX && !(stage & (STAGE_VERTEX | STAGE_FRAGMENT))));
    // In a mesh shader, each view has an array of masks.
    if (builtin->value == SpvBuiltInViewportMaskPerViewNV && stage == STAGE_MESH_NV &&
        use->type->kind & KIND_ARRAY && use->type->innermost->kind & KIND_INT &&
        use->type->innermost->width == 32)
        return true;
    if (has_shape(use->type, builtin->shape) ||
        (may_be_array && has_shape(use->type->element, builtin->shape)))
        return true;
    report_builtin_type(m, decorated_id(use), describe_use(m, use), use->type, builtin, builtin->vuids.type,
                        false);
    return false;
}

static void check_length(Module *m, const Use *use, const Rule *rule, uint32_t number,
                         uint32_t per_primitive) {
    const Type *type =
        use->member == ABSENT || use->builtin->vuids.per_primitive ? use->variable->type : use->type;
    uint32_t primitives = mode_operand(m, use->io, MODE_OUTPUT_PRIMITIVES);
    if (primitives == ABSENT || !primitives || !(type->kind & KIND_ARRAY) || !type->count ||
        type->count == (uint64_t)primitives * per_primitive)
        return;
    report(m, AT_OFFSET(declaration_offset(m, use->variable), rule, .vuid = number, .once = true),
           "%s has %u element%s, but built-in %s needs %u for each of the %u primitives of %s",
           describe_io(m, use->variable, ABSENT), type->count, plural(type->count),
           builtin_name(use->builtin->value), per_primitive, primitives, describe_entry(m, use->io->entry));
}

static void check_mesh_primitive_builtin(Module *m, const Use *use) {
    const BuiltIn *builtin = use->builtin;
    bool is_member = use->member != ABSENT;
    if (is_member ? !has_shape(use->type, builtin->shape)
                  : !(use->type->kind & KIND_ARRAY) || !has_shape(use->type->element, builtin->shape)) {
        report_builtin_type(m, decorated_id(use), describe_use(m, use), use->type, builtin,
                            builtin->vuids.mesh_type, !is_member);
        return;
    }
    uint32_t offset = m->ids[decorated_id(use)].offset;
    if (is_member && use->variable->type->kind & KIND_ARRAY &&
        !(use->variable->type->innermost->flags & QUALIFIER_BLOCK))
        report(m, AT_OFFSET(offset, &rule_builtin_type, .vuid = builtin->vuids.mesh_type, .once = true),
               "%s is built-in %s, so its struct must be decorated Block", describe_use(m, use),
               builtin_name(builtin->value));
    if (!(use->qualifiers & QUALIFIER_PER_PRIMITIVE))
        report(m,
               AT_OFFSET(offset, &rule_builtin_decoration_missing, .vuid = builtin->vuids.per_primitive,
                         .once = true,
                         .is_strict =
                             is_member && spirv_val_takes_for_per_primitive(use->variable->type->innermost)),
               "%s is built-in %s of a mesh shader, so it must be decorated PerPrimitiveEXT",
               describe_use(m, use), builtin_name(builtin->value));
    check_length(m, use, &rule_builtin_mesh_length, builtin->vuids.mesh_length + is_member, 1);
}

static void check_mesh_indices(Module *m, const Use *use, uint32_t wanted_mode) {
    uint32_t mode = mode_of_group(m, use->io, MODE_OUTPUT_PRIMITIVE), first_vuid = use->builtin->vuids.stage;
    if (mode != wanted_mode && mode != ABSENT)
        report(m, AT_OFFSET(use->offset, &rule_builtin_mode, .vuid = first_vuid + 1, .once = true),
               "built-in %s needs mode %s, but %s has %s", builtin_name(use->builtin->value),
               enumerant_name(OPERAND_ExecutionMode, wanted_mode), describe_entry(m, use->io->entry),
               enumerant_name(OPERAND_ExecutionMode, mode));
    check_length(m, use, &rule_builtin_mesh_length, first_vuid + 5, 1);
}

static void check_nv_indices(Module *m, const Use *use) {
    uint32_t mode = mode_of_group(m, use->io, MODE_OUTPUT_PRIMITIVE);
    uint32_t corners = mode == SpvExecutionModeOutputPoints     ? 1
                       : mode == SpvExecutionModeOutputLinesEXT ? 2
                                                                : 3;
    if (mode != ABSENT) check_length(m, use, &rule_extension_builtin_type, 4341 + corners, corners);
}

static void require_capability(Module *m, const Use *use, bool is_declared, uint32_t number,
                               const char *names) {
    if (!is_declared)
        report(m, AT_OFFSET(use->offset, &rule_builtin_capability, .vuid = number, .once = true),
               "%s uses built-in %s, which needs OpCapability %s", describe_entry(m, use->io->entry),
               builtin_name(use->builtin->value), names);
}

static void check_particulars(Module *m, const Use *use) {
    const bool *has = m->has_capability;
    uint32_t stage = use->io->entry->stage;
    bool has_layers = !(stage & (STAGE_VERTEX | STAGE_EVALUATION)) || has[CAP_ShaderViewportIndexLayerEXT];
    switch (use->builtin->value) {
    case SpvBuiltInLayer:
        require_capability(m, use, has_layers || has[CAP_ShaderLayer], 4273,
                           "ShaderLayer or ShaderViewportIndexLayerEXT");
        break;
    case SpvBuiltInViewportIndex:
        require_capability(m, use, has_layers || has[CAP_ShaderViewportIndex], 4405,
                           "ShaderViewportIndex or ShaderViewportIndexLayerEXT");
        break;
    case SpvBuiltInPrimitiveId:
        // With none of the capabilities that enable it, the decoration itself has been reported.
        if (stage == STAGE_FRAGMENT && (has[CAP_RayTracingKHR] || has[CAP_RayTracingNV]))
            require_capability(m, use,
                               has[CAP_Geometry] || has[CAP_Tessellation] || has[CAP_MeshShadingEXT] ||
                                   has[CAP_MeshShadingNV],
                               4333, "Geometry, Tessellation, MeshShadingEXT or MeshShadingNV");
        break;
    case SpvBuiltInFragDepth:
        if (!use->io->modes[MODE_DEPTH_REPLACING] && !m->is_incomplete && !m->interfaces->has_stray_mode)
            report(m, AT_OFFSET(use->offset, &rule_builtin_mode, .vuid = 4216, .once = true),
                   "%s uses built-in FragDepth without mode DepthReplacing",
                   describe_entry(m, use->io->entry));
        break;
    case SpvBuiltInPrimitivePointIndicesEXT: check_mesh_indices(m, use, SpvExecutionModeOutputPoints); break;
    case SpvBuiltInPrimitiveLineIndicesEXT: check_mesh_indices(m, use, SpvExecutionModeOutputLinesEXT); break;
    case SpvBuiltInPrimitiveTriangleIndicesEXT:
        check_mesh_indices(m, use, SpvExecutionModeOutputTrianglesEXT);
        break;
    case SpvBuiltInPrimitiveIndicesNV: check_nv_indices(m, use); break;
    case SpvBuiltInViewportMaskPerViewNV:
        if (use->type->element->kind & KIND_INT && use->type->count > 32)
            report(m,
                   AT_OFFSET(m->ids[decorated_id(use)].offset, &rule_extension_builtin_type, .vuid = 4415,
                             .once = true),
                   "%s has %u elements, but there are at most 32 views", describe_use(m, use),
                   use->type->count);
        break;
    default:
        if (use->builtin->flags & BUILTIN_PER_VIEW &&
            !((use->qualifiers | use->variable->qualifiers.flags) & QUALIFIER_PER_VIEW))
            report(m,
                   AT_OFFSET(m->ids[decorated_id(use)].offset, &rule_builtin_not_per_view,
                             .vuid = use->builtin->vuids.type - 1, .once = true),
                   "%s is built-in %s, so it must be decorated PerViewNV", describe_use(m, use),
                   builtin_name(use->builtin->value));
    }
}

// Returns false if the variable has no place in this stage, which its other members need not repeat.
static bool check_use(Module *m, Use *use, const Type *type, const Qualifiers *qualifiers) {
    const BuiltIn *builtin = builtin_facts(qualifiers->builtin);
    if (!builtin) return true;
    use->builtin = builtin;
    use->type = type;
    use->qualifiers = qualifiers->flags;
    uint32_t stage = use->io->entry->stage;
    if (!(stage & (is_input(use->variable) ? builtin->input_stages : builtin->output_stages))) {
        if (builtin->flags & BUILTIN_TYPED_ON_USE && !has_shape(type, builtin->shape) &&
            !has_shape(type->element, builtin->shape))
            check_type(m, use);
        return report_misplaced(m, use);
    }
    if (builtin->vuids.per_primitive && stage == STAGE_MESH_EXT)
        check_mesh_primitive_builtin(m, use);
    else if (!(builtin->flags & BUILTIN_TYPED_ON_USE) || check_type(m, use))
        check_particulars(m, use);
    return true;
}

static bool has_builtin(const Variable *variable, SpvBuiltIn builtin) {
    const Type *block = variable->type->innermost;
    if (is_builtin_struct(block))
        EACH (const Member, member, block->members, block_member_count(block))
            if (member->qualifiers.builtin == builtin) return true;
    return variable->qualifiers.builtin == builtin;
}

static void check_viewports(Module *m, const Entry *entry) {
    const Decoration *relative = NULL;
    bool has_viewport = false, has_index = false, has_mask = false;
    ARRAY_EACH (const Reference, reference, entry->uses) {
        const Variable *variable = &m->variables.items[reference->index];
        has_viewport |=
            has_builtin(variable, SpvBuiltInViewportIndex) || has_builtin(variable, SpvBuiltInViewportMaskNV);
        has_index |= variable->qualifiers.builtin == SpvBuiltInViewportIndex && !is_input(variable);
        has_mask |= variable->qualifiers.builtin == SpvBuiltInViewportMaskNV;
        const Decoration *decoration = find_decoration(m, variable->id, SpvDecorationViewportRelativeNV);
        if (!decoration) continue;
        if (variable->qualifiers.builtin == SpvBuiltInLayer &&
            entry->stage & (STAGES_VERTEX_PIPELINE & ~STAGE_CONTROL))
            relative = decoration;
        else
            report(m, AT_OFFSET(decoration->offset, &rule_viewport_relative, .vuid = 4672, .once = true),
                   "%s is ViewportRelativeNV, but not the Layer of a vertex, evaluation or geometry shader",
                   describe_io(m, variable, ABSENT));
    }
    if (has_index && has_mask)
        report(m, AT_OFFSET(entry->offset, &rule_viewport_index_and_mask),
               "%s uses both ViewportIndex and ViewportMaskNV", describe_entry(m, entry));
    if (relative && !has_viewport)
        report(m, AT_OFFSET(relative->offset, &rule_viewport_relative, .vuid = 4673, .once = true),
               "the Layer of %s is ViewportRelativeNV, but it uses neither ViewportIndex nor ViewportMaskNV",
               describe_entry(m, entry));
}

void check_builtin_uses(Module *m, const Interface *io) {
    ARRAY_EACH (const Reference, reference, io->entry->uses) {
        const Variable *variable = &m->variables.items[reference->index];
        const Type *block = variable->type->innermost;
        if ((variable->qualifiers.builtin == ABSENT && !is_builtin_struct(block)) ||
            !is_input_or_output(variable->storage_class) || is_poisoned(m, variable->id) ||
            is_misdeclared(m, variable->id) || is_misdeclared(m, block->id))
            continue;
        Use use = {io, .variable = variable, .member = ABSENT, .offset = reference->offset};
        bool fits = check_use(m, &use, variable->type, &variable->qualifiers);
        for (use.member = 0; fits && use.member < block_member_count(block); use.member++)
            fits =
                check_use(m, &use, block->members[use.member].type, &block->members[use.member].qualifiers);
    }
    if (m->has_capability[CAP_ShaderViewportMaskNV]) check_viewports(m, io->entry);
}

static uint32_t first_use_of(Module *m, const Function *function, uint32_t id, OperandList *operands) {
    EACH_INSTRUCTION (words, m, function->offset, function->end_offset) {
        uint32_t offset = (uint32_t)(words - m->words);
        if (!is_readable_instruction(m, offset)) continue;
        Instruction instruction = instruction_at(m, offset);
        read_operands(m, &instruction, operands);
        EACH (const Operand, operand, operands->items, operands->count)
            if (is_id_operand(operand) && words[operand->word] == id) return offset;
    }
    return 0;
}

// The uses of constants are not recorded, so the code of other stages is searched.
void check_workgroup_size_uses(Module *m) {
    uint32_t id = m->workgroup_size;
    if (is_poisoned(m, id) || is_misdeclared(m, id)) return;
    OperandList operands = {0};
    ARRAY_EACH (const Function, function, m->functions) {
        uint32_t stages = function->stages & ~STAGES_WORKGROUP;
        uint32_t offset = stages ? first_use_of(m, function, id, &operands) : 0;
        if (offset)
            report(m, AT_OFFSET(offset, &rule_builtin_stage, .vuid = 4425, .once = true),
                   "a %s shader uses built-in WorkgroupSize, which is for %s",
                   spell_stage_set(m->arena, stages), spell_stage_set(m->arena, STAGES_WORKGROUP));
    }
}
