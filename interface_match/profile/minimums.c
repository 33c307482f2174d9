// Vulkan, "Limit Requirements" and "Required Format Support". vk.xml has neither table.
#include "interface_match/profile/minimums.h"

#include "interface_match/profile/tables.h"

// A limit whose feature is missing keeps its supported value, since the feature is reported already.
static const VkPhysicalDeviceLimits core_limits = {
    .maxTexelBufferElements = 65536,
    .maxUniformBufferRange = 16384,
    .maxStorageBufferRange = 1 << 27,
    .maxPushConstantsSize = 128,
    .maxSamplerAllocationCount = 4000,
    .maxBoundDescriptorSets = 4,
    .maxPerStageDescriptorSamplers = 16,
    .maxPerStageDescriptorUniformBuffers = 12,
    .maxPerStageDescriptorStorageBuffers = 4,
    .maxPerStageDescriptorSampledImages = 16,
    .maxPerStageDescriptorStorageImages = 4,
    .maxPerStageDescriptorInputAttachments = 4,
    .maxDescriptorSetUniformBuffersDynamic = 8,
    .maxDescriptorSetStorageBuffersDynamic = 4,
    .maxDescriptorSetInputAttachments = 4,
    .maxVertexInputAttributes = 16,
    .maxVertexInputBindings = 16,
    .maxVertexInputAttributeOffset = 2047,
    .maxVertexInputBindingStride = 2048,
    .maxVertexOutputComponents = 64,
    .maxTessellationGenerationLevel = 64,
    .maxTessellationPatchSize = 32,
    .maxTessellationControlPerVertexInputComponents = 64,
    .maxTessellationControlPerVertexOutputComponents = 64,
    .maxTessellationControlPerPatchOutputComponents = 120,
    .maxTessellationControlTotalOutputComponents = 2048,
    .maxTessellationEvaluationInputComponents = 64,
    .maxTessellationEvaluationOutputComponents = 64,
    .maxGeometryShaderInvocations = 32,
    .maxGeometryInputComponents = 64,
    .maxGeometryOutputComponents = 64,
    .maxGeometryOutputVertices = 256,
    .maxGeometryTotalOutputComponents = 1024,
    .maxFragmentInputComponents = 64,
    .maxFragmentOutputAttachments = 4,
    .maxFragmentDualSrcAttachments = 1,
    .maxFragmentCombinedOutputResources = 4,
    .maxComputeSharedMemorySize = 16384,
    .maxComputeWorkGroupCount = {65535, 65535, 65535},
    .maxComputeWorkGroupInvocations = 128,
    .maxComputeWorkGroupSize = {128, 128, 64},
    .maxViewports = 16,
    .minTexelBufferOffsetAlignment = 256,
    .minUniformBufferOffsetAlignment = 256,
    .minStorageBufferOffsetAlignment = 256,
    .minTexelOffset = -8,
    .maxTexelOffset = 7,
    .minTexelGatherOffset = -8,
    .maxTexelGatherOffset = 7,
    .minInterpolationOffset = -0.5F,
    .maxInterpolationOffset = 0.4375F,
    .framebufferColorSampleCounts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT,
    .framebufferDepthSampleCounts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT,
    .framebufferStencilSampleCounts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT,
    .framebufferNoAttachmentsSampleCounts = VK_SAMPLE_COUNT_1_BIT | VK_SAMPLE_COUNT_4_BIT,
    .maxColorAttachments = 4,
    .maxSampleMaskWords = 1,
    .maxClipDistances = 8,
    .maxCullDistances = 8,
    .maxCombinedClipAndCullDistances = 8,
};

enum { BINDLESS = 500000 };

