// Runs the checks of entry points and their interfaces, once the call graph is known.
#include "shader_val/checks/interface/interface.h"

#include "interface_hooks.h"

void mark_misdeclared(Module *m, uint32_t id) {
    *word_map_at(m->arena, &m->interfaces->misdeclared, id) = true;
}

const char *describe_entry(Module *m, const Entry *entry) {
    return arena_printf(m->arena, "%s entry point %s", enumerant_name(OPERAND_ExecutionModel, entry->model),
                        entry_name(m, entry));
}

const char *describe_io(Module *m, const Variable *variable, uint32_t member) {
    const char *noun = is_input(variable)                                 ? "input"
                       : variable->storage_class == SpvStorageClassOutput ? "output"
                                                                          : "variable";
    const char *whole = arena_printf(m->arena, "%s %s", noun, id_name(m, variable->id));
    if (member == ABSENT) return whole;
    return arena_printf(m->arena, "%s of %s", member_name(m, variable->type->innermost, member), whole);
}

// Entry points of one function and stage have the same modes and code, which are therefore checked once.
static bool is_first_of_its_code(const Module *m, const Entry *entry, uint32_t *stages_seen) {
    uint32_t *seen = &stages_seen[entry->function - m->functions.items];
    bool is_first = !(*seen & entry->stage);
    *seen |= entry->stage;
    return is_first;
}

static void check_code_of_entry(Module *m, Interface *io) {
    check_execution_modes(m, io);
    check_workgroup_size(m, io);
    if (m->is_vulkan) check_builtin_uses(m, io);
    if (m->is_vulkan && (io->entry->stage & STAGES_MESH || m->has_capability[CAP_FragmentShadingRateKHR] ||
                         m->has_capability[CAP_PerViewAttributesNV]))
        check_builtin_stores(m, io);
    check_storage_class_stages(m, io->entry);
    if (m->is_vulkan && m->has_capability[CAP_TileImageColorReadAccessEXT]) check_tile_images(m, io->entry);
    if (m->is_vulkan && io->modes[MODE_XFB]) check_captured_outputs(m, io);
}

void check_interfaces(Module *m) {
    m->interfaces = ARENA_NEW(m->arena, InterfaceState, 1);
    m->interfaces->listings = ARENA_NEW(m->arena, uint32_t, m->variables.count + m->functions.count);
    uint32_t *stages_seen = m->interfaces->listings + m->variables.count;
    bool *has_fast_math_default = NULL;
    check_entry_point_set(m);
    check_mode_targets(m);
    check_interface_decorations(m);
    Interface io;
    io.variables.items = ARENA_RAW(m->arena, const Variable *, m->variables.count);
    io.variables.capacity = m->variables.count;
    ARRAY_EACH (const Entry, entry, m->entries) {
        io.entry = entry;
        check_interface_list(m, &io);
        if (is_first_of_its_code(m, entry, stages_seen)) {
            check_code_of_entry(m, &io);
            if (io.modes[MODE_FAST_MATH_DEFAULT]) {
                if (!has_fast_math_default)
                    has_fast_math_default = ARENA_NEW(m->arena, bool, m->functions.count);
                ARRAY_EACH (const uint32_t, index, entry->functions) has_fast_math_default[*index] = true;
            }
        }
        if (m->has_capability[CAP_MeshShadingEXT] || m->has_capability[CAP_MeshShadingNV])
            check_per_primitive_variables(m, entry);
        if (!io.variables.count) continue;
        check_builtin_listing(m, &io);
        check_interface_variables(m, &io);
        if (m->is_vulkan) check_location_claims(m, &io);
    }
    if (has_fast_math_default) check_fast_math_decorations(m, has_fast_math_default);
    if (m->entry_stages & STAGE_MESH_EXT) check_mesh_code(m);
    if (m->is_vulkan && m->entry_stages & STAGES_RAY) check_volatile_builtins(m);
    if (m->is_vulkan && m->workgroup_size && m->entry_stages & ~STAGES_WORKGROUP)
        check_workgroup_size_uses(m);
}
