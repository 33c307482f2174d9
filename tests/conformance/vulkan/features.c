#include "tests/conformance/vulkan/features.h"

// These exclude more common extensions, or change what is valid, so they are on only when named.
static const char only_when_named[] =
    "VK_EXT_buffer_device_address VK_AMD_negative_viewport_height VK_AMD_shader_fragment_mask "
    "VK_NV_glsl_shader VK_NV_shading_rate_image VK_EXT_fragment_density_map";

Words split_words(Arena *arena, const char *list, const char *separators) {
    Words words = {0};
    char *rest = NULL;
    for (char *word = strtok_r(arena_string(arena, list), separators, &rest); word;
         word = strtok_r(NULL, separators, &rest))
        ARRAY_PUSH(arena, words, word);
    return words;
}

bool has_word(const char *list, const char *word) {
    size_t length = strlen(word);
    for (const char *at = strstr(list, word); length && at; at = strstr(at + length, word))
        if ((at == list || at[-1] == ' ') && (!at[length] || at[length] == ' ')) return true;
    return false;
}

static bool is_wanted(Arena *arena, const char *needs, const char *name) {
    if (has_word(needs, name)) return true;
    return !has_word(needs, "-all") && !has_word(needs, arena_printf(arena, "-%s", name)) &&
           !has_word(only_when_named, name);
}

static bool is_satisfied(Arena *arena, const char *depends, const char *enabled) {
    Words alternatives = split_words(arena, depends, ",");
    ARRAY_EACH (char *, alternative, alternatives) {
        Words names = split_words(arena, *alternative, " ");
        bool has_all = true;
        ARRAY_EACH (char *, name, names) has_all &= has_word(enabled, *name);
        if (has_all) return true;
    }
    return !alternatives.count;
}

static const char *offered_extensions(Context *vk) {
    uint32_t count = 0;
    vkEnumerateDeviceExtensionProperties(vk->physical_device, NULL, &count, NULL);
    VkExtensionProperties *offered = ARENA_NEW(&vk->arena, VkExtensionProperties, count);
    vkEnumerateDeviceExtensionProperties(vk->physical_device, NULL, &count, offered);
    Text names = {.arena = &vk->arena};
    EACH (VkExtensionProperties, extension, offered, count)
        text_printf(&names, "%s ", extension->extensionName);
    return text_string(&names);
}

static void choose_extensions(Context *vk, const char *needs, Text *enabled, VkDeviceCreateInfo *info) {
    const char *offered = offered_extensions(vk);
    const char **names = ARENA_NEW(&vk->arena, const char *, device_extension_count);
    info->ppEnabledExtensionNames = names;
    for (uint32_t before = ABSENT; before != info->enabledExtensionCount;) {
        before = info->enabledExtensionCount;
        EACH (const DeviceExtension, extension, device_extensions, device_extension_count) {
            if (!has_word(offered, extension->name) || has_word(text_string(enabled), extension->name) ||
                !is_wanted(&vk->arena, needs, extension->name) ||
                !is_satisfied(&vk->arena, extension->depends, text_string(enabled)))
                continue;
            names[info->enabledExtensionCount++] = extension->name;
            text_printf(enabled, "%s ", extension->name);
        }
    }
}

static bool is_available(Context *vk, const FeatureStructure *structure, const char *enabled) {
    if (structure->merged_version && vk->api_version >= structure->merged_version) return false;
    if (structure->core_version && vk->api_version >= structure->core_version) return true;
    Words extensions = split_words(&vk->arena, structure->extensions, " ");
    ARRAY_EACH (char *, extension, extensions)
        if (has_word(enabled, *extension)) return true;
    return false;
}

// The structure with what is both supported and wanted.
static VkBaseOutStructure *wanted_features(Context *vk, const FeatureStructure *structure, const char *needs,
                                           Text *enabled) {
    VkBaseOutStructure *features = arena_zeroed(&vk->arena, structure->size);
    features->sType = structure->type;
    VkPhysicalDeviceFeatures2 head = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, features};
    INSTANCE_FUNCTION(vk, vkGetPhysicalDeviceFeatures2KHR)
    (vk->physical_device, features->sType == head.sType ? (VkPhysicalDeviceFeatures2 *)features : &head);
    VkBool32 *value = (VkBool32 *)(features + 1);
    Words members = split_words(&vk->arena, structure->members, " ");
    ARRAY_EACH (char *, member, members) {
        *value = *value && is_wanted(&vk->arena, needs, *member);
        if (*value++) text_printf(enabled, "%s ", *member);
    }
    return features;
}

void choose_features(Context *vk, const char *needs, VkDeviceCreateInfo *info) {
    Text enabled = {.arena = &vk->lasting};
    text_append(&enabled, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME " ");
    for (uint32_t minor = 0; minor <= VK_API_VERSION_MINOR(vk->api_version); minor++)
        text_printf(&enabled, "1.%u ", minor);
    choose_extensions(vk, needs, &enabled, info);
    EACH (const FeatureStructure, structure, feature_structures, feature_structure_count)
        if (is_available(vk, structure, text_string(&enabled)))
            chain(info, wanted_features(vk, structure, needs, &enabled));
    vk->enabled = text_string(&enabled);
}
