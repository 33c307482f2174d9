#include "interface_match/device/subject.h"

#include "shader_val/specialize/spelling.h"

#include <inttypes.h>

static bool read_amount(const Subject *subject, Amount amount, uint32_t *value) {
    if (amount.constant && !(subject->stage && amount_is_known(subject->specialization, amount)))
        return false;
    *value = amount_of(subject->specialization, amount);
    return true;
}

bool read_argument(const Subject *subject, const Operation *operation, uint32_t index, uint32_t *value) {
    return index < operation->argument_count && operation->constant_arguments >> index & 1 &&
           read_amount(subject, operation->arguments[index], value);
}

bool read_float_argument(const Subject *subject, const Operation *operation, uint32_t index, float *value) {
    uint32_t bits;
    if (!read_argument(subject, operation, index, &bits)) return false;
    memcpy(value, &bits, sizeof bits);
    return true;
}

bool read_mode(const Subject *subject, SpvExecutionMode mode, uint32_t *first_operand) {
    const ExecutionMode *found = find_execution_mode(subject->entry, mode);
    return found && read_amount(subject, found->operands[0], first_operand);
}

uint32_t workgroup_invocations(const Subject *subject) {
    uint32_t product = 1, size;
    EACH (const Amount, amount, subject->entry->workgroup_size, 3)
        product = read_amount(subject, *amount, &size) ? saturate((uint64_t)product * size) : 0;
    return product;
}

bool require_feature(const Subject *subject, const Fault *fault, const char *what, Trait feature) {
    if (feature.value) return true;
    return report_fault(subject->match, fault, "%s needs the feature `%s`, which is not enabled", what,
                        feature.name);
}

bool require_property(const Subject *subject, const Fault *fault, const char *what, Trait property) {
    if (property.value) return true;
    return report_fault(subject->match, fault, "%s needs `%s`, which this device reports as false", what,
                        property.name);
}

bool require_stage(const Subject *subject, const Fault *fault, const char *what, Trait stages) {
    if (stages.value & subject->stage->kind) return true;
    return report_fault(subject->match, fault, "the %s shader uses %s, but `%s` has only: %s",
                        stage_name(subject->stage->kind), what, stages.name,
                        stage_names(subject->match->arena, stages.value));
}

bool require_at_most(const Subject *subject, const Fault *fault, const char *what, uint64_t value,
                     Trait limit) {
    // Sizes saturate, and so does the limit of a device that has none.
    if (saturate(value) <= limit.value) return true;
    return report_fault(subject->match, fault, "%s is %" PRIu64 ", but `%s` is %" PRIu64, what, value,
                        limit.name, limit.value);
}

// A whole module is described with its default values.
static const Specialization *subject_specialization(Subject *subject) {
    if (!subject->specialization) {
        Specialization defaults = specialize(subject->match->arena, subject->reflection, NULL, 0);
        subject->specialization = ARENA_COPY(subject->match->arena, &defaults, 1);
    }
    return subject->specialization;
}

const char *subject_variable(Subject *subject, const ShaderVariable *variable) {
    return describe_variable(subject->match->arena, subject_specialization(subject), variable);
}

const char *subject_type(Subject *subject, const ShaderType *type) {
    return spell_type(subject->match->arena, subject_specialization(subject), type);
}

const char *on_variable(Subject *subject, const Operation *operation) {
    if (!operation->variable) return "";
    return arena_printf(subject->match->arena, " on %s", subject_variable(subject, operation->variable));
}
