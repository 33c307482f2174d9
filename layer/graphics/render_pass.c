// Tracks render passes of both versions.
#include "layer/graphics/render_pass.h"

#include "interface_match/device/device.h"
#include "interface_match/passed_checks.h"
#include "layer/hooks.h"

static void set_depth_stencil_format(Subpass *subpass, VkFormat format) {
    const FormatFacts *facts = format_facts(format);
    if (facts && facts->has_depth) subpass->depth_format = format;
    if (facts && facts->has_stencil) subpass->stencil_format = format;
}

// Unused attachments at the end of a list make no difference.
static uint64_t key_with_attachments(uint64_t key, const Attachment *attachments, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (attachments[i].is_used)
            key = key_with_value(key_with_value(key, i),
                                 (uint64_t)attachments[i].format << 32 | attachments[i].samples);
    return key_with_value(key, ABSENT);
}

// "Render Pass Compatibility", as far as shaders meet it: resolves and dependencies are left out.
static void number_subpasses(Subpass *subpasses, uint32_t count) {
    uint64_t key = KEY_OF_STATE;
    EACH (const Subpass, subpass, subpasses, count) {
        const uint32_t plain[] = {subpass->view_mask, subpass->depth_format, subpass->stencil_format};
        key = key_with_bytes(key, plain, sizeof plain);
        key = key_with_attachments(key, subpass->colors, subpass->color_count);
        key = key_with_attachments(key, subpass->inputs, subpass->input_count);
    }
    for (uint32_t i = 0; i < count; i++) {
        subpasses[i].index = i;
        subpasses[i].render_pass_key = key;
    }
}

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
        const Attachment *depth_stencil;                                                                     \
        READ_REFERENCES(check, info, (description)->pDepthStencilAttachment,                                 \
                        (uint32_t)(subpass)->has_depth_stencil, sample_counts_hold, depth_stencil);          \
        if ((subpass)->has_depth_stencil) set_depth_stencil_format(subpass, depth_stencil->format);          \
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
    number_subpasses(subpasses, count);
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
    number_subpasses(subpasses, count);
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
