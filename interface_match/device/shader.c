#include "interface_match/device/shader.h"

#include "interface_match/device/needs.h"
#include "shader_val/specialize/spelling.h"

#include <inttypes.h>

static bool read_amount(const DeviceShader *shader, Amount amount, uint32_t *value) {
    if (amount.constant && !(shader->stage && amount_is_known(shader->specialization, amount))) return false;
    *value = amount_of(shader->specialization, amount);
    return true;
}

bool read_argument(const DeviceShader *shader, const Operation *operation, uint32_t index, uint32_t *value) {
    return index < operation->argument_count && operation->constant_arguments >> index & 1 &&
           read_amount(shader, operation->arguments[index], value);
}

bool read_float_argument(const DeviceShader *shader, const Operation *operation, uint32_t index,
                         float *value) {
    uint32_t bits;
    if (!read_argument(shader, operation, index, &bits)) return false;
    memcpy(value, &bits, sizeof bits);
    return true;
}

bool read_mode(const DeviceShader *shader, SpvExecutionMode mode, uint32_t *first_operand) {
    const ExecutionMode *found = find_execution_mode(shader->entry, mode);
    return found && read_amount(shader, found->operands[0], first_operand);
}

uint32_t workgroup_invocations(const DeviceShader *shader) {
    uint32_t product = 1, size;
    EACH (const Amount, amount, shader->entry->workgroup_size, 3)
        product = read_amount(shader, *amount, &size) ? saturate((uint64_t)product * size) : 0;
    return product;
}

bool require_feature(const DeviceShader *shader, const Fault *fault, const char *what, Trait feature) {
    if (feature.value) return true;
    if (shader->match->needs) {
        note_needed_feature(shader->match->needs, what, feature.name);
        return true;
    }
    return report_fault(shader->match, fault, "%s needs the feature `%s`, which is not %s", what,
                        feature.name, shader->match->device->profile_name ? "guaranteed" : "enabled");
}

bool require_property(const DeviceShader *shader, const Fault *fault, const char *what, Trait property) {
    if (property.value) return true;
    return report_fault(shader->match, fault, "%s needs `%s`, which this device reports as false", what,
                        property.name);
}

bool require_stage(const DeviceShader *shader, const Fault *fault, const char *what, Trait stages) {
    if (stages.value & shader->stage->kind) return true;
    return report_fault(shader->match, fault, "the %s shader uses %s, but `%s` has only: %s",
                        stage_name(shader->stage->kind), what, stages.name,
                        stage_names(shader->match->arena, stages.value));
}

bool require_at_most(const DeviceShader *shader, const Fault *fault, const char *what, uint64_t value,
                     Trait limit) {
    // Sizes saturate, and so does the limit of a device that has none.
    if (saturate(value) <= limit.value) return true;
    return report_fault(shader->match, fault, "%s is %" PRIu64 ", but `%s` is %" PRIu64, what, value,
                        limit.name, limit.value);
}

// A whole module is described with its default values.
static const Specialization *shader_specialization(DeviceShader *shader) {
    if (!shader->specialization) {
        Specialization defaults = specialize(shader->match->arena, shader->reflection, NULL, 0);
        shader->specialization = ARENA_COPY(shader->match->arena, &defaults, 1);
    }
    return shader->specialization;
}

const char *subject_variable(DeviceShader *shader, const ShaderVariable *variable) {
    return describe_variable(shader->match->arena, shader_specialization(shader), variable);
}

const char *subject_type(DeviceShader *shader, const ShaderType *type) {
    return spell_type(shader->match->arena, shader_specialization(shader), type);
}

const char *on_variable(DeviceShader *shader, const Operation *operation) {
    if (!operation->variable) return "";
    return arena_printf(shader->match->arena, " on %s", subject_variable(shader, operation->variable));
}
