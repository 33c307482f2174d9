#include "layer/device_reader.h"

#include "interface_match/device/tables.h"

static uint32_t without_patch(uint32_t version) {
    return VK_MAKE_API_VERSION(0, VK_API_VERSION_MAJOR(version), VK_API_VERSION_MINOR(version), 0);
}

DeviceQueries load_device_queries(VkInstance instance, PFN_vkGetInstanceProcAddr next,
                                  const VkInstanceCreateInfo *info) {
    uint32_t version = info->pApplicationInfo ? without_patch(info->pApplicationInfo->apiVersion) : 0;
    DeviceQueries queries = {.api_version = MAX(version, VK_API_VERSION_1_0)};
    EACH (const char *const, name, info->ppEnabledExtensionNames, info->enabledExtensionCount)
        if (*name && !strcmp(*name, VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME))
            queries.has_properties2_extension = true;
#define LOAD(member, name)                                                                                   \
    queries.member = (PFN_vkGetPhysicalDevice##name)next(instance, "vkGetPhysicalDevice" #name)
    LOAD(properties, Properties);
    LOAD(queue_families, QueueFamilyProperties);
    LOAD(format, FormatProperties);
    queries.extensions =
        (PFN_vkEnumerateDeviceExtensionProperties)next(instance, "vkEnumerateDeviceExtensionProperties");
    if (queries.has_properties2_extension) {
        LOAD(properties2, Properties2KHR);
        LOAD(format2, FormatProperties2KHR);
    } else if (queries.api_version >= VK_API_VERSION_1_1) {
        LOAD(properties2, Properties2);
        LOAD(format2, FormatProperties2);
    }
    LOAD(cooperative_matrices, CooperativeMatrixPropertiesKHR);
    LOAD(flexible_matrices, CooperativeMatrixFlexibleDimensionsPropertiesNV);
    LOAD(cooperative_matrices_nv, CooperativeMatrixPropertiesNV);
    LOAD(cooperative_vectors, CooperativeVectorPropertiesNV);
#undef LOAD
    return queries;
}

static void read_extensions(Device *device, Arena *keep, const VkDeviceCreateInfo *info) {
    Text unknown = {.arena = keep};
    EACH (const char *const, listed, info->ppEnabledExtensionNames, info->enabledExtensionCount) {
        const char *name = *listed;
        if (!name || device_enable_extension(device, name)) continue;
        text_separate(&unknown, ", ");
        text_append_printable(&unknown, name, strlen(name));
    }
    device->unknown_extensions = unknown.bytes;
}

static void merge_features(Device *device, const ChainedStruct *layout, const void *given) {
    EACH (const ChainedMember, member, feature_members + layout->first_member, layout->member_count)
        if (*(const VkBool32 *)((const char *)given + member->offset))
            ((bool *)&device->features)[member->merged_offset] = true;
}

static void read_features(Device *device, const VkDeviceCreateInfo *info) {
    if (info->pEnabledFeatures) merge_features(device, &feature_structs[0], info->pEnabledFeatures);
    for (const VkBaseInStructure *link = info->pNext; link; link = link->pNext) {
        if (link->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2)
            merge_features(device, &feature_structs[0], &((const VkPhysicalDeviceFeatures2 *)link)->features);
        EACH (const ChainedStruct, layout, feature_structs + 1, feature_struct_count - 1)
            if (layout->type == link->sType) merge_features(device, layout, link);
    }
}

// Members start out unlimited, so that one which the driver does not fill raises no error.
static VkBaseOutStructure *new_property_struct(Arena *arena, const ChainedStruct *layout) {
    VkBaseOutStructure *link = arena_zeroed(arena, layout->size);
    link->sType = layout->type;
    EACH (const ChainedMember, member, property_members + layout->first_member, layout->member_count)
        memcpy((char *)link + member->offset, (const char *)&unlimited_properties + member->merged_offset,
               member->size);
    return link;
}

static void merge_properties(Device *device, const ChainedStruct *layout, const void *filled) {
    EACH (const ChainedMember, member, property_members + layout->first_member, layout->member_count) {
        const char *value = (const char *)filled + member->offset;
        if (memcmp(value, (const char *)&unlimited_properties + member->merged_offset, member->size) != 0)
            memcpy((char *)&device->properties + member->merged_offset, value, member->size);
    }
}

static void read_properties(Device *device, Arena *arena, const DeviceQueries *queries,
                            VkPhysicalDevice physical) {
    VkPhysicalDeviceProperties2 head = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2};
    VkBaseOutStructure **links = ARENA_NEW(arena, VkBaseOutStructure *, property_struct_count);
    for (size_t i = 0; i < property_struct_count; i++) {
        if (!device_offers(device, &property_structs[i].availability)) continue;
        links[i] = new_property_struct(arena, &property_structs[i]);
        links[i]->pNext = head.pNext;
        head.pNext = links[i];
    }
    queries->properties2(physical, &head);
    for (size_t i = 0; i < property_struct_count; i++)
        if (links[i]) merge_properties(device, &property_structs[i], links[i]);
}

