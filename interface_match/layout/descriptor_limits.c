// How many descriptors of each kind a pipeline layout holds, against the device's limits.
#include "interface_match/device/device.h"
#include "interface_match/fault.h"
#include "interface_match/layout/checks.h"
#include "interface_match/passed_checks.h"
#include "interface_match/stage.h"
#include "pipeline_layout_rules.h"

#include <inttypes.h>

// What a limit counts. The core descriptor types have the bits of their values.
enum {
    SAMPLER = 1 << VK_DESCRIPTOR_TYPE_SAMPLER,
    COMBINED = 1 << VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
    SAMPLED_IMAGE = 1 << VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
    STORAGE_IMAGE = 1 << VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
    UNIFORM_TEXELS = 1 << VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    STORAGE_TEXELS = 1 << VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
    UNIFORM = 1 << VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    STORAGE = 1 << VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    UNIFORM_DYNAMIC = 1 << VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
    STORAGE_DYNAMIC = 1 << VK_DESCRIPTOR_TYPE_STORAGE_BUFFER_DYNAMIC,
    INPUT = 1 << VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT,
    QCOM_IMAGE = INPUT << 1,
    ACCELERATION = INPUT << 2,
    ACCELERATION_NV = INPUT << 3,
    TENSOR = INPUT << 4,
    INLINE_BLOCKS = INPUT << 5,
    INLINE_BYTES = INPUT << 6,
    SUBSAMPLED = INPUT << 7,

    SAMPLERS = SAMPLER | COMBINED,
    SAMPLED_IMAGES = COMBINED | SAMPLED_IMAGE | UNIFORM_TEXELS,
    STORAGE_IMAGES = STORAGE_IMAGE | STORAGE_TEXELS,
    RESOURCES = (2 * INPUT - 1) & ~SAMPLER,
};

typedef enum Scope { EACH_STAGE, WHOLE, WHOLE_WITH_MAINTENANCE7, WHOLE_WITHOUT_MAINTENANCE7 } Scope;

typedef struct Limit {
    const char *name;
    uint32_t offset; // in Device
    uint32_t vuid;   // 0 if there is no such limit
} Limit;

typedef struct LimitRow {
    Scope scope;
    uint32_t kinds;
    const char *things;
    Limit ordinary; // leaves out the sets that are updated after binding
    Limit overall;
} LimitRow;

