// A device that lacks features, or has low limits.
#include "tests/fuzz/targets/targets.h"

// A device has far more members than an input has choices, so two choices decide for all of a struct.
static void scatter(Choices *choices, void *members, size_t size, size_t member_size) {
    uint32_t share = choose_below(choices, 8);
    Random random = {choose_below(choices, 256)};
    for (size_t at = 0; share && at < size; at += member_size) {
        if (random_below(&random, 7) >= share) continue;
        uint32_t value = member_size == sizeof(bool) ? 0 : edge_number(random_below(&random, 256));
        memcpy((char *)members + at, &value, member_size);
    }
}

static void choose_configurations(Arena *arena, Choices *choices, Device *device) {
    uint32_t size = choose_number(choices, 16);
    VkComponentTypeKHR type = choose_number(choices, VK_COMPONENT_TYPE_FLOAT16_KHR);
    VkCooperativeMatrixPropertiesKHR matrix = {
        0, NULL, size, size, size, type, type, type, type, false, VK_SCOPE_SUBGROUP_KHR};
    VkCooperativeMatrixPropertiesNV old_matrix = {0,    NULL, size, size, size,
                                                  type, type, type, type, VK_SCOPE_SUBGROUP_KHR};
    VkCooperativeMatrixFlexibleDimensionsPropertiesNV flexible = {
        0, NULL, size, size, size, type, type, type, type, false, VK_SCOPE_WORKGROUP_KHR, size};
    VkCooperativeVectorPropertiesNV vector = {0, NULL, type, type, type, type, type, false};
    device->cooperative_matrices.items = ARENA_COPY(arena, &matrix, 1);
    device->cooperative_matrices_nv.items = ARENA_COPY(arena, &old_matrix, 1);
    device->flexible_matrices.items = ARENA_COPY(arena, &flexible, 1);
    device->cooperative_vectors.items = ARENA_COPY(arena, &vector, 1);
    device->cooperative_matrices.count = device->cooperative_matrices_nv.count =
        device->flexible_matrices.count = device->cooperative_vectors.count = !choose_flag(choices);
}

const Device *choose_device(Arena *arena, Choices *choices) {
    Device *device = ARENA_RAW(arena, Device, 1);
    *device = device_unlimited();
    device->api_version -= VK_MAKE_API_VERSION(0, 0, choose_below(choices, 5), 0);
    scatter(choices, &device->features, sizeof device->features, sizeof(bool));
    scatter(choices, &device->extensions, sizeof device->extensions, sizeof(bool));
    device->requested_extensions = device->extensions;
    scatter(choices, &device->limits, sizeof device->limits, sizeof(uint32_t));
    scatter(choices, &device->properties, sizeof device->properties, sizeof(uint32_t));
    scatter(choices, device->format_features, sizeof device->format_features, sizeof(uint32_t));
    if (choose_flag(choices)) choose_configurations(arena, choices, device);
    return device;
}
