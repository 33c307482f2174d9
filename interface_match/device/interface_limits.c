// A stage's inputs and outputs against the room that the device has for them.
#include "interface_match/device/shader.h"

#include "interface_limits_rules.h"

#include <inttypes.h>

// A limit counts components or whole locations. It has no name where the stage has no such interface.
typedef struct Room {
    Trait limit;
    uint32_t per_location;
} Room;

static Room room_for(const DeviceShader *shader, bool is_input) {
#define COMPONENTS(name)                                                                                     \
    (Room) {                                                                                                 \
        LIMIT(shader, max##name##Components), 4                                                              \
    }
    switch (shader->entry->model) {
    case SpvExecutionModelVertex:
        return is_input ? (Room){LIMIT(shader, maxVertexInputAttributes), 1} : COMPONENTS(VertexOutput);
    case SpvExecutionModelTessellationControl:
        if (!shader->features->tessellationShader) break;
        return is_input ? COMPONENTS(TessellationControlPerVertexInput)
                        : COMPONENTS(TessellationControlPerVertexOutput);
    case SpvExecutionModelTessellationEvaluation:
        if (!shader->features->tessellationShader) break;
        return is_input ? COMPONENTS(TessellationEvaluationInput) : COMPONENTS(TessellationEvaluationOutput);
    case SpvExecutionModelGeometry:
        if (!shader->features->geometryShader) break;
        return is_input ? COMPONENTS(GeometryInput) : COMPONENTS(GeometryOutput);
    case SpvExecutionModelFragment:
        return is_input ? COMPONENTS(FragmentInput) : (Room){LIMIT(shader, maxFragmentOutputAttachments), 1};
    case SpvExecutionModelMeshEXT:
        if (is_input) break;
        return (Room){PROPERTY(shader, maxMeshOutputComponents), 4};
    default: break;
    }
    return (Room){0};
#undef COMPONENTS
}

// One past the variable's last location; 0 for a built-in.
static uint64_t location_end(const DeviceShader *shader, const ShaderVariable *variable,
                             const ShaderType *type) {
    if (variable->qualifiers.location != ABSENT && type->opcode != SpvOpTypeStruct)
        return (uint64_t)variable->qualifiers.location + measure_type(shader->specialization, type).locations;
    if (type->opcode != SpvOpTypeStruct) return 0;
    uint64_t next = variable->qualifiers.location, end = 0;
    EACH (const ShaderMember, member, type->members, type->count.fixed) {
        if (member->qualifiers.location != ABSENT) next = member->qualifiers.location;
        if (next == ABSENT) continue;
        next += measure_type(shader->specialization, member->type).locations;
        end = MAX(end, next);
    }
    return end;
}

uint32_t builtin_components(const DeviceShader *shader, BuiltinUse builtin) {
    return builtin.use && builtin.type ? measure_type(shader->specialization, builtin.type).components : 0;
}

// Compilers declare the whole block of built-ins, so a member counts only if it is used.
static uint32_t used_components(const DeviceShader *shader, SpvStorageClass direction, SpvBuiltIn builtin) {
    BuiltinUse found = find_builtin(shader->entry, direction, builtin);
    return found.is_read || found.is_written ? builtin_components(shader, found) : 0;
}

// The built-ins of a vertex have no locations, but take their share of the components.
static void check_component_total(DeviceShader *shader, SpvStorageClass direction, uint64_t components,
                                  Trait limit) {
    static const SpvBuiltIn per_vertex[] = {SpvBuiltInPosition, SpvBuiltInPointSize, SpvBuiltInClipDistance,
                                            SpvBuiltInCullDistance};
    uint64_t builtins = 0;
    EACH (const SpvBuiltIn, builtin, per_vertex, COUNT_OF(per_vertex))
        builtins += used_components(shader, direction, *builtin);
    if (builtins && saturate(components + builtins) > limit.value)
        report_fault(shader->match, DEVICE_FAULT(shader, &rule_location_limit),
                     "the %s %s take %" PRIu64 " components and their built-ins %" PRIu64
                     " more, but `%s` is %" PRIu64,
                     stage_name(shader->stage->kind),
                     direction == SpvStorageClassInput ? "inputs" : "outputs", components, builtins,
                     limit.name, limit.value);
}

static void check_locations(DeviceShader *shader, SpvStorageClass direction) {
    bool is_input = direction == SpvStorageClassInput;
    Room room = room_for(shader, is_input);
    if (!room.limit.name || room.limit.value == UINT32_MAX) return;
    uint64_t available = room.limit.value / room.per_location, components = 0, last_end = 0;
    const ShaderVariable *last = NULL;
    EACH (const VariableUse, use, shader->entry->uses, shader->entry->use_count) {
        const ShaderVariable *variable = use->variable;
        if (variable->storage_class != direction || !variable->type) continue;
        const ShaderType *type = interface_type(shader->entry, variable);
        uint64_t end = location_end(shader, variable, type);
        if (end > last_end) last = variable, last_end = end;
        bool is_patch = variable->qualifiers.flags & QUALIFIER_PATCH ||
                        (type->opcode == SpvOpTypeStruct && type->count.fixed &&
                         type->members->qualifiers.flags & QUALIFIER_PATCH);
        if (end && !is_patch) components += measure_type(shader->specialization, type).components;
    }
    if (last && last_end > available)
        report_fault(shader->match, DEVICE_FAULT(shader, &rule_location_limit, .origin = last->origin),
                     "%s %s %s reaches location %" PRIu64 ", but the device has %" PRIu64
                     " location%s there (`%s` is %" PRIu64 ")",
                     stage_name(shader->stage->kind), is_input ? "input" : "output",
                     subject_variable(shader, last), last_end - 1, available, plural(available),
                     room.limit.name, room.limit.value);
    else if (components && room.per_location > 1)
        check_component_total(shader, direction, components, room.limit);
}

// True if it is too long.
static bool check_length(DeviceShader *shader, const Rule *rule, BuiltinUse builtin, const char *what,
                         uint64_t length, Trait limit) {
    if (!builtin.use) return false;
    return !require_at_most(shader, DEVICE_FAULT(shader, rule, .variable = builtin.use->variable), what,
                            length, limit);
}

static bool check_builtin_arrays(DeviceShader *shader, SpvStorageClass direction) {
    if (shader->stage->kind == VK_SHADER_STAGE_FRAGMENT_BIT) {
        BuiltinUse mask = find_builtin(shader->entry, direction, SpvBuiltInSampleMask);
        if (check_length(shader, &rule_sample_mask_limit, mask, "the number of words in the sample mask",
                         builtin_components(shader, mask), LIMIT(shader, maxSampleMaskWords)))
            return true;
    }
    // Without its feature a limit may be 0, while compilers declare one distance that they never use.
    BuiltinUse clip = {0}, cull = {0};
    if (shader->features->shaderClipDistance)
        clip = find_builtin(shader->entry, direction, SpvBuiltInClipDistance);
    if (shader->features->shaderCullDistance)
        cull = find_builtin(shader->entry, direction, SpvBuiltInCullDistance);
    uint64_t clips = builtin_components(shader, clip), culls = builtin_components(shader, cull);
    if (check_length(shader, &rule_clip_distance_limit, clip, "the number of clip distances", clips,
                     LIMIT(shader, maxClipDistances)) ||
        check_length(shader, &rule_cull_distance_limit, cull, "the number of cull distances", culls,
                     LIMIT(shader, maxCullDistances)))
        return true;
    return (clip.is_read || clip.is_written) && (cull.is_read || cull.is_written) &&
           check_length(shader, &rule_combined_distance_limit, cull, "the number of clip and cull distances",
                        clips + culls, LIMIT(shader, maxCombinedClipAndCullDistances));
}

void check_interface_limits(DeviceShader *shader) {
    if (!(shader->stage->kind & (VK_SHADER_STAGE_ALL_GRAPHICS | VK_SHADER_STAGE_MESH_BIT_EXT))) return;
    check_locations(shader, SpvStorageClassInput);
    check_locations(shader, SpvStorageClassOutput);
    if (!check_builtin_arrays(shader, SpvStorageClassOutput))
        check_builtin_arrays(shader, SpvStorageClassInput);
}
