#include "interface_match/linkage/linkage.h"

#include "interface_match/device/device.h"
#include "interface_match/linkage/parts.h"
#include "interface_match/passed_checks.h"

enum {
    VERTEX = VK_SHADER_STAGE_VERTEX_BIT,
    CONTROL = VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT,
    EVALUATION = VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT,
    GEOMETRY = VK_SHADER_STAGE_GEOMETRY_BIT,
    TASK = VK_SHADER_STAGE_TASK_BIT_EXT,
    MESH = VK_SHADER_STAGE_MESH_BIT_EXT,
    FRAGMENT = VK_SHADER_STAGE_FRAGMENT_BIT,
};

// In the order in which they run, each with the stages that may feed it.
static const struct ChainLink {
    VkShaderStageFlags kind, feeders;
} chain[] = {
    {VERTEX, 0},
    {CONTROL, VERTEX},
    {EVALUATION, CONTROL},
    {GEOMETRY, VERTEX | EVALUATION},
    {TASK, 0},
    {MESH, TASK},
    {FRAGMENT, VERTEX | EVALUATION | GEOMETRY | MESH},
};

static const Stage *stage_of_kind(const Stage *stages, uint32_t count, VkShaderStageFlags kind) {
    EACH (const Stage, stage, stages, count)
        if (stage->kind == kind) return stage;
    return NULL;
}

// NULL if there is none, or if the set of stages is itself at fault.
static const Stage *stage_before(const Stage *stages, uint32_t count, const Stage *consumer) {
    const Stage *previous = NULL;
    EACH (const struct ChainLink, link, chain, COUNT_OF(chain)) {
        if (link->kind == consumer->kind)
            return previous && (previous->kind & link->feeders) ? previous : NULL;
        const Stage *present = stage_of_kind(stages, count, link->kind);
        if (present) previous = present;
    }
    return NULL;
}

// With an array whose length cannot be folded, nobody can tell which locations a variable takes.
static bool locations_are_known(const Stage *stage, SpvStorageClass direction, Arena *arena) {
    const Reflection *reflection = stage->reflection;
    if (reflection->constant_count <= 1) return true;
    bool *is_open = ARENA_NEW(arena, bool, reflection->type_count);
    for (uint32_t i = 0; i < reflection->type_count; i++) {
        const ShaderType *type = reflection->types[i];
        is_open[i] = !amount_is_known(&stage->specialization, type->count) ||
                     (type->element && is_open[type->element->index]);
        if (type->opcode != SpvOpTypeStruct) continue;
        EACH (const ShaderMember, member, type->members, type->count.fixed)
            is_open[i] |= is_open[member->type->index];
    }
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
        const ShaderVariable *variable = use->variable;
        if (variable->storage_class == (uint32_t)direction && variable->type &&
            is_open[variable->type->index])
            return false;
    }
    return true;
}

void check_linkage(const Match *match, const Stage *producer, const Stage *consumer) {
    if (!producer->entry || !consumer->entry) return;
    if (consumer->kind == VK_SHADER_STAGE_MESH_BIT_EXT) {
        check_task_payload(match, producer, consumer);
        return;
    }
    // The checks below read only the variables on either side, the kinds of stage and their capabilities.
    uint64_t key = joined_keys(joined_keys(PASS_OF_LINKAGE, interface_keys_of(producer).outputs),
                               interface_keys_of(consumer).inputs);
    if (has_passed(match, key)) return;
    if (locations_are_known(producer, SpvStorageClassOutput, match->arena) &&
        locations_are_known(consumer, SpvStorageClassInput, match->arena)) {
        StagePair pair = make_stage_pair(match, producer, consumer);
        check_varyings(&pair);
        check_flat_indexes(&pair);
    }
    check_builtin_linkage(match, producer, consumer);
    note_pass(match, key);
}

void check_stage_chain(const Match *match, const Stage *stages, uint32_t count) {
    EACH (const struct ChainLink, link, chain, COUNT_OF(chain)) {
        const Stage *consumer = stage_of_kind(stages, count, link->kind);
        if (!consumer || !consumer->entry) continue;
        const Stage *producer = stage_before(stages, count, consumer);
        if (producer)
            check_linkage(match, producer, consumer);
        else if (link->kind == MESH && match->kind != PROGRAM_SHADER_OBJECT) // its task shader may come later
            check_task_payload(match, NULL, consumer);
    }
}

void check_library_interpolation(const Match *match, const Stage *stages, uint32_t count) {
    if (match->device->properties.graphicsPipelineLibraryIndependentInterpolationDecoration) return;
    const Stage *fragment = stage_of_kind(stages, count, FRAGMENT);
    const Stage *producer = fragment ? stage_before(stages, count, fragment) : NULL;
    if (!producer || !producer->entry || !fragment->entry) return;
    StagePair pair = make_stage_pair(match, producer, fragment);
    check_interpolation(&pair);
}
