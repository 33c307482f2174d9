// The environment that a module is judged for.
#pragma once

#include "base/common.h"
#include "shader_val/grammar/version.h"

// Larger modules are refused unread.
#define MODULE_SIZE_LIMIT ((size_t)64 << 20)

typedef enum VulkanVersion {
    NOT_VULKAN,
    VULKAN_1_0,
    VULKAN_1_1,
    VULKAN_1_2,
    VULKAN_1_3,
    VULKAN_1_4
} VulkanVersion;

typedef struct ValidatorLimits {
    uint32_t struct_members, struct_depth, local_variables, global_variables, switch_branches,
        function_arguments, control_flow_depth, access_chain_indexes, id_bound;
} ValidatorLimits;

// What depends on specialization, a device or a layout waits for the pipelines if there are to be some.
// Otherwise it is judged with the defaults.
typedef enum ModulePurpose { MODULE_ALONE, MODULE_FOR_PIPELINES } ModulePurpose;

// An acceleration structure counts as a buffer.
typedef enum DescriptorKind {
    DESCRIPTOR_BUFFER,
    DESCRIPTOR_IMAGE,
    DESCRIPTOR_SAMPLER,
    DESCRIPTOR_TENSOR,
    DESCRIPTOR_KIND_COUNT
} DescriptorKind;

// In bytes, in a descriptor heap; both 0 if they are not known.
typedef struct DescriptorLayout {
    uint32_t size, alignment;
} DescriptorLayout;

// Has no padding, so it can be hashed and compared as bytes.
typedef struct ValidatorOptions {
    VulkanVersion vulkan;
    uint32_t spirv_version; // the highest that is accepted
    ModulePurpose purpose;
    ValidatorLimits limits;
    DescriptorLayout descriptor_layouts[DESCRIPTOR_KIND_COUNT];
    bool relax_block_layout, uniform_buffer_standard_layout, scalar_block_layout,
        workgroup_scalar_block_layout;
    bool skip_block_layout, relax_struct_store, relax_logical_pointer, before_hlsl_legalization;
    bool allow_local_size_id, allow_offset_texture_operand, allow_any_bitwise_width;
    bool reflect_resource_accesses; // which only the checks of draws need
    bool webgpu_portability;
} ValidatorOptions;

// What that version allows with no feature enabled; NOT_VULKAN is the universal SPIR-V 1.6 environment.
ValidatorOptions validator_options(VulkanVersion vulkan);
// The newest Vulkan with every feature on, which refuses nothing that some device accepts.
ValidatorOptions most_capable_validator_options(void);
// For a name such as vulkan1.3 or spv1.5. False if it names no environment that Tenon supports.
bool validator_options_named(const char *environment, ValidatorOptions *options);
// The id of an error that has no VUID of its own: NULL unless the environment is Vulkan's.
const char *module_general_vuid(const ValidatorOptions *options);
