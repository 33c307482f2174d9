#include "layer/modules.h"
#include "shader_val/validate.h"

#include "interface_match/device/checks.h"
#include "interface_match/device/sole_entry_point.h"
#include "interface_match/profile/checks.h"
#include "interface_match/stages/code.h"
#include "layer/cross_check.h"
#include "layer/hooks.h"
#include "notices_rules.h"

#include <inttypes.h>
#include <xxhash.h>

// A file that is there already has the same content, whichever process wrote it.
static void dump(Check *check, XXH128_hash_t hash, const void *code, size_t size) {
    LayerInstance *instance = check->device->instance;
    const char *folder = instance->settings.dump_dir;
    if (!folder || atomic_load(&instance->has_dump_failed)) return;
    const char *path =
        arena_printf(check->arena, "%s/%016" PRIx64 "%016" PRIx64 ".spv", folder, hash.high64, hash.low64);
    if (os_exists(path) || (os_make_directory(folder) && os_write_file(path, code, size))) return;
    if (!atomic_exchange(&instance->has_dump_failed, true))
        report_unwritable(&instance->messenger, "modules to", folder);
}

// Up to this size, what is kept of a module is about as large as its code.
enum { SMALL_MODULE_SIZE = 3072 };

typedef struct Validation {
    LayerDevice *device;
    Arena scratch;
    const void *code;
    size_t size;
    XXH128_hash_t hash;
    Record **record;
    const char *general_vuid;
    ProgramKind kind;
} Validation;

static void validate(void *context) {
    Validation *validation = context;
    const LayerInstance *instance = validation->device->instance;
    const ValidatorOptions *options = &validation->device->validator_options;
    Record *record = *validation->record =
        record_create_for(&validation->scratch, MIN(validation->size, SMALL_MODULE_SIZE));
    Findings findings = {.arena = &validation->scratch,
                         .policy = instance->settings.policy,
                         .general_vuid = validation->general_vuid};
    KnownCode *known = ARENA_NEW(&record->arena, KnownCode, 1);
    known->hash[0] = validation->hash.low64;
    known->hash[1] = validation->hash.high64;
    known->reflection =
        validate_module(validation->code, validation->size, options, &findings, &record->arena);
    if (known->reflection)
        known->prepared = prepare_module(&record->arena, known->reflection, known->hash[0]);
    if (instance->spirv_tools)
        cross_check(instance->spirv_tools, validation->code, validation->size, options, &findings);
    known->findings = findings_copy(&record->arena, &findings);
    if (known->reflection && validation->kind != PROGRAM_SHADER_OBJECT) {
        findings = (Findings){.arena = &validation->scratch, .policy = instance->settings.policy};
        Match match = {
            .arena = &validation->scratch, .findings = &findings, .device = validation->device->description};
        check_sole_entry_point(&match, known->reflection, &known->prepared);
        Findings kept = findings_copy(&record->arena, &findings);
        if (kept.list.count) known->entry_point_findings = ARENA_COPY(&record->arena, &kept, 1);
    }
    record->value = known;
}

// The options are the device's, and so is the tracker, so the code and the command make the key.
static Record *find_or_validate(Check *check, XXH128_hash_t hash, const void *code, size_t size) {
    LayerDevice *device = check->device;
    const char *general_vuid = code_general_vuid(check->match.kind);
    uint64_t key = MAX(hash.low64 ^ (uintptr_t)general_vuid, 1);
    Record **slot = borrow_slot(check);
    *slot = tracker_find_shared(&device->tracker, key);
    const KnownCode *known = *slot ? (*slot)->value : NULL;
    if (known && known->hash[0] == hash.low64 && known->hash[1] == hash.high64) return *slot;
    record_release(&device->tracker, *slot);
    *slot = NULL;

    // Scratch of its own, so that a pipeline with many inline modules needs no more than its largest.
    Validation validation = {.device = device,
                             .scratch = take_scratch(device),
                             .code = code,
                             .size = size,
                             .hash = hash,
                             .record = slot,
                             .general_vuid = general_vuid,
                             .kind = check->match.kind};
    bool is_complete = arena_try(&validation.scratch, validate, &validation);
    return_scratch(device, &validation.scratch);
    if (!is_complete) arena_fail(check->arena);
    tracker_share(&device->tracker, key, *slot);
    return *slot;
}

void note_missing_code(Check *check, const char *form) {
    findings_add(check->match.findings, &(Finding){.rule = &rule_code_not_available},
                 "shaders that are given as %s are not checked", form);
}

const KnownCode *read_code(Check *check, const void *code, size_t size, VkShaderStageFlagBits stage) {
    Report *report = add_report(check);
    Match match = check->match;
    match.findings = &report->findings;
    report->stages = stage;
    XXH128_hash_t hash = {0};
    if (code && size) {
        hash = XXH3_128bits(code, size);
        report->code_hash = hash.low64;
        dump(check, hash, code, size);
    }
    CodeKind kind = check_code_container(&match, code, size);
    if (kind == CODE_GLSL) note_missing_code(check, "GLSL");
    if (kind != CODE_SPIRV) return NULL;

    Record *record = find_or_validate(check, hash, code, size);
    const KnownCode *known = record->value;
    report->findings.general_vuid = code_general_vuid(match.kind);
    findings_append_all(&report->findings, &known->findings);
    if (known->reflection) check_module_against_device(&match, known->reflection);
    check_module_on_profiles(&match, &(ValidatedModule){.code = code,
                                                        .size = size,
                                                        .options = &check->device->validator_options,
                                                        .reflection = known->reflection});
    return known;
}

static void check_shader_module(Check *check, const void *create_info) {
    const VkShaderModuleCreateInfo *info = create_info;
    const KnownCode *code = check->kept = read_code(check, info->pCode, info->codeSize, 0);
    if (code && code->entry_point_findings)
        findings_append_all(&add_report(check)->findings, code->entry_point_findings);
}

CREATE_HOOK(CreateShaderModule, VkShaderModuleCreateInfo, VkShaderModule, VK_OBJECT_TYPE_SHADER_MODULE,
            check_shader_module)
DESTROY_HOOK(DestroyShaderModule, VkShaderModule, VK_OBJECT_TYPE_SHADER_MODULE)

const Hook module_hooks[] = {HOOK(CreateShaderModule), HOOK(DestroyShaderModule), {0}};
