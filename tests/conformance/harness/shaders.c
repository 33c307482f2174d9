#include "tests/conformance/harness/shaders.h"

#include "tests/support/test.h"

Code shader_code(Shader shader) {
    const EmbeddedShader *found = embedded_shaders;
    while (found->text && strcmp(found->text, shader) != 0) found++;
    if (!found->text) test_fail(__FILE__, __LINE__, "this shader was not embedded:\n%s", shader);
    return (Code){arena_copy(test_arena(), found->words, found->size), found->size};
}

VkShaderStageFlagBits shader_kind(Shader shader) {
    // In the order of their bits.
    static const char *const endings[] = {"vert ", "tesc ", "tese ",  "geom ",  "frag ",  "comp ", "task ",
                                          "mesh ", "rgen ", "rahit ", "rchit ", "rmiss ", "rint ", "rcall "};
    for (uint32_t bit = 0; bit < COUNT_OF(endings); bit++)
        if (strncmp(shader + strlen(SHADER_MARK), endings[bit], strlen(endings[bit])) == 0) return 1 << bit;
    return 0;
}

VkShaderModule module_of(Context *vk, Shader shader) {
    Code code = shader_code(shader);
    return create_module(vk, code.words, code.size);
}

VkPipelineShaderStageCreateInfo stage_of(Context *vk, Shader shader) {
    return stage_info(shader_kind(shader), module_of(vk, shader));
}

VkPipelineShaderStageCreateInfo inline_stage_of(Context *vk, Shader shader) {
    Code code = shader_code(shader);
    VkShaderModuleCreateInfo module = {VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = code.size,
                                       .pCode = code.words};
    VkPipelineShaderStageCreateInfo stage = stage_info(shader_kind(shader), VK_NULL_HANDLE);
    stage.pNext = ARENA_COPY(&vk->arena, &module, 1);
    return stage;
}

VkShaderCreateInfoEXT shader_object_of(Shader shader) {
    Code code = shader_code(shader);
    return (VkShaderCreateInfoEXT){VK_STRUCTURE_TYPE_SHADER_CREATE_INFO_EXT,
                                   .stage = shader_kind(shader),
                                   .codeType = VK_SHADER_CODE_TYPE_SPIRV_EXT,
                                   .codeSize = code.size,
                                   .pCode = code.words,
                                   .pName = "main"};
}

Graphics *graphics_of(Context *vk, uint32_t count, const Shader *shaders) {
    Graphics *graphics = default_graphics(vk);
    EACH (const Shader, shader, shaders, count) add_stage(graphics, stage_of(vk, *shader));
    return graphics;
}

static VkRayTracingShaderGroupCreateInfoKHR group_of(VkShaderStageFlagBits kind, uint32_t index) {
    VkRayTracingShaderGroupCreateInfoKHR group = {
        VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
        .type = VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR,
        .generalShader = VK_SHADER_UNUSED_KHR,
        .closestHitShader = kind == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR ? index : VK_SHADER_UNUSED_KHR,
        .anyHitShader = kind == VK_SHADER_STAGE_ANY_HIT_BIT_KHR ? index : VK_SHADER_UNUSED_KHR,
        .intersectionShader = kind == VK_SHADER_STAGE_INTERSECTION_BIT_KHR ? index : VK_SHADER_UNUSED_KHR,
    };
    if (group.intersectionShader == index) {
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_PROCEDURAL_HIT_GROUP_KHR;
    } else if (group.closestHitShader != index && group.anyHitShader != index) {
        group.type = VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR;
        group.generalShader = index;
    }
    return group;
}

VkRayTracingPipelineCreateInfoKHR *ray_tracing_of(Context *vk, VkPipelineLayout layout, uint32_t count,
                                                  const Shader *shaders) {
    VkPipelineShaderStageCreateInfo *stages = ARENA_NEW(&vk->arena, VkPipelineShaderStageCreateInfo, count);
    VkRayTracingShaderGroupCreateInfoKHR *groups =
        ARENA_NEW(&vk->arena, VkRayTracingShaderGroupCreateInfoKHR, count);
    for (uint32_t i = 0; i < count; i++) {
        stages[i] = stage_of(vk, shaders[i]);
        groups[i] = group_of(stages[i].stage, i);
    }
    VkRayTracingPipelineCreateInfoKHR info = {VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                              .stageCount = count,
                                              .pStages = stages,
                                              .groupCount = count,
                                              .pGroups = groups,
                                              .maxPipelineRayRecursionDepth = 1,
                                              .layout = layout};
    return ARENA_COPY(&vk->arena, &info, 1);
}
