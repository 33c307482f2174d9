// Tensors in a shader stage against the device.
#include "interface_match/device/shader.h"

#include "tensors_rules.h"

static void check_access(DeviceShader *shader, const Operation *access) {
    uint32_t count;
    if (read_argument(shader, access, 0, &count) &&
        require_at_most(
            shader, DEVICE_FAULT(shader, &rule_tensor_access_limit, .vuid = 9903, .origin = access->origin),
            "the number of elements in one tensor access", count,
            PROPERTY(shader, maxTensorShaderAccessArrayLength)))
        require_at_most(
            shader, DEVICE_FAULT(shader, &rule_tensor_access_limit, .vuid = 9904, .origin = access->origin),
            "the size of one tensor access in bytes", (uint64_t)count * fixed_argument(access, 1),
            PROPERTY(shader, maxTensorShaderAccessSize));
}

void check_tensor_support(DeviceShader *shader) {
    const char *stage = stage_name(shader->stage->kind);
    if (declares_capability(shader->reflection, SpvCapabilityGraphARM)) {
        report_fault(
            shader->match, DEVICE_FAULT(shader, &rule_graph_in_shader_stage),
            "the %s shader's module declares the capability GraphARM, which is only for data graph pipelines",
            stage);
        return;
    }
    EACH_OPERATION(type, shader, OPERATION_TENSOR_TYPE) {
        if (!require_stage(shader,
                           DEVICE_FAULT(shader, &rule_tensor_stage_not_supported, .origin = type->origin),
                           "tensors", PROPERTY(shader, shaderTensorSupportedStages)))
            return;
        if (!fixed_argument(type, 0))
            report_fault(
                shader->match,
                DEVICE_FAULT(shader, &rule_tensor_type_not_for_shaders, .vuid = 9907, .origin = type->origin),
                "the %s shader has a tensor without a rank", stage);
        else if (fixed_argument(type, 1))
            report_fault(
                shader->match,
                DEVICE_FAULT(shader, &rule_tensor_type_not_for_shaders, .vuid = 9902, .origin = type->origin),
                "the %s shader has a tensor with a shape, which is only for data graphs", stage);
    }
    EACH_OPERATION(access, shader, OPERATION_TENSOR_ACCESS) check_access(shader, access);
}
