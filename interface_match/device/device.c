#include "interface_match/device/tables.h"

#include <stdlib.h>

#define NEWEST_VERSION VK_MAKE_API_VERSION(0, 1, VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE), 0)

static bool *extension_flags(DeviceExtensions *extensions) {
    return (bool *)extensions;
}

Device device_bare(uint32_t api_version) {
    Device device = {.api_version = api_version,
                     .queue_flags = VK_QUEUE_FLAG_BITS_MAX_ENUM,
                     .has_wide_format_features = api_version >= VK_API_VERSION_1_3,
                     .limits = unlimited_limits,
                     .properties = unlimited_properties};
    memset(device.format_features, 0xff, sizeof device.format_features);
    for (size_t i = 0; i < vulkan_extension_count; i++) {
        uint32_t core_version = vulkan_extensions[i].core_version;
        extension_flags(&device.extensions)[i] = core_version && core_version <= api_version;
    }
    return device;
}

Device device_unlimited(void) {
    Device device = device_bare(NEWEST_VERSION);
    memset(&device.features, true, sizeof device.features);
    memset(&device.extensions, true, sizeof device.extensions);
    device.requested_extensions = device.extensions;
    return device;
}

// The specification's table of extension feature aliases, which vk.xml lacks.
void add_extension_feature_aliases(const DeviceExtensions *requested, DeviceFeatures *features) {
    features->shaderDrawParameters |= requested->KHR_shader_draw_parameters;
    features->drawIndirectCount |= requested->KHR_draw_indirect_count;
    features->samplerMirrorClampToEdge |= requested->KHR_sampler_mirror_clamp_to_edge;
    features->descriptorIndexing |= requested->EXT_descriptor_indexing;
    features->samplerFilterMinmax |= requested->EXT_sampler_filter_minmax;
    features->shaderOutputViewportIndex |= requested->EXT_shader_viewport_index_layer;
    features->shaderOutputLayer |= requested->EXT_shader_viewport_index_layer;
    features->pushDescriptor |= requested->KHR_push_descriptor;
}

static int compare_extension(const void *name, const void *extension) {
    return strcmp(name, ((const VulkanExtension *)extension)->name);
}

bool device_enable_extension(Device *device, const char *name) {
    const VulkanExtension *extension =
        bsearch(name, vulkan_extensions, vulkan_extension_count, sizeof *extension, compare_extension);
    if (!extension) return false;
    extension_flags(&device->extensions)[extension - vulkan_extensions] = true;
    extension_flags(&device->requested_extensions)[extension - vulkan_extensions] = true;
    add_extension_feature_aliases(&device->requested_extensions, &device->features);
    return true;
}

void withdraw_absent_properties(Device *device) {
    DeviceProperties *properties = &device->properties;
    properties->dynamicPrimitiveTopologyUnrestricted &= device->extensions.EXT_extended_dynamic_state3;
    if (device->extensions.NV_compute_shader_derivatives)
        properties->meshAndTaskShaderDerivatives &= device->extensions.KHR_compute_shader_derivatives;
}

bool has_extension_named(const Device *device, const char *name) {
    const VulkanExtension *extension =
        bsearch(name, vulkan_extensions, vulkan_extension_count, sizeof *extension, compare_extension);
    if (extension) return ((const bool *)&device->extensions)[extension - vulkan_extensions];
    return device->unknown_extensions && strstr(device->unknown_extensions, name);
}

bool device_offers(const Device *device, const Availability *availability) {
    if (availability->api_version && availability->api_version <= device->api_version) return true;
    EACH (const uint16_t, flag, availability->extensions, COUNT_OF(availability->extensions))
        if (*flag && ((const bool *)&device->requested_extensions)[*flag - 1]) return true;
    return false;
}

ValidatorOptions device_validator_options(const Device *device) {
    VulkanVersion vulkan = MIN(VULKAN_1_0 + VK_API_VERSION_MINOR(device->api_version), VULKAN_1_4);
    ValidatorOptions options = validator_options(vulkan);
    if (vulkan == VULKAN_1_1 && device->extensions.KHR_spirv_1_4) options.spirv_version = SPIRV_VERSION(1, 4);
    const DeviceFeatures *features = &device->features;
    options.purpose = MODULE_FOR_PIPELINES;
    options.relax_block_layout = device->extensions.KHR_relaxed_block_layout;
    options.uniform_buffer_standard_layout = features->uniformBufferStandardLayout;
    options.scalar_block_layout = features->scalarBlockLayout;
    options.workgroup_scalar_block_layout = features->workgroupMemoryExplicitLayoutScalarBlockLayout;
    options.allow_local_size_id |= features->maintenance4;
    options.allow_offset_texture_operand = features->maintenance8;
    options.allow_any_bitwise_width = features->maintenance9;
    return options;
}

FormatFeatures device_format_features(const Device *device, VkFormat format) {
    if (format == VK_FORMAT_UNDEFINED) return (FormatFeatures){0};
    const FormatFacts *facts = format_facts(format);
    return facts ? device->format_features[facts - known_formats]
                 : (FormatFeatures){UINT64_MAX, UINT64_MAX, UINT64_MAX};
}

void device_set_format_features(Device *device, VkFormat format, FormatFeatures features) {
    device->format_features[format_facts(format) - known_formats] = features;
}
