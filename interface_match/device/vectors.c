// Long and cooperative vectors against the device.
#include "interface_match/device/shader.h"

#include "vectors_rules.h"

// The two extensions share an opcode, so a module with both is held only to the rules of long vectors.
static bool has_only_cooperative_vectors(const DeviceShader *shader) {
    return declares_capability(shader->reflection, SpvCapabilityCooperativeVectorNV) &&
           !declares_capability(shader->reflection, SpvCapabilityLongVectorEXT);
}

void check_vector_length(DeviceShader *shader, const Operation *type) {
    uint32_t count;
    if (!read_argument(shader, type, 1, &count)) return;
    if (has_only_cooperative_vectors(shader))
        require_at_most(
            shader, DEVICE_FAULT(shader, &rule_vector_length_limit, .vuid = 10094, .origin = type->origin),
            "the length of a cooperative vector", count, PROPERTY(shader, maxCooperativeVectorComponents));
    else if (shader->features->longVector)
        require_at_most(
            shader, DEVICE_FAULT(shader, &rule_vector_length_limit, .vuid = 12296, .origin = type->origin),
            "the length of a vector", count, PROPERTY(shader, maxVectorComponents));
}

static bool is_optimal_layout(uint32_t layout) {
    return layout == VK_COOPERATIVE_VECTOR_MATRIX_LAYOUT_INFERENCING_OPTIMAL_NV ||
           layout == VK_COOPERATIVE_VECTOR_MATRIX_LAYOUT_TRAINING_OPTIMAL_NV;
}

void check_vector_offset(DeviceShader *shader, const Operation *offset) {
    static const struct Role {
        const char *name;
        uint32_t alignment, vuid;
    } roles[] = {
        [ROLE_STRIDE] = {"stride of the matrix", 16, 10096},
        [ROLE_MATRIX] = {"offset of the matrix", 64, 10097},
        [ROLE_BIAS] = {"offset of the bias", 16, 10098},
        [ROLE_VECTOR] = {"offset of the cooperative vector", 16, 10099},
        [ROLE_SUM] = {"offset of the sum", 16, 10100},
        [ROLE_OUTER_PRODUCT] = {"offset of the outer product", 64, 10101},
    };
    const struct Role *role = &roles[fixed_argument(offset, OFFSET_ROLE)];
    uint32_t bytes, layout;
    // A 64-bit offset may have saturated.
    if (!read_argument(shader, offset, OFFSET_BYTES, &bytes) || bytes % role->alignment == 0 ||
        bytes == UINT32_MAX)
        return;
    if (role == &roles[ROLE_STRIDE] &&
        (!read_argument(shader, offset, OFFSET_LAYOUT, &layout) || is_optimal_layout(layout)))
        return;
    report_fault(
        shader->match,
        DEVICE_FAULT(shader, &rule_vector_offset_misaligned, .vuid = role->vuid, .origin = offset->origin),
        "the %s is %u, but must be a multiple of %u bytes", role->name, bytes, role->alignment);
}

// True if the device has it.
static bool check_component(DeviceShader *shader, const Operation *type) {
    const Device *device = shader->match->device;
    uint32_t component = fixed_argument(type, 0);
    if (!device->cooperative_vectors.items) return true;
    ARRAY_EACH (const VkCooperativeVectorPropertiesNV, row, device->cooperative_vectors) {
        const VkComponentTypeKHR listed[] = {row->inputType, row->inputInterpretation,
                                             row->matrixInterpretation, row->biasInterpretation,
                                             row->resultType};
        EACH (const VkComponentTypeKHR, candidate, listed, COUNT_OF(listed))
            if (same_component_bits(component, *candidate)) return true;
    }
    report_fault(
        shader->match,
        DEVICE_FAULT(shader, &rule_cooperative_vector_not_supported, .vuid = 10095, .origin = type->origin),
        "the device lists no cooperative vector of %s", component_name(shader->match->arena, component));
    return false;
}

static bool is_listed_product(const Device *device, const uint32_t *values, bool has_bias) {
    ARRAY_EACH (const VkCooperativeVectorPropertiesNV, row, device->cooperative_vectors)
        if (same_component_bits(values[PRODUCT_INPUT_TYPE], row->inputType) &&
            values[PRODUCT_INPUT] == row->inputInterpretation &&
            values[PRODUCT_MATRIX] == row->matrixInterpretation &&
            (!has_bias || values[PRODUCT_BIAS] == row->biasInterpretation) &&
            same_component_bits(values[PRODUCT_RESULT_TYPE], row->resultType) &&
            (!values[PRODUCT_TRANSPOSE] || row->transpose))
            return true;
    return !device->cooperative_vectors.items;
}

