// Whether a layout may be created on the device, and used for a pipeline's stages.
#pragma once

#include "interface_match/layout/layout.h"
#include "interface_match/stage.h"

// What the create info says of a binding, beyond what is kept.
typedef struct BindingRequest {
    LayoutBinding binding;
    bool has_sampler_pointer; // whether or not its type reads it
    bool has_type_list;       // an element of VkMutableDescriptorTypeCreateInfoEXT
    uint32_t listed_type_count;
    // Counts of immutable samplers.
    uint32_t invalid_sampler_count, custom_border_count, ycbcr_sampler_count, plain_sampler_count;
} BindingRequest;

typedef struct SetLayoutRequest {
    const SetLayout *layout;
    const BindingRequest *bindings; // as many as the layout has, in the application's order
    uint32_t binding_flags_count;   // of VkDescriptorSetLayoutBindingFlagsCreateInfo
} SetLayoutRequest;

void check_set_layout(const Match *match, const SetLayoutRequest *request);
// Parts of check_set_layout.
void check_binding(const Match *match, const SetLayout *set, const BindingRequest *request);
void check_binding_flags(const Match *match, const SetLayoutRequest *request);

void check_pipeline_layout(const Match *match, const PipelineLayout *layout);
// A part of check_pipeline_layout.
void check_descriptor_limits(const Match *match, const PipelineLayout *layout);
// The set layouts and push constant ranges of a shader object.
void check_shader_layout(const Match *match, const PipelineLayout *layout);

// Against maxPerStageResources, for a pipeline of match->kind. `layout` may be NULL.
void check_stage_resource_count(const Match *match, const PipelineLayout *layout, VkShaderStageFlags stages);
// The colour attachments count against the limit of the fragment stage too.
void check_fragment_resource_count(const Match *match, const PipelineLayout *layout, uint32_t color_count);
