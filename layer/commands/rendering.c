// The commands that begin, advance and end a render pass instance.
#include "layer/commands/graphics.h"
#include "layer/descriptors/resources.h"
#include "layer/graphics/render_pass.h"

static Rendering *change_rendering(CommandBuffer *commands) {
    commands->graphics.rendering_key = 0;
    mark_graphics_dirty(commands);
    return &commands->graphics.rendering;
}

void end_rendering(CommandBuffer *commands) {
    change_rendering(commands)->kind = RENDERING_UNKNOWN;
    commands->render_pass = NULL;
}

// NULL if it has too many attachments to be checked.
static Rendering *start_rendering(CommandBuffer *commands, RenderingKind kind, uint32_t view_mask,
                                  uint32_t color_count) {
    Rendering *rendering = change_rendering(commands);
    memset(rendering, 0, sizeof *rendering);
    memset((void *)commands->attachment_views, 0, sizeof commands->attachment_views);
    if (color_count > COLOR_LIMIT) return NULL;
    rendering->kind = kind;
    rendering->view_mask = view_mask;
    rendering->color_count = color_count;
    for (uint32_t i = 0; i < color_count; i++) rendering->locations[i] = rendering->input_indices[i] = i;
    rendering->depth_index = rendering->stencil_index = VK_ATTACHMENT_UNUSED;
    return rendering;
}

static RenderingAttachment with_format(VkFormat format, VkSampleCountFlagBits samples) {
    return (RenderingAttachment){
        .is_used = format != VK_FORMAT_UNDEFINED, .format = format, .samples = format ? samples : 0};
}

static bool enter_subpass(CommandBuffer *commands, const RenderPass *pass, uint32_t index) {
    end_rendering(commands);
    if (!pass || index >= pass->subpass_count) return true;
    const Subpass *subpass = &pass->subpasses[index];
    Rendering *rendering =
        start_rendering(commands, RENDERING_IN_RENDER_PASS, subpass->view_mask, subpass->color_count);
    if (!rendering) return true;
    commands->render_pass = pass;
    rendering->subpass_index = index;
    rendering->render_pass_key = subpass->render_pass_key;
    for (uint32_t i = 0; i < subpass->color_count; i++)
        rendering->colors[i] = with_format(subpass->colors[i].format, subpass->colors[i].samples);
    rendering->depth = with_format(subpass->depth_format, 0);
    rendering->stencil = with_format(subpass->stencil_format, 0);
    return true;
}

static const RenderPass *find_render_pass(CommandBuffer *commands, VkRenderPass handle) {
    return find_used(commands, VK_OBJECT_TYPE_RENDER_PASS, HANDLE_BITS(handle));
}

static bool begin_render_pass(CommandBuffer *commands, const VkRenderPassBeginInfo *info) {
    return enter_subpass(commands, info ? find_render_pass(commands, info->renderPass) : NULL, 0);
}

static bool next_subpass(CommandBuffer *commands) {
    return enter_subpass(commands, commands->render_pass, commands->graphics.rendering.subpass_index + 1);
}

static RenderingAttachment read_attachment(CommandBuffer *commands, const VkRenderingAttachmentInfo *info,
                                           uint32_t attachment, bool sample_counts_hold) {
    if (!info) return (RenderingAttachment){0};
    // A view with an external format is written through a resolve alone.
    if (!info->imageView)
        return (RenderingAttachment){.is_used = info->resolveMode ==
                                                VK_RESOLVE_MODE_EXTERNAL_FORMAT_DOWNSAMPLE_BIT_ANDROID};
    const TrackedResource *view =
        find_resource(commands->device, RESOURCE_IMAGE_VIEW, HANDLE_BITS(info->imageView));
    if (!view) return (RenderingAttachment){.is_used = true};
    commands->attachment_views[attachment] = &view->resource;
    const ResourceFacts *facts = &view->resource.facts;
    return (RenderingAttachment){
        .is_used = true, .format = facts->format, .samples = sample_counts_hold ? facts->samples : 0};
}

static bool begin_rendering(CommandBuffer *commands, const VkRenderingInfo *info) {
    end_rendering(commands);
    if (!info || (info->colorAttachmentCount && !info->pColorAttachments)) return true;
    Rendering *rendering =
        start_rendering(commands, RENDERING_DYNAMIC, info->viewMask, info->colorAttachmentCount);
    if (!rendering) return true;
    const VkMultisampledRenderToSingleSampledInfoEXT *upsampling =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_MULTISAMPLED_RENDER_TO_SINGLE_SAMPLED_INFO_EXT);
    bool sample_counts_hold = !upsampling || !upsampling->multisampledRenderToSingleSampledEnable;
    for (uint32_t i = 0; i < rendering->color_count; i++)
        rendering->colors[i] = read_attachment(commands, &info->pColorAttachments[i], i, sample_counts_hold);
    rendering->depth =
        read_attachment(commands, info->pDepthAttachment, DEPTH_ATTACHMENT, sample_counts_hold);
    rendering->stencil =
        read_attachment(commands, info->pStencilAttachment, STENCIL_ATTACHMENT, sample_counts_hold);
    return true;
}