#define CORE(name, vuid)                                                                                     \
    { #name, offsetof(Device, limits.name), vuid }
#define MORE(name, vuid)                                                                                     \
    { #name, offsetof(Device, properties.name), vuid }
#define PER_STAGE(LIMIT, Name, vuid, overall_vuid)                                                           \
    LIMIT(maxPerStageDescriptor##Name, vuid), MORE(maxPerStageDescriptorUpdateAfterBind##Name, overall_vuid)
#define PER_LAYOUT(LIMIT, Name, vuid, overall_vuid)                                                          \
    LIMIT(maxDescriptorSet##Name, vuid), MORE(maxDescriptorSetUpdateAfterBind##Name, overall_vuid)

static const LimitRow limit_rows[] = {
    {EACH_STAGE, SAMPLERS, "samplers", PER_STAGE(CORE, Samplers, 3016, 3022)},
    {EACH_STAGE, UNIFORM | UNIFORM_DYNAMIC, "uniform buffers", PER_STAGE(CORE, UniformBuffers, 3017, 3023)},
    {EACH_STAGE, STORAGE | STORAGE_DYNAMIC, "storage buffers", PER_STAGE(CORE, StorageBuffers, 3018, 3024)},
    {EACH_STAGE, SAMPLED_IMAGES | QCOM_IMAGE, "sampled images",
     CORE(maxPerStageDescriptorSampledImages, 6939)},
    {EACH_STAGE, SAMPLED_IMAGES, "sampled images", PER_STAGE(CORE, SampledImages, 0, 3025)},
    {EACH_STAGE, STORAGE_IMAGES, "storage images", PER_STAGE(CORE, StorageImages, 3020, 3026)},
    {EACH_STAGE, INPUT, "input attachments", PER_STAGE(CORE, InputAttachments, 3021, 3027)},
    {EACH_STAGE, INLINE_BLOCKS, "inline uniform blocks", PER_STAGE(MORE, InlineUniformBlocks, 2214, 2215)},
    {EACH_STAGE, ACCELERATION, "acceleration structures",
     PER_STAGE(MORE, AccelerationStructures, 3571, 3572)},
    {EACH_STAGE, TENSOR, "tensors", MORE(maxPerStageDescriptorSetStorageTensors, 9698),
     MORE(maxPerStageDescriptorUpdateAfterBindStorageTensors, 9879)},
    {WHOLE, SAMPLERS, "samplers", PER_LAYOUT(CORE, Samplers, 3028, 3036)},
    {WHOLE, UNIFORM, "uniform buffers", PER_LAYOUT(CORE, UniformBuffers, 3029, 3037)},
    {WHOLE, STORAGE, "storage buffers", PER_LAYOUT(CORE, StorageBuffers, 3031, 3039)},
    {WHOLE, SAMPLED_IMAGES, "sampled images", PER_LAYOUT(CORE, SampledImages, 3033, 3041)},
    {WHOLE, STORAGE_IMAGES, "storage images", PER_LAYOUT(CORE, StorageImages, 3034, 3042)},
    {WHOLE, INPUT, "input attachments", PER_LAYOUT(CORE, InputAttachments, 3035, 3043)},
    {WHOLE, INLINE_BLOCKS, "inline uniform blocks", PER_LAYOUT(MORE, InlineUniformBlocks, 2216, 2217)},
    {WHOLE, ACCELERATION, "acceleration structures", PER_LAYOUT(MORE, AccelerationStructures, 3573, 3574)},
    {WHOLE, TENSOR, "tensors", PER_LAYOUT(MORE, StorageTensors, 9699, 9878)},
    {WHOLE_WITHOUT_MAINTENANCE7, UNIFORM_DYNAMIC, "dynamic uniform buffers",
     PER_LAYOUT(CORE, UniformBuffersDynamic, 3030, 3038)},
    {WHOLE_WITHOUT_MAINTENANCE7, STORAGE_DYNAMIC, "dynamic storage buffers",
     PER_LAYOUT(CORE, StorageBuffersDynamic, 3032, 3040)},
    {WHOLE_WITH_MAINTENANCE7, UNIFORM_DYNAMIC, "dynamic uniform buffers",
     PER_LAYOUT(MORE, TotalUniformBuffersDynamic, 10003, 10007)},
    {WHOLE_WITH_MAINTENANCE7, STORAGE_DYNAMIC, "dynamic storage buffers",
     PER_LAYOUT(MORE, TotalStorageBuffersDynamic, 10004, 10008)},
    {WHOLE, UNIFORM_DYNAMIC | STORAGE_DYNAMIC, "dynamic buffers",
     PER_LAYOUT(MORE, TotalBuffersDynamic, 10005, 10006)},
    {WHOLE, INLINE_BYTES, "bytes of inline uniform blocks", .overall = MORE(maxInlineUniformTotalSize, 6531)},
    {WHOLE, SUBSAMPLED, "subsampled samplers", .overall = MORE(maxDescriptorSetSubsampledSamplers, 3566)},
    {WHOLE, ACCELERATION_NV, "acceleration structures",
     .overall = {"maxDescriptorSetAccelerationStructures",
                 offsetof(Device, properties.maxDescriptorSetAccelerationStructuresNV), 2381}},
};

static uint32_t kinds_of(const LayoutBinding *binding) {
    switch (binding->type) {
    case VK_DESCRIPTOR_TYPE_SAMPLE_WEIGHT_IMAGE_QCOM:
    case VK_DESCRIPTOR_TYPE_BLOCK_MATCH_IMAGE_QCOM: return QCOM_IMAGE;
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR: return ACCELERATION;
    case VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_NV: return ACCELERATION_NV;
    case VK_DESCRIPTOR_TYPE_TENSOR_ARM: return TENSOR;
    case VK_DESCRIPTOR_TYPE_INLINE_UNIFORM_BLOCK: return INLINE_BLOCKS | INLINE_BYTES;
    default:
        if ((uint32_t)binding->type > VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT) return 0;
        return 1U << binding->type | (binding->subsampled_sampler_count ? SUBSAMPLED : 0);
    }
}

static uint32_t amount_in(const LayoutBinding *binding, uint32_t kinds, VkShaderStageFlags stages) {
    if (!(binding->stages & stages) || !(kinds_of(binding) & kinds)) return 0;
    return kinds == INLINE_BLOCKS ? binding->count != 0
           : kinds == SUBSAMPLED  ? binding->subsampled_sampler_count
                                  : binding->count;
}

// Descriptors of some kinds that some stages can see.
typedef struct DescriptorCount {
    const PipelineLayout *layout;
    uint32_t kinds;
    bool counts_every_set;
    VkShaderStageFlags stages;
    uint64_t total;
    uint32_t largest, largest_set, largest_binding;
} DescriptorCount;

static DescriptorCount count_descriptors(DescriptorCount count, VkShaderStageFlags stages) {
    count = (DescriptorCount){count.layout, count.kinds, count.counts_every_set, stages};
    for (uint32_t number = 0; number < count.layout->set_count; number++) {
        const SetLayout *set = count.layout->sets[number];
        if (!set || (!count.counts_every_set &&
                     set->flags & VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT))
            continue;
        EACH (const LayoutBinding, binding, set->bindings, set->binding_count) {
            uint32_t amount = amount_in(binding, count.kinds, stages);
            count.total += amount;
            if (amount <= count.largest) continue;
            count.largest = amount;
            count.largest_set = number;
            count.largest_binding = binding->binding;
        }
    }
    return count;
}

static DescriptorCount fullest_stage(DescriptorCount all) {
    DescriptorCount fullest = {0};
    for (VkShaderStageFlags rest = all.stages & KNOWN_STAGES; rest; rest &= rest - 1) {
        DescriptorCount stage = count_descriptors(all, rest & -rest);
        if (stage.total > fullest.total) fullest = stage;
    }
    return fullest;
}

// Stages are counted one by one only if together they pass the limit.
static void check_limit(const Match *match, Fault fault, DescriptorCount count, bool is_for_each_stage,
                        const char *things, const char *name, uint32_t limit) {
    if (is_for_each_stage && count.total > limit) count = fullest_stage(count);
    if (count.total <= limit) return;
    if (count.largest > 1)
        fault.help = arena_printf(match->arena, "set %u, binding %u has %u of them", count.largest_set,
                                  count.largest_binding, count.largest);
    report_fault(match, &fault, "the layout has %" PRIu64 " %s%s, but %s is %u", count.total, things,
                 is_for_each_stage ? arena_printf(match->arena, " for the %s stage", stage_name(count.stages))
                                   : "",
                 name, limit);
}

static uint32_t limit_value(const Device *device, Limit limit) {
    return limit.name ? *(const uint32_t *)((const char *)device + limit.offset) : 0;
}

static void check_against(const Match *match, const LimitRow *row, DescriptorCount count, Limit limit,
                          uint32_t vuid) {
    if (!vuid) return;
    bool is_for_each_stage = row->scope == EACH_STAGE;
    const Rule *rule = is_for_each_stage ? &rule_stage_descriptor_limit : &rule_layout_descriptor_limit;
    check_limit(match, *FAULT(rule, .vuid = vuid), count, is_for_each_stage, row->things, limit.name,
                limit_value(match->device, limit));
}

static void check_row(const Match *match, const PipelineLayout *layout, const LimitRow *row) {
    DescriptorCount ordinary = count_descriptors((DescriptorCount){layout, row->kinds}, VK_SHADER_STAGE_ALL);
    DescriptorCount overall =
        count_descriptors((DescriptorCount){layout, row->kinds, true}, VK_SHADER_STAGE_ALL);
    check_against(match, row, ordinary, row->ordinary, row->ordinary.vuid);
    if (row->ordinary.name && overall.total == ordinary.total) return;
    // A device that cannot update a type after binding may give 0 for its overall limit.
    bool is_lower = limit_value(match->device, row->overall) < limit_value(match->device, row->ordinary);
    check_against(match, row, overall, is_lower ? row->ordinary : row->overall, row->overall.vuid);
}

void check_descriptor_limits(const Match *match, const PipelineLayout *layout) {
    uint32_t present = 0;
    EACH (const SetLayout *const, set, layout->sets, layout->set_count)
        if (*set)
            EACH (const LayoutBinding, binding, (*set)->bindings, (*set)->binding_count)
                present |= kinds_of(binding);
    Scope excluded =
        match->device->features.maintenance7 ? WHOLE_WITHOUT_MAINTENANCE7 : WHOLE_WITH_MAINTENANCE7;
    EACH (const LimitRow, row, limit_rows, COUNT_OF(limit_rows))
        if (row->kinds & present && row->scope != excluded) check_row(match, layout, row);
}

void check_stage_resource_count(const Match *match, const PipelineLayout *layout, VkShaderStageFlags stages) {
    if (!layout) return;
    uint64_t key = key_with_value(joined_keys(PASS_OF_RESOURCE_COUNT, layout->key), stages);
    if (has_passed(match, key)) return;
    check_limit(match, *FAULT(&rule_stage_resource_limit, .vuid_of = create_info_name(match->kind)),
                count_descriptors((DescriptorCount){layout, RESOURCES}, stages), true, "resources",
                "maxPerStageResources", match->device->limits.maxPerStageResources);

    note_pass(match, key);
}

void check_fragment_resource_count(const Match *match, const PipelineLayout *layout, uint32_t color_count) {
    uint64_t key = key_with_value(joined_keys(PASS_OF_FRAGMENT_RESOURCE_COUNT, layout->key), color_count);
    if (has_passed(match, key)) return;
    uint64_t total = count_descriptors((DescriptorCount){.layout = layout, .kinds = RESOURCES},
                                       VK_SHADER_STAGE_FRAGMENT_BIT)
                         .total;
    uint32_t limit = match->device->limits.maxPerStageResources;
    // check_stage_resource_count reports a layout that is past the limit by itself.
    if (total <= limit && total + color_count > limit)
        report_fault(match, FAULT(&rule_stage_resource_limit, .vuid_of = create_info_name(match->kind)),
                     "the fragment stage has %" PRIu64 " resources in the layout and %u colour attachment%s, "
                     "but maxPerStageResources is %u",
                     total, color_count, plural(color_count), limit);
    note_pass(match, key);
}