static const DeviceProperties core_properties = {
    .subgroupSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT,
    .subgroupSupportedOperations = VK_SUBGROUP_FEATURE_BASIC_BIT,
    .denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
    .roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE,
    .maxPushDescriptors = 32,
    .maxMultiviewViewCount = 6,
    .maxPerSetDescriptors = 1024,
    .maxVertexAttribDivisor = 65535,
    .minVertexInputBindingStrideAlignment = 4,

    .maxInlineUniformBlockSize = 256,
    .maxInlineUniformTotalSize = 256,
    .maxPerStageDescriptorInlineUniformBlocks = 4,
    .maxPerStageDescriptorUpdateAfterBindInlineUniformBlocks = 4,
    .maxDescriptorSetInlineUniformBlocks = 4,
    .maxDescriptorSetUpdateAfterBindInlineUniformBlocks = 4,
    .maxDescriptorSetSubsampledSamplers = 1,

    .maxMeshOutputVerticesNV = 256,
    .maxMeshOutputPrimitivesNV = 256,
    .maxMeshMultiviewViewCountNV = 1,
    .maxTaskWorkGroupTotalCount = 1 << 22,
    .maxTaskWorkGroupCount = {65535, 65535, 65535},
    .maxTaskWorkGroupInvocations = 128,
    .maxTaskWorkGroupSize = {128, 128, 128},
    .maxTaskPayloadSize = 16384,
    .maxTaskSharedMemorySize = 32768,
    .maxTaskPayloadAndSharedMemorySize = 32768,
    .maxMeshWorkGroupTotalCount = 1 << 22,
    .maxMeshWorkGroupCount = {65535, 65535, 65535},
    .maxMeshWorkGroupInvocations = 128,
    .maxMeshWorkGroupSize = {128, 128, 128},
    .maxMeshSharedMemorySize = 28672,
    .maxMeshPayloadAndSharedMemorySize = 28672,
    .maxMeshOutputMemorySize = 32768,
    .maxMeshPayloadAndOutputMemorySize = 48128,
    .maxMeshOutputComponents = 128,
    .maxMeshOutputVertices = 256,
    .maxMeshOutputPrimitives = 256,
    .maxMeshOutputLayers = 8,
    .maxMeshMultiviewViewCount = 1,
    .meshOutputPerVertexGranularity = 32,
    .meshOutputPerPrimitiveGranularity = 32,

    .maxTransformFeedbackStreams = 1,
    .maxTransformFeedbackBuffers = 1,
    .maxTransformFeedbackStreamDataSize = 512,
    .maxTransformFeedbackBufferDataSize = 512,
    .maxTransformFeedbackBufferDataStride = 512,

    .maxRecursionDepth = 31,
    .maxRayRecursionDepth = 1,
    .maxShaderGroupStride = 4096,
    .maxRayHitAttributeSize = 32,
    .maxShaderBindingTableRecordIndex = (1 << 28) - 1,
    .maxPerStageDescriptorAccelerationStructures = 16,
    .maxPerStageDescriptorUpdateAfterBindAccelerationStructures = BINDLESS,
    .maxDescriptorSetAccelerationStructures = 16,
    .maxDescriptorSetAccelerationStructuresNV = 16,
    .maxDescriptorSetUpdateAfterBindAccelerationStructures = BINDLESS,

    .maxBoxFilterBlockSize = {64, 64},
    .cooperativeMatrixSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT,
    .cooperativeMatrixSupportedStagesNV = VK_SHADER_STAGE_COMPUTE_BIT,
    .cooperativeVectorSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT,
    .cooperativeMatrixFlexibleDimensionsMaxDimension = 256,
    .maxCooperativeVectorComponents = 128,
    .maxVectorComponents = 1024,

    .maxTensorShaderAccessArrayLength = 4,
    .maxTensorShaderAccessSize = 4,
    .maxDescriptorSetStorageTensors = 16,
    .maxPerStageDescriptorSetStorageTensors = 16,
    .maxDescriptorSetUpdateAfterBindStorageTensors = BINDLESS,
    .maxPerStageDescriptorUpdateAfterBindStorageTensors = BINDLESS,
    .shaderTensorSupportedStages = VK_SHADER_STAGE_COMPUTE_BIT,

    .samplerDescriptorAlignment = 32,
    .imageDescriptorAlignment = 64,
    .bufferDescriptorAlignment = 128,
    .maxPushDataSize = 256,
    .maxDescriptorHeapEmbeddedSamplers = 2032,
};

// The table's footnote 8.
static void add_descriptor_totals(VkPhysicalDeviceLimits *limits, const DeviceFeatures *features) {
    uint32_t stage_count = 3 + 2 * features->tessellationShader + features->geometryShader;
    limits->maxDescriptorSetSamplers = stage_count * limits->maxPerStageDescriptorSamplers;
    limits->maxDescriptorSetUniformBuffers = stage_count * limits->maxPerStageDescriptorUniformBuffers;
    limits->maxDescriptorSetStorageBuffers = stage_count * limits->maxPerStageDescriptorStorageBuffers;
    limits->maxDescriptorSetSampledImages = stage_count * limits->maxPerStageDescriptorSampledImages;
    limits->maxDescriptorSetStorageImages = stage_count * limits->maxPerStageDescriptorStorageImages;
}

// Footnote 2. It follows the device's own limits, where a profile gives higher ones.
static uint32_t required_stage_resources(const Device *device) {
    const VkPhysicalDeviceLimits *limits = &device->limits;
    uint64_t sum = (uint64_t)limits->maxPerStageDescriptorUniformBuffers +
                   limits->maxPerStageDescriptorStorageBuffers + limits->maxPerStageDescriptorSampledImages +
                   limits->maxPerStageDescriptorStorageImages +
                   limits->maxPerStageDescriptorInputAttachments + limits->maxColorAttachments;
    return device->api_version >= VK_API_VERSION_1_4 ? 200 : (uint32_t)MIN(sum, 128);
}

