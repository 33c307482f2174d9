// The indexes and constant values with which built-in outputs are written. Only the code of entry points that
// can have one of these few built-ins is read again.
#include "builtin_accesses_rules.h"
#include "shader_val/checks/interface/builtin_table.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/constants.h"
#include "shader_val/module/pointer_tracing.h"

// The built-in that a pointer is to or into.
typedef struct Target {
    uint32_t builtin;    // or ABSENT
    uint32_t last_index; // the id of the index that picks a scalar or vector from its array, or 0
} Target;

static Target target_of(const Module *m, uint32_t pointer) {
    const Variable *variable =
        m->ids[pointer].type->storage_class == SpvStorageClassOutput ? root_variable(m, pointer) : NULL;
    if (!variable) return (Target){ABSENT};
    Target target = {variable->qualifiers.builtin};
    AccessPath path = access_path(m, pointer);
    const Type *type = variable->type;
    EACH (const uint32_t, index, path.indexes, path.index_count) {
        uint64_t member;
        if (type->kind == KIND_STRUCT && constant_value(m, *index, &member) && member < type->count) {
            target.builtin = type->members[member].qualifiers.builtin;
            type = type->members[member].type;
        } else {
            if (type->kind & KIND_ARRAY && type->element->kind & KIND_NUMBERS) target.last_index = *index;
            type = type->element;
        }
    }
    return target;
}

static void check_shading_rate(Module *m, uint32_t offset, uint32_t value) {
    enum {
        VERTICAL = SpvFragmentShadingRateVertical2PixelsMask | SpvFragmentShadingRateVertical4PixelsMask,
        HORIZONTAL =
            SpvFragmentShadingRateHorizontal2PixelsMask | SpvFragmentShadingRateHorizontal4PixelsMask,
    };
    uint64_t rate;
    if (!judged_value(m, value, &rate)) return;
    if (rate > (VERTICAL | HORIZONTAL))
        report(m, AT_OFFSET(offset, &rule_shading_rate_value, .vuid = 4489, .once = true),
               "shading rate 0x%x has bits that mean nothing", (uint32_t)rate);
    else if ((rate & VERTICAL) == VERTICAL || (rate & HORIZONTAL) == HORIZONTAL)
        report(m,
               AT_OFFSET(offset, &rule_shading_rate_value,
                         .vuid = (rate & VERTICAL) == VERTICAL ? 4487 : 4488, .once = true),
               "shading rate 0x%x is both 2 and 4 pixels %s", (uint32_t)rate,
               (rate & VERTICAL) == VERTICAL ? "high" : "wide");
}

static void check_vertex_indices(Module *m, const Interface *io, uint32_t offset, uint32_t number) {
    uint32_t limit = mode_operand(m, io, MODE_OUTPUT_VERTICES), value = m->words[offset + 2];
    bool is_vector =
        m->ids[value].opcode == SpvOpConstantComposite || m->ids[value].opcode == SpvOpSpecConstantComposite;
    const uint32_t *parts = is_vector ? words_of(m, value) + 3 : &value;
    EACH (const uint32_t, part, parts, is_vector ? MIN(word_count_of(words_of(m, value)) - 3, 3) : 1) {
        uint64_t vertex;
        if (judged_value(m, *part, &vertex) && vertex >= limit)
            report(m, AT_OFFSET(offset, &rule_mesh_index_value, .vuid = number, .once = true),
                   "a primitive uses vertex %u, but %s has only %u", (uint32_t)vertex,
                   describe_entry(m, io->entry), limit);
    }
}

static void check_store(Module *m, const Interface *io, uint32_t offset) {
    Target target = target_of(m, m->words[offset + 1]);
    switch (target.builtin) {
    case SpvBuiltInPrimitiveShadingRateKHR: check_shading_rate(m, offset, m->words[offset + 2]); break;
    case SpvBuiltInPrimitivePointIndicesEXT: check_vertex_indices(m, io, offset, 12335); break;
    case SpvBuiltInPrimitiveLineIndicesEXT: check_vertex_indices(m, io, offset, 12336); break;
    case SpvBuiltInPrimitiveTriangleIndicesEXT: check_vertex_indices(m, io, offset, 12337); break;
    case SpvBuiltInPrimitiveIndicesNV: check_vertex_indices(m, io, offset, 4341); break;
    case SpvBuiltInPositionPerViewNV:
    case SpvBuiltInViewportMaskPerViewNV:
        // A mesh shader has to look its views up in MeshViewIndicesNV.
        if (target.last_index && !(m->ids[target.last_index].flags & ID_CONSTANT) &&
            io->entry->stage != STAGE_MESH_NV)
            report(m,
                   AT_OFFSET(offset, &rule_per_view_index,
                             .vuid = target.builtin == SpvBuiltInPositionPerViewNV ? 4326 : 4417,
                             .once = true),
                   "built-in %s is indexed by %s, which is not a constant", builtin_name(target.builtin),
                   id_name(m, target.last_index));
        break;
    default: break;
    }
}

void check_builtin_stores(Module *m, const Interface *io) {
    if (m->is_damaged) return;
    ARRAY_EACH (const uint32_t, index, io->entry->functions) {
        const Function *function = &m->functions.items[*index];
        // A function that several entry points share is judged by the first, which keeps the work linear.
        uint32_t *is_read = word_map_at(m->arena, &m->interfaces->functions_read, function->id);
        if (*is_read) continue;
        *is_read = true;
        EACH_INSTRUCTION (words, m, function->offset, function->end_offset)
            if (opcode_of(words) == SpvOpStore) check_store(m, io, (uint32_t)(words - m->words));
    }
}