static FormatFeatures query_format(const DeviceQueries *queries, VkPhysicalDevice physical, VkFormat format,
                                   bool has_wide_flags) {
    VkFormatProperties3 wide = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
    VkFormatProperties2 head = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &wide};
    VkFormatProperties *narrow = &head.formatProperties;
    if (has_wide_flags)
        queries->format2(physical, format, &head);
    else
        queries->format(physical, format, narrow);
    return (FormatFeatures){.linear = wide.linearTilingFeatures | narrow->linearTilingFeatures,
                            .optimal = wide.optimalTilingFeatures | narrow->optimalTilingFeatures,
                            .buffer = wide.bufferFeatures | narrow->bufferFeatures};
}

// The usual two calls. A list that the driver does not give in full stays unknown.
#define READ_CONFIGURATIONS(list, Type, structure_type)                                                      \
    do {                                                                                                     \
        uint32_t count = 0;                                                                                  \
        if (!queries->list || queries->list(physical, &count, NULL) != VK_SUCCESS) break;                    \
        Type *items = ARENA_NEW(keep, Type, count + 1);                                                      \
        for (uint32_t i = 0; i < count; i++) items[i].sType = structure_type;                                \
        if (queries->list(physical, &count, items) != VK_SUCCESS) break;                                     \
        device->list.items = items;                                                                          \
        device->list.count = count;                                                                          \
    } while (0)

static void read_configurations(Device *device, Arena *keep, const DeviceQueries *queries,
                                VkPhysicalDevice physical) {
    if (device->extensions.KHR_cooperative_matrix)
        READ_CONFIGURATIONS(cooperative_matrices, VkCooperativeMatrixPropertiesKHR,
                            VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_KHR);
    if (device->extensions.NV_cooperative_matrix2)
        READ_CONFIGURATIONS(flexible_matrices, VkCooperativeMatrixFlexibleDimensionsPropertiesNV,
                            VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_FLEXIBLE_DIMENSIONS_PROPERTIES_NV);
    if (device->extensions.NV_cooperative_matrix)
        READ_CONFIGURATIONS(cooperative_matrices_nv, VkCooperativeMatrixPropertiesNV,
                            VK_STRUCTURE_TYPE_COOPERATIVE_MATRIX_PROPERTIES_NV);
    if (device->extensions.NV_cooperative_vector)
        READ_CONFIGURATIONS(cooperative_vectors, VkCooperativeVectorPropertiesNV,
                            VK_STRUCTURE_TYPE_COOPERATIVE_VECTOR_PROPERTIES_NV);
}

static VkQueueFlags read_queue_flags(Arena *arena, const DeviceQueries *queries, VkPhysicalDevice physical) {
    uint32_t count = 0;
    queries->queue_families(physical, &count, NULL);
    VkQueueFamilyProperties *families = ARENA_NEW(arena, VkQueueFamilyProperties, count);
    queries->queue_families(physical, &count, families);
    VkQueueFlags flags = 0;
    EACH (const VkQueueFamilyProperties, family, families, count) flags |= family->queueFlags;
    return flags;
}

// True as well if the driver gives no full list.
static bool may_support(Arena *arena, const DeviceQueries *queries, VkPhysicalDevice physical,
                        const char *name) {
    uint32_t count = 0;
    if (queries->extensions(physical, NULL, &count, NULL) != VK_SUCCESS) return true;
    VkExtensionProperties *extensions = ARENA_NEW(arena, VkExtensionProperties, count);
    if (queries->extensions(physical, NULL, &count, extensions) != VK_SUCCESS) return true;
    EACH (const VkExtensionProperties, extension, extensions, count)
        if (!strcmp(extension->extensionName, name)) return true;
    return false;
}

void read_device(Device *device, Arena *keep, const DeviceQueries *queries, VkPhysicalDevice physical,
                 const VkDeviceCreateInfo *info) {
    VkPhysicalDeviceProperties properties;
    queries->properties(physical, &properties);
    *device = device_bare(MIN(queries->api_version, without_patch(properties.apiVersion)));
    device->limits = properties.limits;
    device->queue_flags = read_queue_flags(keep, queries, physical);
    device->has_wide_format_features =
        properties.apiVersion >= VK_API_VERSION_1_3 ||
        may_support(keep, queries, physical, VK_KHR_FORMAT_FEATURE_FLAGS_2_EXTENSION_NAME);
    read_extensions(device, keep, info);
    read_features(device, info);

    bool takes_chains = queries->has_properties2_extension || device->api_version >= VK_API_VERSION_1_1;
    if (takes_chains && queries->properties2) read_properties(device, keep, queries, physical);
    withdraw_absent_properties(device);
    bool has_wide_flags = takes_chains && queries->format2 && device->extensions.KHR_format_feature_flags2;
    for (uint32_t i = 0; i < FORMAT_COUNT; i++)
        if (device_offers(device, &format_availability[i]))
            device->format_features[i] =
                query_format(queries, physical, known_formats[i].format, has_wide_flags);
    read_configurations(device, keep, queries, physical);
}
