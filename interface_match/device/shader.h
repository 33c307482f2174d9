// What the checks against a device share: the module or stage under test, and the common messages.
#pragma once

#include "interface_match/device/checks.h"
#include "interface_match/fault.h"
#include "shader_val/reflect/operations.h"

typedef struct DeviceShader {
    const Match *match;
    const DeviceFeatures *features;
    const DeviceProperties *properties;
    const VkPhysicalDeviceLimits *limits;
    const Reflection *reflection;
    // The rest is zero while a whole module is checked, but for the defaults of shader_specialization.
    const Stage *stage;
    const EntryPoint *entry;
    const Specialization *specialization;
    OperationList operations;
} DeviceShader;

#define EACH_OPERATION(operation, shader, wanted_kind)                                                       \
    for (const Operation *const *next_ = (shader)->operations.items, *operation;                             \
         (operation = next_operation(shader, &next_, wanted_kind));)

static inline const Operation *next_operation(const DeviceShader *shader, const Operation *const **next,
                                              OperationKind kind) {
    while (*next && *next != shader->operations.items + shader->operations.count) {
        const Operation *operation = *(*next)++;
        if (operation->kind == kind) return operation;
    }
    return NULL;
}

// False if only execution decides it, or if the operation has no such argument.
bool read_argument(const DeviceShader *shader, const Operation *operation, uint32_t index, uint32_t *value);
bool read_float_argument(const DeviceShader *shader, const Operation *operation, uint32_t index,
                         float *value);
// False if the entry point lacks the mode.
bool read_mode(const DeviceShader *shader, SpvExecutionMode mode, uint32_t *first_operand);

// For the arguments that describe the instruction, which no constant decides.
static inline uint32_t fixed_argument(const Operation *operation, uint32_t index) {
    return operation->arguments[index].fixed;
}

#define DEVICE_FAULT(shader, ...) FAULT(__VA_ARGS__, .stage = (shader)->stage)

// A feature, property or limit, with the name that the specification gives it.
typedef struct Trait {
    const char *name;
    uint64_t value;
} Trait;

#define FEATURE(shader, member) ((Trait){#member, (shader)->features->member})
#define PROPERTY(shader, member) ((Trait){#member, (shader)->properties->member})
#define LIMIT(shader, member) ((Trait){#member, (shader)->limits->member})
#define AXES(KIND, shader, member)                                                                           \
    { KIND(shader, member[0]), KIND(shader, member[1]), KIND(shader, member[2]) }

// Each reports if need be, and then returns false. `what` starts the message.
bool require_feature(const DeviceShader *shader, const Fault *fault, const char *what, Trait feature);
bool require_property(const DeviceShader *shader, const Fault *fault, const char *what, Trait property);
bool require_stage(const DeviceShader *shader, const Fault *fault, const char *what, Trait stages);
bool require_at_most(const DeviceShader *shader, const Fault *fault, const char *what, uint64_t value,
                     Trait limit);

// These format text, so call them only to report.
const char *subject_variable(DeviceShader *shader, const ShaderVariable *variable);
const char *subject_type(DeviceShader *shader, const ShaderType *type);
// " on `name`", or nothing if the operation's variable is unknown.
const char *on_variable(DeviceShader *shader, const Operation *operation);

// Saturates; 0 if the size is unknown.
uint32_t workgroup_invocations(const DeviceShader *shader);

// Checks of a whole module.
void check_capabilities(const Match *match, const Reflection *reflection);
void check_variable_features(DeviceShader *shader, const ShaderVariable *variable);
void check_module_modes(DeviceShader *shader);

// Checks of one operation that is the same in any stage.
typedef void OperationCheck(DeviceShader *shader, const Operation *operation);
OperationCheck check_atomic_support, check_tile_atomic, check_memory_scope_support, check_clock_scope;
OperationCheck check_group_support, check_fma_support, check_fast_math_support;
OperationCheck check_narrow_storage, check_sized_copy, check_descriptor_member;
OperationCheck check_texel_offset, check_written_texel, check_image_filter, check_interpolation_offset;
OperationCheck check_output_capture, check_emitted_stream, check_forward_reference;
OperationCheck check_vector_length, check_vector_offset;

// Checks of one stage.
typedef void StageCheck(DeviceShader *shader);
StageCheck check_mode_support, check_float_controls, check_subgroup_stage;
StageCheck check_block_ranges, check_storage_writes, check_wide_indices, check_interface_limits,
    check_transform_feedback;
StageCheck check_workgroup_limits, check_mesh_limits, check_ray_operands, check_tile_shading;
StageCheck check_matrix_configurations, check_vector_configurations, check_tensor_support;

// In bytes, of the variables that the entry point uses, packed as tightly as any driver can.
uint64_t storage_size(const DeviceShader *shader, SpvStorageClass storage_class);
// 32-bit components of a built-in, or 0 if the interface lacks it.
uint32_t builtin_components(const DeviceShader *shader, BuiltinUse builtin);
bool has_workgroup_matrix(const DeviceShader *shader);
// Whether the two VkComponentTypeKHR differ at most in their sign.
bool same_component_bits(uint32_t first, uint32_t second);
// Such as "FLOAT16".
const char *component_name(Arena *arena, uint32_t type);
