// Tensors in a shader stage against the device.
#include "interface_match/device/subject.h"

#include "tensors_rules.h"

static void check_access(Subject *subject, const Operation *access) {
    uint32_t count;
    if (read_argument(subject, access, 0, &count) &&
        !require_at_most(subject, FAULT(tensor_access_limit, 9903, access->origin),
                         "the number of elements in one tensor access", count,
                         PROPERTY(subject, maxTensorShaderAccessArrayLength)))
        require_at_most(subject, FAULT(tensor_access_limit, 9904, access->origin),
                        "the size of one tensor access in bytes", (uint64_t)count * fixed_argument(access, 1),
                        PROPERTY(subject, maxTensorShaderAccessSize));
}

void check_tensor_support(Subject *subject) {
    const char *stage = stage_name(subject->stage->kind);
    if (declares_capability(subject->reflection, SpvCapabilityGraphARM)) {
        report_fault(
            subject, FAULT(graph_in_shader_stage, 0, subject->entry->origin),
            "the %s shader's module declares the capability GraphARM, which is only for data graph pipelines",
            stage);
        return;
    }
    EACH_OPERATION(type, subject, OPERATION_TENSOR_TYPE) {
        if (require_stage(subject, FAULT(tensor_stage_not_supported, 0, type->origin), "tensors",
                          PROPERTY(subject, shaderTensorSupportedStages)))
            return;
        if (!fixed_argument(type, 0))
            report_fault(subject, FAULT(tensor_type_not_for_shaders, 9907, type->origin),
                         "the %s shader has a tensor without a rank", stage);
        else if (fixed_argument(type, 1))
            report_fault(subject, FAULT(tensor_type_not_for_shaders, 9902, type->origin),
                         "the %s shader has a tensor with a shape, which is only for data graphs", stage);
    }
    EACH_OPERATION(access, subject, OPERATION_TENSOR_ACCESS) check_access(subject, access);
}
