#include "interface_match/resources/resources.h"
#include "interface_match/routes/shader_object.h"
#include "layer/layouts/layouts.h"
#include "layer/modules.h"
#include "layer/stage_reader.h"

static ShaderObject describe(const VkShaderCreateInfoEXT *info) {
    return (ShaderObject){
        .flags = info->flags,
        .next_stages = info->nextStage,
        .is_binary = info->codeType != VK_SHADER_CODE_TYPE_SPIRV_EXT,
        .code_misalignment = (uintptr_t)info->pCode % 16,
        .set_layout_count = info->setLayoutCount,
        .push_range_count = info->pushConstantRangeCount,
        .has_set_layout_pointer = info->pSetLayouts,
        .has_push_range_pointer = info->pPushConstantRanges,
        .stage = {.kind = info->stage,
                  .allows_varying_subgroup_size =
                      info->flags & VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT,
                  .requires_full_subgroups = info->flags & VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT,
                  .pipeline_flags = (info->flags & VK_SHADER_CREATE_64_BIT_INDEXING_BIT_EXT
                                         ? VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT
                                         : 0) |
                                    (info->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT
                                         ? VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT
                                         : 0)},
    };
}

// A linked shader is kept, for check_links.
static void check_shader(Check *check, const void *create_info) {
    const VkShaderCreateInfoEXT *info = create_info;
    check->match.route = ROUTE_SHADER_OBJECT;
    bool is_kept = is_linked(info->flags, info->stage);
    Arena *arena = is_kept ? keep_arena(check) : check->arena;
    ShaderObject shader = describe(info);
    if (shader.is_binary) {
        note_missing_code(check, "shader binaries");
    } else {
        use_code(&shader.stage, read_code(check, info->pCode, info->codeSize, info->stage));
        shader.stage.entry_name = info->pName;
        shader.stage.specialization_info = info->pSpecializationInfo;
    }
    finish_stage(check, arena, &shader.stage, info->pNext);
    check_shader_object(&check->match, &shader);
    if (!(info->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT))
        check_resources(&check->match, &shader.stage, 1, read_shader_layout(check, info));
    if (is_kept)
        check->kept = ARENA_COPY(arena, &shader, 1);
    else
        check_resource_conflicts(&check->match, &shader.stage, 1);
}

typedef struct Call {
    const Batch *batch;
    const Outcome *outcomes;
} Call;

static void check_links(Check *check, const void *context) {
    const Call *call = context;
    const VkShaderCreateInfoEXT *infos = call->batch->infos;
    check->match.route = ROUTE_SHADER_OBJECT;
    ShaderObject *shaders = ARENA_RAW(check->arena, ShaderObject, call->batch->count);
    for (uint32_t i = 0; i < call->batch->count; i++) {
        const Record *record = call->outcomes[i].record;
        shaders[i] = record && record->value ? *(const ShaderObject *)record->value : describe(&infos[i]);
    }
    check_shader_links(&check->match, shaders, call->batch->count);
}

// Linked shaders are created together or not at all.
static void check_together(const Batch *batch, Outcome *outcomes) {
    const VkShaderCreateInfoEXT *infos = batch->infos;
    Outcome link = {0};
    bool has_link = false;
    for (uint32_t i = 0; i < batch->count; i++) {
        if (!is_linked(infos[i].flags, infos[i].stage)) continue;
        has_link = true;
        link.is_withheld |= outcomes[i].is_withheld;
    }
    if (!has_link) return;
    run_check(batch->device, batch->command, ABSENT, check_links, &(Call){batch, outcomes}, &link);
    for (uint32_t i = 0; i < batch->count; i++)
        if (is_linked(infos[i].flags, infos[i].stage)) outcomes[i].is_withheld = link.is_withheld;
}

static VkResult pass_down(const Batch *batch) {
    return batch->device->next.CreateShadersEXT(batch->device->handle, batch->count, batch->infos,
                                                batch->allocator, batch->created);
}

static VKAPI_ATTR VkResult VKAPI_CALL hook_CreateShadersEXT(VkDevice handle, uint32_t count,
                                                            const VkShaderCreateInfoEXT *infos,
                                                            const VkAllocationCallbacks *allocator,
                                                            VkShaderEXT *created) {
    return create_batch(&(Batch){find_device(handle), "vkCreateShadersEXT", check_shader, pass_down, count,
                                 infos, sizeof *infos, .allocator = allocator, .created = created,
                                 .makes_shaders = true, .check_together = check_together});
}

DESTROY_HOOK(DestroyShaderEXT, VkShaderEXT, VK_OBJECT_TYPE_SHADER_EXT)

const Hook shader_object_hooks[] = {HOOK(CreateShadersEXT), HOOK(DestroyShaderEXT), {0}};