// `given` is NULL if each attachment is its own index.
static void set_mapping(uint32_t *mapping, uint32_t count, const uint32_t *given, uint32_t given_count) {
    for (uint32_t i = 0; i < count; i++) mapping[i] = given && i < given_count ? given[i] : i;
}

static bool set_locations(CommandBuffer *commands, const VkRenderingAttachmentLocationInfo *info) {
    Rendering *rendering = change_rendering(commands);
    if (info)
        set_mapping(rendering->locations, rendering->color_count, info->pColorAttachmentLocations,
                    info->colorAttachmentCount);
    return true;
}

static bool set_input_indices(CommandBuffer *commands, const VkRenderingInputAttachmentIndexInfo *info) {
    Rendering *rendering = change_rendering(commands);
    if (!info) return true;
    set_mapping(rendering->input_indices, rendering->color_count, info->pColorAttachmentInputIndices,
                info->colorAttachmentCount);
    rendering->has_depth_index = info->pDepthInputAttachmentIndex != NULL;
    rendering->has_stencil_index = info->pStencilInputAttachmentIndex != NULL;
    rendering->depth_index =
        rendering->has_depth_index ? *info->pDepthInputAttachmentIndex : VK_ATTACHMENT_UNUSED;
    rendering->stencil_index =
        rendering->has_stencil_index ? *info->pStencilInputAttachmentIndex : VK_ATTACHMENT_UNUSED;
    return true;
}

void inherit_rendering(CommandBuffer *commands, const VkCommandBufferInheritanceInfo *info) {
    if (info->renderPass) {
        enter_subpass(commands, find_render_pass(commands, info->renderPass), info->subpass);
        return;
    }
    const VkCommandBufferInheritanceRenderingInfo *formats =
        find_chained(info->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
    if (!formats || (formats->colorAttachmentCount && !formats->pColorAttachmentFormats) ||
        find_chained(info->pNext, VK_STRUCTURE_TYPE_CUSTOM_RESOLVE_CREATE_INFO_EXT))
        return;
    Rendering *rendering =
        start_rendering(commands, RENDERING_DYNAMIC, formats->viewMask, formats->colorAttachmentCount);
    if (!rendering) return;
    for (uint32_t i = 0; i < rendering->color_count; i++)
        rendering->colors[i] = with_format(formats->pColorAttachmentFormats[i], 0);
    rendering->depth = with_format(formats->depthAttachmentFormat, 0);
    rendering->stencil = with_format(formats->stencilAttachmentFormat, 0);
    set_locations(commands, find_chained(info->pNext, VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_LOCATION_INFO));
    set_input_indices(commands,
                      find_chained(info->pNext, VK_STRUCTURE_TYPE_RENDERING_INPUT_ATTACHMENT_INDEX_INFO));
}

#define ENDED(commands) (end_rendering(commands), true)

// For a command and its extension's name for it.
#define BOTH_HOOKS(Name, parameters, arguments, record)                                                      \
    COMMAND_HOOK(Name, parameters, arguments, record)                                                        \
    COMMAND_HOOK(Name##KHR, parameters, arguments, record)

COMMAND_HOOK(CmdBeginRenderPass, (const VkRenderPassBeginInfo *info, VkSubpassContents contents),
             (info, contents), begin_render_pass(commands, info))
BOTH_HOOKS(CmdBeginRenderPass2, (const VkRenderPassBeginInfo *info, const VkSubpassBeginInfo *subpass),
           (info, subpass), begin_render_pass(commands, info))
COMMAND_HOOK(CmdNextSubpass, (VkSubpassContents contents), (contents), next_subpass(commands))
BOTH_HOOKS(CmdNextSubpass2, (const VkSubpassBeginInfo *begin, const VkSubpassEndInfo *end), (begin, end),
           next_subpass(commands))
BARE_COMMAND_HOOK(CmdEndRenderPass, ENDED(commands))
BOTH_HOOKS(CmdEndRenderPass2, (const VkSubpassEndInfo *end), (end), ENDED(commands))
BOTH_HOOKS(CmdBeginRendering, (const VkRenderingInfo *info), (info), begin_rendering(commands, info))
BARE_COMMAND_HOOK(CmdEndRendering, ENDED(commands))
BARE_COMMAND_HOOK(CmdEndRenderingKHR, ENDED(commands))
COMMAND_HOOK(CmdEndRendering2EXT, (const VkRenderingEndInfoKHR *info), (info), ENDED(commands))
COMMAND_HOOK(CmdEndRendering2KHR, (const VkRenderingEndInfoKHR *info), (info), ENDED(commands))
// From here on the shaders write other attachments than those that began the rendering.
COMMAND_HOOK(CmdBeginCustomResolveEXT, (const VkBeginCustomResolveInfoEXT *info), (info), ENDED(commands))
BOTH_HOOKS(CmdSetRenderingAttachmentLocations, (const VkRenderingAttachmentLocationInfo *info), (info),
           set_locations(commands, info))
BOTH_HOOKS(CmdSetRenderingInputAttachmentIndices, (const VkRenderingInputAttachmentIndexInfo *info), (info),
           set_input_indices(commands, info))

#define LIST_HOOK(Name) HOOK(Name),

const Hook rendering_hooks[] = {RENDERING_FUNCTIONS(LIST_HOOK){0}};
