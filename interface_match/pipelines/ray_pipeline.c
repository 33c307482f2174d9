#include "interface_match/pipelines/ray_pipeline.h"

#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/pipeline.h"
#include "interface_match/stages/stage_info.h"
#include "ray_pipeline_rules.h"
#include "shader_val/specialize/spelling.h"

#define GENERAL_STAGES                                                                                       \
    (VK_SHADER_STAGE_RAYGEN_BIT_KHR | VK_SHADER_STAGE_MISS_BIT_KHR | VK_SHADER_STAGE_CALLABLE_BIT_KHR)
#define HIT_STAGES                                                                                           \
    (VK_SHADER_STAGE_ANY_HIT_BIT_KHR | VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR |                                 \
     VK_SHADER_STAGE_INTERSECTION_BIT_KHR)

RayShaders list_ray_shaders(Arena *arena, const RayPipeline *pipeline) {
    uint32_t known_count = 0;
    uint64_t count = pipeline->stage_count;
    for (; known_count < pipeline->library_count && pipeline->libraries[known_count] &&
           !pipeline->libraries[known_count]->shaders.is_partial;
         known_count++)
        count += pipeline->libraries[known_count]->shaders.count;
    VkShaderStageFlagBits *kinds = ARENA_RAW(arena, VkShaderStageFlagBits, count), *next = kinds;
    EACH (const Stage, stage, pipeline->stages, pipeline->stage_count) *next++ = stage->kind;
    EACH (const RayLibrary *const, library, pipeline->libraries, known_count)
        EACH (const VkShaderStageFlagBits, kind, (*library)->shaders.kinds, (*library)->shaders.count)
            *next++ = *kind;
    return (RayShaders){(uint32_t)count, kinds, known_count < pipeline->library_count};
}

static void check_stage_kinds(const Match *match, const RayPipeline *pipeline, const RayShaders *shaders) {
    EACH (const Stage, stage, pipeline->stages, pipeline->stage_count)
        if (!(stage->kind & (GENERAL_STAGES | HIT_STAGES)))
            report_fault(match, FAULT(&rule_ray_pipeline_of_other_stage, .stages = stage->kind),
                         "pStages[%td] is a %s stage, which a ray tracing pipeline cannot have",
                         stage - pipeline->stages, stage_name(stage->kind));
    if (pipeline->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR || shaders->is_partial) return;
    EACH (const VkShaderStageFlagBits, kind, shaders->kinds, shaders->count)
        if (*kind == VK_SHADER_STAGE_RAYGEN_BIT_KHR) return;
    report_fault(match, FAULT(&rule_ray_generation_missing),
                 "the pipeline is not a library, but none of its %u shader%s is a ray generation shader",
                 shaders->count, plural(shaders->count));
}

typedef struct GroupMember {
    const char *name;
    uint32_t index;
    VkShaderStageFlags stages; // 0 if it must be unused
    bool is_required;
    uint32_t number;
} GroupMember;

static void check_group_member(const Match *match, const RayShaders *shaders, uint32_t group,
                               const GroupMember *member) {
    Arena *arena = match->arena;
    bool is_unused = member->index == VK_SHADER_UNUSED_KHR;
    if (is_unused && !member->is_required) return;
    if (!member->stages) {
        report_fault(match, FAULT(&rule_shader_group_member_not_unused, .vuid = member->number),
                     "pGroups[%u].%s is %u, but in a group of this type it must be VK_SHADER_UNUSED_KHR",
                     group, member->name, member->index);
        return;
    }
    bool is_listed = member->index < shaders->count;
    if (is_listed ? shaders->kinds[member->index] & member->stages : shaders->is_partial && !is_unused)
        return;
    const char *found = is_unused   ? "VK_SHADER_UNUSED_KHR"
                        : is_listed ? arena_printf(arena, "%u, a %s shader", member->index,
                                                   stage_name(shaders->kinds[member->index]))
                                    : arena_printf(arena, "%u, past the pipeline's %u shader%s",
                                                   member->index, shaders->count, plural(shaders->count));
    report_fault(match, FAULT(&rule_shader_group_member_invalid, .vuid = member->number),
                 "pGroups[%u].%s is %s, but must be a shader of: %s", group, member->name, found,
                 stage_names(arena, member->stages));
}

static void check_group(const Match *match, const RayShaders *shaders, uint32_t index,
                        const VkRayTracingShaderGroupCreateInfoKHR *group) {
    bool is_general = group->type == VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
    GroupMember members[] = {
        {"closestHitShader", group->closestHitShader, VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR, false, 3478},
        {"anyHitShader", group->anyHitShader, VK_SHADER_STAGE_ANY_HIT_BIT_KHR, false, 3479},
        {"intersectionShader", group->intersectionShader, VK_SHADER_STAGE_INTERSECTION_BIT_KHR, true, 3476},
    };
    if (group->type == VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR)
        members[2] = (GroupMember){members[2].name, members[2].index, .number = 3477};
    if (is_general)
        check_group_member(match, shaders, index,
                           &(GroupMember){"generalShader", group->generalShader, GENERAL_STAGES, true, 3474});
    EACH (const GroupMember, member, members, COUNT_OF(members))
        check_group_member(match, shaders, index,
                           is_general ? &(GroupMember){member->name, member->index, .number = 3475} : member);
}

