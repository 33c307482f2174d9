// Tracks render passes of both versions.
#include "layer/graphics/render_pass.h"

#include "layer/hooks.h"

// The two versions' structs have the same members in different places, so macros read them both.

#define READ_REFERENCES(check, info, references, count, sample_counts_hold, attachments)                     \
    do {                                                                                                     \
        Attachment *read = ARENA_NEW(keep_arena(check), Attachment, count);                                  \
        for (uint32_t at = 0; at < (count); at++) {                                                          \
            uint32_t index = (references)[at].attachment;                                                    \
            read[at].is_used = index != VK_ATTACHMENT_UNUSED;                                                \
            if (index >= given_count(check, (info)->pAttachments, (info)->attachmentCount)) continue;        \
            read[at].format = (info)->pAttachments[index].format;                                            \
            if (sample_counts_hold) read[at].samples = (info)->pAttachments[index].samples;                  \
        }                                                                                                    \
        (attachments) = read;                                                                                \
    } while (0)

#define READ_SUBPASS(check, info, description, sample_counts_hold, subpass)                                  \
    do {                                                                                                     \
        (subpass)->flags = (description)->flags;                                                             \
        (subpass)->color_count =                                                                             \
            given_count(check, (description)->pColorAttachments, (description)->colorAttachmentCount);       \
        (subpass)->input_count =                                                                             \
            given_count(check, (description)->pInputAttachments, (description)->inputAttachmentCount);       \
        (subpass)->has_depth_stencil =                                                                       \
            (description)->pDepthStencilAttachment &&                                                        \
            (description)->pDepthStencilAttachment->attachment != VK_ATTACHMENT_UNUSED;                      \
        READ_REFERENCES(check, info, (description)->pColorAttachments, (subpass)->color_count,               \
                        sample_counts_hold, (subpass)->colors);                                              \
        READ_REFERENCES(check, info, (description)->pInputAttachments, (subpass)->input_count,               \
                        sample_counts_hold, (subpass)->inputs);                                              \
    } while (0)

static Subpass *keep_render_pass(Check *check, uint32_t subpass_count) {
    Subpass *subpasses = ARENA_NEW(keep_arena(check), Subpass, subpass_count);
    RenderPass *pass = ARENA_NEW(keep_arena(check), RenderPass, 1);
    *pass = (RenderPass){subpass_count, subpasses};
    check->kept = pass;
    return subpasses;
}

static void read_render_pass(Check *check, const void *create_info) {
    const VkRenderPassCreateInfo *info = create_info;
    const VkRenderPassMultiviewCreateInfo *multiview =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
    uint32_t count = given_count(check, info->pSubpasses, info->subpassCount);
    Subpass *subpasses = keep_render_pass(check, count);
    for (uint32_t i = 0; i < count; i++) {
        READ_SUBPASS(check, info, &info->pSubpasses[i], true, &subpasses[i]);
        if (multiview && i < given_count(check, multiview->pViewMasks, multiview->subpassCount))
            subpasses[i].view_mask = multiview->pViewMasks[i];
    }
}

static void read_render_pass2(Check *check, const void *create_info) {
    const VkRenderPassCreateInfo2 *info = create_info;
    uint32_t count = given_count(check, info->pSubpasses, info->subpassCount);
    Subpass *subpasses = keep_render_pass(check, count);
    for (uint32_t i = 0; i < count; i++) {
        const VkSubpassDescription2 *description = &info->pSubpasses[i];
        const VkMultisampledRenderToSingleSampledInfoEXT *upsampling = find_chained(
            description->pNext, VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT);
        bool sample_counts_hold = !upsampling || !upsampling->multisampledRenderToSingleSampledEnable;
        READ_SUBPASS(check, info, description, sample_counts_hold, &subpasses[i]);
        subpasses[i].view_mask = description->viewMask;
    }
}

CREATE_HOOK(CreateRenderPass, VkRenderPassCreateInfo, VkRenderPass, VK_OBJECT_TYPE_RENDER_PASS,
            read_render_pass)
CREATE_HOOK(CreateRenderPass2, VkRenderPassCreateInfo2, VkRenderPass, VK_OBJECT_TYPE_RENDER_PASS,
            read_render_pass2)
CREATE_HOOK(CreateRenderPass2KHR, VkRenderPassCreateInfo2, VkRenderPass, VK_OBJECT_TYPE_RENDER_PASS,
            read_render_pass2)
DESTROY_HOOK(DestroyRenderPass, VkRenderPass, VK_OBJECT_TYPE_RENDER_PASS)

const Hook render_pass_hooks[] = {HOOK(CreateRenderPass),
                                  HOOK(CreateRenderPass2),
                                  HOOK(CreateRenderPass2KHR),
                                  HOOK(DestroyRenderPass),
                                  {0}};
