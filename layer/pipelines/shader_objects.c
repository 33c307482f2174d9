#include "interface_match/pipelines/shader_object.h"
#include "layer/layouts/layouts.h"
#include "layer/modules.h"
#include "layer/pipelines/programs.h"
#include "layer/pipelines/stage_reader.h"

// What the shaders of one call share.
typedef struct Siblings {
    uint64_t first_serial;
    VkShaderStageFlags linked_stages;
} Siblings;

static Siblings number_siblings(const VkShaderCreateInfoEXT *infos, uint32_t count) {
    static atomic_uint_least64_t shaders_created;
    Siblings siblings = {.first_serial = atomic_fetch_add(&shaders_created, count) + 1};
    EACH (const VkShaderCreateInfoEXT, info, infos, count)
        if (is_linked(info->flags, info->stage)) siblings.linked_stages |= info->stage;
    return siblings;
}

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
        .stage.kind = info->stage,
    };
}

static VkPipelineCreateFlags2 pipeline_flags_like(VkShaderCreateFlagsEXT flags) {
    return (flags & VK_SHADER_CREATE_64_BIT_INDEXING_BIT_EXT ? VK_PIPELINE_CREATE_2_64_BIT_INDEXING_BIT_EXT
                                                             : 0) |
           (flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT ? VK_PIPELINE_CREATE_2_DESCRIPTOR_HEAP_BIT_EXT
                                                             : 0);
}

static void check_shader(Check *check, const void *create_info) {
    const VkShaderCreateInfoEXT *info = create_info;
    check->match.kind = PROGRAM_SHADER_OBJECT;
    ShaderObject shader = describe(info);
    const Siblings *siblings = check->batch_context;
    shader.serial = siblings->first_serial + check->element;
    if (is_linked(info->flags, info->stage)) {
        shader.link = siblings->first_serial;
        shader.linked_stages = siblings->linked_stages;
    }
    StageInfo stage = {
        .stage = {.kind = info->stage,
                  .entry_name = "",
                  .allows_varying_subgroup_size =
                      info->flags & VK_SHADER_CREATE_ALLOW_VARYING_SUBGROUP_SIZE_BIT_EXT,
                  .requires_full_subgroups = info->flags & VK_SHADER_CREATE_REQUIRE_FULL_SUBGROUPS_BIT_EXT}};
    ProgramInfo program = {.flags = pipeline_flags_like(info->flags),
                           .stage_count = 1,
                           .stages = &stage,
                           .shader_object = &shader};
    if (shader.is_binary) {
        note_missing_code(check, "shader binaries");
    } else {
        use_code(&stage.stage, read_code(check, info->pCode, info->codeSize, info->stage));
        if (info->pName) stage.stage.entry_name = info->pName;
        stage.stage.specialization_info = read_specialization(check, info->pSpecializationInfo);
    }
    read_stage_chain(check, &program, &stage, info->pNext);
    program.has_layout = !(info->flags & VK_SHADER_CREATE_DESCRIPTOR_HEAP_BIT_EXT);
    if (program.has_layout) program.layout = read_shader_layout(check, info);
    keep_program(check, &program);
}

typedef struct Call {
    const Batch *batch;
    const Outcome *outcomes;
} Call;

static void check_links(Check *check, const void *context) {
    const Call *call = context;
    const VkShaderCreateInfoEXT *infos = call->batch->infos;
    check->match.kind = PROGRAM_SHADER_OBJECT;
    ShaderObject *shaders = ARENA_RAW(check->arena, ShaderObject, call->batch->count);
    for (uint32_t i = 0; i < call->batch->count; i++) {
        const Record *record = call->outcomes[i].record;
        shaders[i] = record ? *((const Program *)record->value)->shader_object : describe(&infos[i]);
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
    Siblings siblings = number_siblings(infos, count);
    return create_batch(&(Batch){find_device(handle), "vkCreateShadersEXT", check_shader, pass_down, count,
                                 infos, sizeof *infos, .allocator = allocator, .created = created,
                                 .makes_shaders = true, .context = &siblings,
                                 .check_together = check_together});
}

DESTROY_HOOK(DestroyShaderEXT, VkShaderEXT, VK_OBJECT_TYPE_SHADER_EXT)

const Hook shader_object_hooks[] = {HOOK(CreateShadersEXT), HOOK(DestroyShaderEXT), {0}};