static void check_library(const Match *match, const RayInterface *own, uint32_t index,
                          const RayInterface *library) {
    if (library->recursion_depth != own->recursion_depth)
        report_fault(match, FAULT(&rule_ray_library_interface_differs, .vuid = 3591),
                     "pLibraries[%u] has a recursion depth of %u, but the pipeline has %u", index,
                     library->recursion_depth, own->recursion_depth);
    if (own->has_sizes && library->has_sizes &&
        (library->payload_size != own->payload_size || library->attribute_size != own->attribute_size))
        report_fault(match, FAULT(&rule_ray_library_interface_differs, .vuid = 3593),
                     "pLibraries[%u] has payloads of %u bytes and hit attributes of %u, but the pipeline "
                     "has %u and %u",
                     index, library->payload_size, library->attribute_size, own->payload_size,
                     own->attribute_size);
    if (own->uses_heaps != library->uses_heaps)
        report_fault(match,
                     FAULT(&rule_ray_library_heap_use_differs, .vuid = own->uses_heaps ? 11275 : 11276),
                     "the pipeline %s descriptor heaps, but pLibraries[%u] %s",
                     own->uses_heaps ? "uses" : "does not use", index, own->uses_heaps ? "does not" : "does");
    const char *difference = own->layout && library->layout
                                 ? library_layout_difference(match, own->layout, library->layout)
                                 : NULL;
    if (difference)
        report_fault(match, FAULT(&rule_ray_library_layout_incompatible),
                     "the layout of pLibraries[%u] is not compatible: %s", index, difference);
}

static void check_interface(const Match *match, const RayPipeline *pipeline) {
    const RayInterface *own = &pipeline->shared;
    const DeviceProperties *properties = &match->device->properties;
    bool is_library = pipeline->flags & VK_PIPELINE_CREATE_2_LIBRARY_BIT_KHR;
    if (!own->has_sizes && (is_library || pipeline->library_count))
        report_fault(match, FAULT(&rule_ray_library_interface_missing, .vuid = is_library ? 3465 : 3590),
                     "the pipeline %s, but `pLibraryInterface` is NULL",
                     is_library ? "is a library" : "links libraries");
    if (own->recursion_depth > properties->maxRayRecursionDepth)
        report_fault(match, FAULT(&rule_ray_interface_over_limit, .vuid = 3589),
                     "`maxPipelineRayRecursionDepth` is %u, but `maxRayRecursionDepth` is %u",
                     own->recursion_depth, properties->maxRayRecursionDepth);
    if (own->attribute_size > properties->maxRayHitAttributeSize)
        report_fault(match, FAULT(&rule_ray_interface_over_limit, .vuid = 3605),
                     "`maxPipelineRayHitAttributeSize` is %u, but `maxRayHitAttributeSize` is %u",
                     own->attribute_size, properties->maxRayHitAttributeSize);
    for (uint32_t i = 0; i < pipeline->library_count; i++)
        if (pipeline->libraries[i]) check_library(match, own, i, &pipeline->libraries[i]->shared);
}

static void check_declared_sizes(const Match *match, const RayInterface *sizes_given, const Stage *stage) {
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
        const ShaderVariable *variable = use->variable;
        bool is_attribute = variable->storage_class == SpvStorageClassHitAttributeKHR;
        bool is_payload = variable->storage_class == SpvStorageClassRayPayloadKHR ||
                          variable->storage_class == SpvStorageClassIncomingRayPayloadKHR;
        if (!(is_attribute || is_payload) || !variable->type || !(use->access & ACCESS_USED)) continue;
        // With next to no padding, so no driver can need fewer.
        uint32_t size = measure_type(&stage->specialization, variable->type).captured_size;
        uint32_t room = is_payload ? sizes_given->payload_size : sizes_given->attribute_size;
        if (size > room)
            report_fault(match, FAULT(&rule_ray_interface_too_small, .stage = stage, .variable = variable),
                         "%s of the %s stage takes at least %u bytes, but `%s` is %u",
                         describe_variable(match->arena, &stage->specialization, variable),
                         stage_name(stage->kind), size,
                         is_payload ? "maxPipelineRayPayloadSize" : "maxPipelineRayHitAttributeSize", room);
    }
}

void check_ray_pipeline(const Match *match, const RayPipeline *pipeline) {
    RayShaders shaders = list_ray_shaders(match->arena, pipeline);
    check_stage_kinds(match, pipeline, &shaders);
    for (uint32_t i = 0; i < pipeline->group_count; i++)
        check_group(match, &shaders, i, &pipeline->groups[i]);
    check_interface(match, pipeline);
    if (!pipeline->shared.has_sizes) return;
    EACH (const Stage, stage, pipeline->stages, pipeline->stage_count)
        if (stage->entry) check_declared_sizes(match, &pipeline->shared, stage);
}