static void raise_to_vulkan_1_4(VkPhysicalDeviceLimits *limits, DeviceProperties *properties) {
    limits->maxUniformBufferRange = 65536;
    limits->maxPushConstantsSize = 256;
    limits->maxBoundDescriptorSets = 7;
    limits->maxPerStageDescriptorUniformBuffers = 15;
    limits->maxDescriptorSetUniformBuffers = 90;
    limits->maxDescriptorSetStorageBuffers = 96;
    limits->maxDescriptorSetStorageImages = 144;
    limits->maxFragmentCombinedOutputResources = 16;
    limits->maxComputeWorkGroupInvocations = 256;
    limits->maxComputeWorkGroupSize[0] = limits->maxComputeWorkGroupSize[1] = 256;
    limits->maxColorAttachments = 8;
    properties->shaderSignedZeroInfNanPreserveFloat16 = properties->shaderSignedZeroInfNanPreserveFloat32 =
        VK_TRUE;
    properties->subgroupSupportedOperations |= VK_SUBGROUP_FEATURE_CLUSTERED_BIT |
                                               VK_SUBGROUP_FEATURE_ROTATE_BIT |
                                               VK_SUBGROUP_FEATURE_ROTATE_CLUSTERED_BIT;
}

// Without descriptor indexing, updating after binding allows no more than the ordinary limits.
static void add_update_after_bind_limits(DeviceProperties *properties, const VkPhysicalDeviceLimits *limits,
                                         bool has_indexing) {
#define ORDINARY(scope, kind) properties->max##scope##UpdateAfterBind##kind = limits->max##scope##kind
#define RAISED(scope, kind)                                                                                  \
    properties->max##scope##UpdateAfterBind##kind = has_indexing ? BINDLESS : limits->max##scope##kind
    RAISED(PerStageDescriptor, Samplers);
    RAISED(PerStageDescriptor, StorageBuffers);
    RAISED(PerStageDescriptor, SampledImages);
    RAISED(PerStageDescriptor, StorageImages);
    RAISED(PerStage, Resources);
    RAISED(DescriptorSet, Samplers);
    RAISED(DescriptorSet, StorageBuffers);
    RAISED(DescriptorSet, SampledImages);
    RAISED(DescriptorSet, StorageImages);
    ORDINARY(PerStageDescriptor, UniformBuffers);
    ORDINARY(PerStageDescriptor, InputAttachments);
    ORDINARY(DescriptorSet, UniformBuffers);
    ORDINARY(DescriptorSet, UniformBuffersDynamic);
    ORDINARY(DescriptorSet, StorageBuffersDynamic);
    ORDINARY(DescriptorSet, InputAttachments);
#undef ORDINARY
#undef RAISED
}

// Those of maintenance7, which follow the device's own limits too.
static void add_dynamic_buffer_totals(DeviceProperties *properties, const VkPhysicalDeviceLimits *limits) {
    uint32_t uniform = limits->maxDescriptorSetUniformBuffersDynamic,
             storage = limits->maxDescriptorSetStorageBuffersDynamic;
    properties->maxDescriptorSetTotalUniformBuffersDynamic =
        properties->maxDescriptorSetUpdateAfterBindTotalUniformBuffersDynamic = uniform;
    properties->maxDescriptorSetTotalStorageBuffersDynamic =
        properties->maxDescriptorSetUpdateAfterBindTotalStorageBuffersDynamic = storage;
    properties->maxDescriptorSetTotalBuffersDynamic =
        properties->maxDescriptorSetUpdateAfterBindTotalBuffersDynamic =
            saturate((uint64_t)uniform + storage);
}

Device required_minimums(const Device *device) {
    Device least = {.limits = core_limits, .properties = core_properties};
    add_required_features(device, &least.features);
    add_extension_feature_aliases(&device->requested_extensions, &least.features);
    add_descriptor_totals(&least.limits, &device->features);
    least.limits.maxPerStageResources = required_stage_resources(device);
    if (device->api_version >= VK_API_VERSION_1_4) raise_to_vulkan_1_4(&least.limits, &least.properties);
    if (device->extensions.KHR_portability_subset) least.limits.maxVertexInputBindings = 8;
    add_update_after_bind_limits(&least.properties, &least.limits, device->features.descriptorIndexing);
    add_dynamic_buffer_totals(&least.properties, &device->limits);
    least.properties.cooperativeMatrixWorkgroupScopeReservedSharedMemory =
        device->limits.maxComputeSharedMemorySize / 2;
    return least;
}

bool is_required_vertex_format(const FormatFacts *format) {
    switch (format->format) {
    case VK_FORMAT_B8G8R8A8_UNORM:
    case VK_FORMAT_A8B8G8R8_UNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_SNORM_PACK32:
    case VK_FORMAT_A8B8G8R8_UINT_PACK32:
    case VK_FORMAT_A8B8G8R8_SINT_PACK32:
    case VK_FORMAT_A2B10G10R10_UNORM_PACK32:
    case VK_FORMAT_R32G32B32_UINT:
    case VK_FORMAT_R32G32B32_SINT:
    case VK_FORMAT_R32G32B32_SFLOAT: return true;
    default:
        // The rest are the plain formats of one, two and four components, which SPIR-V has names for too.
        return format->image_format && !format->packed_bits && format->widest_bits <= 32;
    }
}