static void check_product(DeviceShader *shader, const Operation *product) {
    Arena *arena = shader->match->arena;
    uint32_t values[PRODUCT_BIAS + 1] = {0};
    for (uint32_t i = 0; i < product->argument_count; i++)
        if (!read_argument(shader, product, i, &values[i])) return;
    bool has_bias = product->argument_count > PRODUCT_BIAS;
    uint32_t matrix = values[PRODUCT_MATRIX], layout = values[PRODUCT_LAYOUT];
    if (!is_listed_product(shader->match->device, values, has_bias))
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_vector_product_not_supported, .vuid = 10089,
                                  .origin = product->origin),
                     "the device lists no product of a %s%s matrix and a %s vector read as %s, with %s bias "
                     "and a %s result",
                     values[PRODUCT_TRANSPOSE] ? "transposed " : "", component_name(arena, matrix),
                     component_name(arena, values[PRODUCT_INPUT_TYPE]),
                     component_name(arena, values[PRODUCT_INPUT]),
                     has_bias ? component_name(arena, values[PRODUCT_BIAS]) : "no",
                     component_name(arena, values[PRODUCT_RESULT_TYPE]));
    if ((matrix == VK_COMPONENT_TYPE_FLOAT8_E4M3_EXT || matrix == VK_COMPONENT_TYPE_FLOAT8_E5M2_EXT) &&
        !is_optimal_layout(layout))
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_vector_product_not_supported, .vuid = 10090,
                                  .origin = product->origin),
                     "a %s matrix needs an optimal layout, but has %s", component_name(arena, matrix),
                     name_of_VkCooperativeVectorMatrixLayoutNV(layout));
}

static void check_training(DeviceShader *shader, const Operation *training) {
    Arena *arena = shader->match->arena;
    bool is_outer = training->opcode == SpvOpCooperativeVectorOuterProductAccumulateNV;
    const Fault *fault = DEVICE_FAULT(shader, &rule_vector_training_not_supported, .vuid = 10092 + is_outer,
                                      .origin = training->origin);
    uint32_t storage_class = fixed_argument(training, TRAINING_STORAGE_CLASS);
    uint32_t component = fixed_argument(training, TRAINING_COMPONENT), sum = component, layout;
    if (storage_class != SpvStorageClassStorageBuffer &&
        storage_class != SpvStorageClassPhysicalStorageBuffer)
        report_fault(shader->match, fault,
                     "a cooperative vector is accumulated into memory that is no storage buffer");
    else if (is_outer && component != VK_COMPONENT_TYPE_FLOAT16_KHR)
        report_fault(shader->match, fault, "an outer product needs FLOAT16 vectors, but has %s",
                     component_name(arena, component));
    else if (read_argument(shader, training, TRAINING_LAYOUT, &layout) &&
             layout != VK_COOPERATIVE_VECTOR_MATRIX_LAYOUT_TRAINING_OPTIMAL_NV)
        report_fault(shader->match, fault, "an outer product needs the training layout, but has %s",
                     name_of_VkCooperativeVectorMatrixLayoutNV(layout));
    else if (is_outer && !read_argument(shader, training, TRAINING_MATRIX, &sum))
        return;
    else if (sum == VK_COMPONENT_TYPE_FLOAT16_KHR)
        require_property(shader, fault, "accumulating FLOAT16",
                         PROPERTY(shader, cooperativeVectorTrainingFloat16Accumulation));
    else if (sum == VK_COMPONENT_TYPE_FLOAT32_KHR)
        require_property(shader, fault, "accumulating FLOAT32",
                         PROPERTY(shader, cooperativeVectorTrainingFloat32Accumulation));
    else
        report_fault(shader->match, fault,
                     "a cooperative vector is accumulated as %s, but only FLOAT16 and FLOAT32 can be",
                     component_name(arena, sum));
}

void check_vector_configurations(DeviceShader *shader) {
    if (!declares_capability(shader->reflection, SpvCapabilityCooperativeVectorNV)) return;
    bool types_are_cooperative = has_only_cooperative_vectors(shader), has_all_types = true;
    ARRAY_EACH (const Operation *, item, shader->operations) {
        const Operation *operation = *item;
        bool is_type = operation->kind == OPERATION_VECTOR_TYPE && types_are_cooperative;
        if (!is_type && operation->kind != OPERATION_VECTOR_PRODUCT &&
            operation->kind != OPERATION_VECTOR_TRAINING)
            continue;
        if (!require_stage(shader,
                           DEVICE_FAULT(shader, &rule_cooperative_vector_not_supported, .vuid = 10091,
                                        .origin = operation->origin),
                           "cooperative vectors", PROPERTY(shader, cooperativeVectorSupportedStages)))
            return;
        if (is_type)
            has_all_types &= check_component(shader, operation);
        else if (operation->kind == OPERATION_VECTOR_TRAINING)
            check_training(shader, operation);
        else if (has_all_types)
            check_product(shader, operation);
    }
}
