// A module's capabilities and extensions against what the device has enabled.
#include "interface_match/device/shader.h"
#include "interface_match/device/tables.h"

#include "capabilities_rules.h"

#include <stdlib.h>

// A promoted extension's capability may need a feature in the core version, so it counts only by name.
static bool enabler_holds(const Device *device, const Enabler *enabler, const DeviceExtensions *extensions) {
    switch (enabler->kind) {
    case ENABLER_VERSION: return device->api_version >= enabler->value;
    case ENABLER_EXTENSION: return ((const bool *)extensions)[enabler->offset];
    case ENABLER_FEATURE: return ((const bool *)&device->features)[enabler->offset];
    case ENABLER_PROPERTY: break;
    }
    uint32_t property;
    memcpy(&property, (const char *)&device->properties + enabler->offset, sizeof property);
    return property & enabler->value && device_offers(device, &enabler->availability);
}

static bool is_met(const Device *device, const SpirvRequirement *requirement,
                   const DeviceExtensions *extensions) {
    EACH (const Enabler, enabler, enablers + requirement->first_enabler, requirement->enabler_count)
        if (enabler_holds(device, enabler, extensions)) return true;
    return false;
}

static void append_remedy(Text *text, const Device *device, const Enabler *enabler) {
    const Availability *availability = &enabler->availability;
    switch (enabler->kind) {
    case ENABLER_VERSION: text_printf(text, "use %s", enabler->name); return;
    case ENABLER_EXTENSION: text_printf(text, "enable the extension %s", enabler->name); return;
    case ENABLER_FEATURE: text_printf(text, "enable the feature `%s`", enabler->name); return;
    case ENABLER_PROPERTY: text_printf(text, "use a device that reports %s", enabler->name); break;
    }
    if (device_offers(device, availability)) return;
    if (availability->extensions[0])
        text_printf(text, ", and enable %s", vulkan_extensions[availability->extensions[0] - 1].name);
    else
        text_printf(text, ", with Vulkan 1.%u", VK_API_VERSION_MINOR(availability->api_version));
}

// Nothing more can be enabled on a profile, and profiles of any version share the message.
COLD static void report_unpromised(const Match *match, const Rule *rule, const char *kind,
                                   const SpirvRequirement *requirement) {
    Text ways = {.arena = match->arena};
    EACH (const Enabler, enabler, enablers + requirement->first_enabler, requirement->enabler_count) {
        if (ways.length && strcmp(enabler->name, enabler[-1].name) == 0) continue;
        text_separate(&ways, " or ");
        text_printf(&ways, enabler->kind == ENABLER_FEATURE ? "the feature `%s`" : "%s", enabler->name);
    }
    report_fault(match, FAULT(rule, .vuid_of = code_create_info(match->kind)),
                 "the shader's %s %s needs %s, which is not guaranteed", kind, requirement->name,
                 text_string(&ways));
}

COLD static void report_unmet(const Match *match, const Rule *rule, const char *kind,
                              const SpirvRequirement *requirement) {
    if (match->device->profile_name) {
        report_unpromised(match, rule, kind, requirement);
        return;
    }
    Text help = {.arena = match->arena};
    EACH (const Enabler, enabler, enablers + requirement->first_enabler, requirement->enabler_count) {
        text_separate(&help, ", or ");
        append_remedy(&help, match->device, enabler);
    }
    report_fault(match, FAULT(rule, .vuid_of = code_create_info(match->kind), .help = text_string(&help)),
                 "the shader declares the %s %s, which this Vulkan 1.%u device has not enabled", kind,
                 requirement->name, VK_API_VERSION_MINOR(match->device->api_version));
}

static int compare_capability(const void *key, const void *requirement) {
    uint32_t wanted = *(const uint32_t *)key, listed = ((const SpirvRequirement *)requirement)->capability;
    return (wanted > listed) - (wanted < listed);
}

static int compare_name(const void *name, const void *requirement) {
    return strcmp(name, ((const SpirvRequirement *)requirement)->name);
}

const SpirvRequirement *find_capability_requirement(uint32_t capability) {
    return bsearch(&capability, capability_requirements, capability_requirement_count,
                   sizeof *capability_requirements, compare_capability);
}

const SpirvRequirement *find_extension_requirement(const char *name) {
    return bsearch(name, extension_requirements, extension_requirement_count, sizeof *extension_requirements,
                   compare_name);
}

// An extension that is promoted, say from VK_EXT_x to VK_KHR_x, goes on allowing what it did.
static bool has_unknown_successor(const Device *device, const SpirvRequirement *requirement) {
    EACH (const Enabler, enabler, enablers + requirement->first_enabler, requirement->enabler_count)
        if (enabler->kind == ENABLER_EXTENSION && device->unknown_extensions &&
            strstr(device->unknown_extensions, strchr(enabler->name + strlen("VK_"), '_')))
            return true;
    return false;
}

// A new extension can bring a capability with an old number, which other features then enable.
static bool may_reuse_capabilities(const Device *device, const Reflection *reflection) {
    EACH (const char *const, name, reflection->extensions, reflection->extension_count)
        if (device->unknown_extensions && !find_extension_requirement(*name)) return true;
    return false;
}

// "Extension Feature Aliases" gives these two for VK_EXT_shader_viewport_index_layer.
static bool has_core_equivalent(const Device *device, uint32_t capability) {
    return capability == SpvCapabilityShaderViewportIndexLayerEXT && device->features.shaderOutputLayer &&
           device->features.shaderOutputViewportIndex;
}

static void check_capability(const Match *match, const Reflection *reflection, uint32_t capability) {
    const Device *device = match->device;
    const SpirvRequirement *requirement = find_capability_requirement(capability);
    // The validator speaks for a capability that the grammar lacks.
    if (!requirement || is_met(device, requirement, &device->requested_extensions)) return;
    if (may_reuse_capabilities(device, reflection) || has_unknown_successor(device, requirement)) return;
    if (has_core_equivalent(device, capability)) return;
    if (requirement->enabler_count)
        report_unmet(match, &rule_capability_not_enabled, "capability", requirement);
    else if (!device->unknown_extensions)
        report_fault(match, FAULT(&rule_capability_not_in_vulkan, .vuid_of = code_create_info(match->kind)),
                     "the shader declares the capability %s, which Vulkan does not support",
                     requirement->name);
}

static void check_extension(const Match *match, const char *name) {
    const Device *device = match->device;
    const SpirvRequirement *requirement = find_extension_requirement(name);
    if (requirement) {
        if (!is_met(device, requirement, &device->extensions) && !has_unknown_successor(device, requirement))
            report_unmet(match, &rule_spirv_extension_not_enabled, "extension", requirement);
    } else if (device->unknown_extensions) {
        report_fault(match, FAULT(&rule_spirv_extension_unknown),
                     "the extension %s is not checked: Tenon's tables lack it, and it may come with %s", name,
                     device->unknown_extensions);
    } else {
        report_fault(match,
                     FAULT(&rule_spirv_extension_not_in_vulkan, .vuid_of = code_create_info(match->kind)),
                     "the shader declares the extension %s, which no version or enabled "
                     "extension of Vulkan supports",
                     name);
    }
}

void check_capabilities(const Match *match, const Reflection *reflection) {
    EACH (const uint32_t, capability, reflection->capabilities, reflection->capability_count)
        check_capability(match, reflection, *capability);
    EACH (const char *const, name, reflection->extensions, reflection->extension_count)
        check_extension(match, *name);
}
