#include "base/render.h"
#include "library/objects.h"
#include "library/spare_scratch.h"

_Static_assert((int)TENON_SEVERITY_ERROR == SEVERITY_ERROR &&
                   (int)TENON_SEVERITY_WARNING == SEVERITY_WARNING &&
                   (int)TENON_SEVERITY_PERFORMANCE == SEVERITY_PERFORMANCE && TENON_ABSENT == ABSENT,
               "public values are passed through");

struct TenonFinding {
    Finding finding;
    const char *rendered;
};

typedef struct Validation {
    const void *code;
    size_t size;
    TenonOptions options;
    bool wants_reflection;
    Arena scratch, keep;
    TenonResult *result;
} Validation;

static void keep_findings(Validation *validation, const Findings *findings) {
    Arena *keep = &validation->keep;
    TenonFinding *kept = ARENA_NEW(keep, TenonFinding, findings->list.count);
    for (uint32_t i = 0; i < findings->list.count; i++) {
        const Finding *finding = findings->list.items[i];
        Text rendered = {.arena = &validation->scratch};
        render_finding(&rendered, finding, &(RenderContext){0});
        kept[i] = (TenonFinding){.finding = finding_copy(keep, finding),
                                 .rendered = arena_string(keep, text_string(&rendered))};
    }
    validation->result->is_checked = !findings_unchecked(findings);
    validation->result->is_valid = validation->result->is_checked && !findings->error_count;
    validation->result->finding_count = findings->list.count;
    validation->result->findings = kept;
}

static void validate(void *context) {
    Validation *validation = context;
    TenonOptions *options = &validation->options;
    options->validator.relax_logical_pointer |= options->validator.before_hlsl_legalization;
    Findings findings = {.arena = &validation->scratch,
                         .policy = {.strict = options->strict,
                                    .enabled = options->enabled_rules,
                                    .ignores = list_names_finding,
                                    .filter = options->ignored_rules},
                         .general_vuid = module_general_vuid(&options->validator)};
    validation->result = ARENA_NEW(&validation->keep, TenonResult, 1);
    const Reflection *reflection =
        validate_module(validation->code, validation->size, &options->validator, &findings,
                        validation->wants_reflection ? &validation->keep : NULL);
    keep_findings(validation, &findings);
    if (!reflection) return;
    describe_module(validation->result, &validation->keep, &validation->scratch, reflection);
    describe_needs(validation->result, &validation->keep, &validation->scratch, validation->code,
                   validation->size, reflection);
}

static TenonResult *run(const void *code, size_t size, const TenonOptions *options, bool wants_reflection) {
    Validation validation = {
        .code = code,
        .size = size,
        .options = options ? *options : (TenonOptions){.validator = most_capable_validator_options()},
        .wants_reflection = wants_reflection,
        .keep.parent = &validation.scratch,
    };
    take_spare_scratch(&validation.scratch);
    bool is_complete = arena_try(&validation.scratch, validate, &validation);
    leave_spare_scratch(&validation.scratch);
    if (!is_complete) {
        arena_free(&validation.keep);
        return NULL;
    }
    validation.keep.parent = NULL;
    validation.result->arena = validation.keep;
    return validation.result;
}

TenonResult *tenon_validate(const void *code, size_t size, const TenonOptions *options) {
    return run(code, size, options, false);
}

TenonResult *tenon_reflect(const void *code, size_t size, const TenonOptions *options) {
    return run(code, size, options, true);
}

void tenon_result_destroy(TenonResult *result) {
    if (result) arena_free(&result->arena);
}

bool tenon_result_is_valid(const TenonResult *result) {
    return result->is_valid;
}

bool tenon_result_is_checked(const TenonResult *result) {
    return result->is_checked;
}

size_t tenon_result_finding_count(const TenonResult *result) {
    return result->finding_count;
}

const TenonFinding *tenon_result_finding(const TenonResult *result, size_t index) {
    return index < result->finding_count ? &result->findings[index] : NULL;
}

TenonSeverity tenon_finding_severity(const TenonFinding *finding) {
    return (TenonSeverity)finding->finding.severity;
}

const char *tenon_finding_text(const TenonFinding *finding, TenonFindingText part) {
    switch (part) {
    case TENON_FINDING_ID: return finding->finding.id;
    case TENON_FINDING_RULE: return finding->finding.rule->name;
    case TENON_FINDING_MESSAGE: return finding->finding.message;
    case TENON_FINDING_RENDERED: return finding->rendered;
    case TENON_FINDING_INSTRUCTION: return finding->finding.instruction;
    case TENON_FINDING_SOURCE_FILE: return finding->finding.source.file;
    case TENON_FINDING_SOURCE_TEXT: return finding->finding.source.text;
    case TENON_FINDING_DETAIL: return finding->finding.detail;
    case TENON_FINDING_SUBJECT: return finding->finding.subject;
    case TENON_FINDING_HELP: return finding->finding.help;
    }
    return NULL;
}

uint32_t tenon_finding_word_offset(const TenonFinding *finding) {
    return finding->finding.word_offset;
}

uint32_t tenon_finding_source_line(const TenonFinding *finding) {
    return finding->finding.source.file ? finding->finding.source.line : TENON_ABSENT;
}
