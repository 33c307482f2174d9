// Float controls and fused multiply-add against what the device supports at each width.
#include "interface_match/device/shader.h"

#include "floats_rules.h"

enum { WIDTH_COUNT = 3 };

#define BY_WIDTH(KIND, shader, stem)                                                                         \
    { KIND(shader, stem##16), KIND(shader, stem##32), KIND(shader, stem##64) }

// WIDTH_COUNT for a width that has no controls.
static uint32_t width_index(uint32_t width) {
    return width == 16 || width == 32 || width == 64 ? width / 32 : WIDTH_COUNT;
}

void check_fma_support(DeviceShader *shader, const Operation *fma) {
    const Trait features[] = BY_WIDTH(FEATURE, shader, shaderFmaFloat);
    uint32_t index = width_index(scalar_of(fma->type)->width);
    if (index < WIDTH_COUNT)
        require_feature(
            shader, DEVICE_FAULT(shader, &rule_fma_not_enabled, .vuid = 10977 + index, .origin = fma->origin),
            "OpFmaKHR", features[index]);
}

void check_fast_math_support(DeviceShader *shader, const Operation *operation) {
    const uint32_t relaxed =
        SpvFPFastMathModeNSZMask | SpvFPFastMathModeNotInfMask | SpvFPFastMathModeNotNaNMask;
    const Trait properties[] = BY_WIDTH(PROPERTY, shader, shaderSignedZeroInfNanPreserveFloat);
    uint32_t index = width_index(fixed_argument(operation, 0)), flags;
    if (index == WIDTH_COUNT || !read_argument(shader, operation, 1, &flags)) return;
    if ((flags & relaxed) == relaxed || flags & SpvFPFastMathModeFastMask) return;
    bool is_default = operation->opcode == SpvOpExecutionModeId;
    require_property(shader,
                     DEVICE_FAULT(shader, &rule_fast_math_too_strict, .vuid = 9559 + 2 * index + !is_default,
                                  .origin = operation->origin),
                     is_default ? "FPFastMathDefault without all of NSZ, NotInf and NotNaN"
                                : "FPFastMathMode without all of NSZ, NotInf and NotNaN",
                     properties[index]);
}

// `chosen` has the name of each width's mode, or NULL where the entry point leaves it open.
static void check_independence(DeviceShader *shader, const char *const *chosen, Trait independence,
                               uint32_t first_vuid) {
    if (independence.value == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL) return;
    bool is_none = independence.value == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE;
    static const uint8_t pairs[][2] = {{0, 2}, {0, 1}, {1, 2}};
    for (size_t i = 0; i < (is_none ? COUNT_OF(pairs) : 1); i++) {
        uint32_t narrow = pairs[i][0], wide = pairs[i][1];
        if (!chosen[narrow] || !chosen[wide] || chosen[narrow] == chosen[wide]) continue;
        report_fault(shader->match,
                     DEVICE_FAULT(shader, &rule_float_controls_not_independent, .vuid = first_vuid + is_none),
                     "%u-bit floats have %s and %u-bit floats have %s, but `%s` is %s", 16U << narrow,
                     chosen[narrow], 16U << wide, chosen[wide], independence.name,
                     is_none ? "NONE" : "32_BIT_ONLY");
        return;
    }
}

static bool is_float_control(const ExecutionMode *mode) {
    return mode->mode >= SpvExecutionModeDenormPreserve && mode->mode <= SpvExecutionModeRoundingModeRTZ;
}

static void check_chosen_controls(DeviceShader *shader) {
    const char *denormals[WIDTH_COUNT] = {0}, *rounding[WIDTH_COUNT] = {0}, *zeros[WIDTH_COUNT] = {0};
#define CONTROL(name, first_vuid, chosen)                                                                    \
    { SpvExecutionMode##name, first_vuid, #name, chosen, BY_WIDTH(PROPERTY, shader, shader##name##Float) }
    const struct Control {
        SpvExecutionMode mode;
        uint32_t first_vuid;
        const char *name;
        const char **chosen;
        Trait properties[WIDTH_COUNT];
    } controls[] = {
        CONTROL(SignedZeroInfNanPreserve, 6293, zeros), CONTROL(DenormPreserve, 6296, denormals),
        CONTROL(DenormFlushToZero, 6299, denormals),    CONTROL(RoundingModeRTE, 6302, rounding),
        CONTROL(RoundingModeRTZ, 6305, rounding),
    };
#undef CONTROL
    EACH (const ExecutionMode, mode, shader->entry->modes, shader->entry->mode_count) {
        uint32_t index = width_index(mode->operands[0].fixed);
        EACH (const struct Control, control, controls, COUNT_OF(controls)) {
            if (control->mode != mode->mode || index == WIDTH_COUNT) continue;
            const Fault *fault =
                DEVICE_FAULT(shader, &rule_float_control_not_supported, .vuid = control->first_vuid + index);
            if (require_property(shader, fault, control->name, control->properties[index]))
                control->chosen[index] = control->name;
        }
    }
    check_independence(shader, denormals, PROPERTY(shader, denormBehaviorIndependence), 6289);
    check_independence(shader, rounding, PROPERTY(shader, roundingModeIndependence), 6291);
}

void check_float_controls(DeviceShader *shader) {
    EACH (const ExecutionMode, mode, shader->entry->modes, shader->entry->mode_count) {
        if (!is_float_control(mode)) continue;
        check_chosen_controls(shader);
        return;
    }
}
