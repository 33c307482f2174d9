#include "interface_match/device/needs.h"

#include "interface_match/device/checks.h"

static void add_need(DeviceNeeds *needs, const char *reason, const Enabler *choices, uint32_t count) {
    ARRAY_EACH (const DeviceNeed, need, needs->list)
        if (strcmp(need->reason, reason) == 0 && strcmp(need->choices->name, choices->name) == 0) return;
    DeviceNeed need = {
        .reason = arena_string(needs->arena, reason), .choice_count = count, .choices = choices};
    ARRAY_PUSH(needs->arena, needs->list, need);
}

void note_needed_feature(DeviceNeeds *needs, const char *reason, const char *feature) {
    ARRAY_EACH (const DeviceNeed, need, needs->list)
        if (need->choice_count == 1 && strcmp(need->choices->name, feature) == 0) return;
    Enabler choice = {.kind = ENABLER_FEATURE, .name = feature};
    // Some reasons are the start of a message, and end in ", and that".
    const char *comma = strstr(reason, ", and that");
    add_need(needs, comma ? arena_printf(needs->arena, "%.*s", (int)(comma - reason), reason) : reason,
             ARENA_COPY(needs->arena, &choice, 1), 1);
}

static void add_version_need(DeviceNeeds *needs, uint32_t spirv_version) {
    static const Enabler choices[] = {
        {.kind = ENABLER_VERSION, .name = "Vulkan 1.1"},
        {.kind = ENABLER_VERSION, .name = "Vulkan 1.2"},
        {.kind = ENABLER_EXTENSION, .name = VK_KHR_SPIRV_1_4_EXTENSION_NAME},
        {.kind = ENABLER_VERSION, .name = "Vulkan 1.3"},
    };
    uint32_t minor = spirv_version >> 8 & 0xff;
    if (minor)
        add_need(needs, arena_printf(needs->arena, "SPIR-V 1.%u", minor),
                 &choices[minor <= 3   ? 0
                          : minor <= 5 ? 1
                                       : 3],
                 minor == 4 ? 2 : 1);
}

// Also gives the device the first feature that meets it, since some rules apply only then.
static void add_requirement(DeviceNeeds *needs, Device *device, const char *kind,
                            const SpirvRequirement *requirement) {
    if (!requirement || !requirement->enabler_count) return;
    const Enabler *choices = enablers + requirement->first_enabler;
    EACH (const Enabler, choice, choices, requirement->enabler_count)
        if (choice->kind == ENABLER_VERSION && choice->value == VK_API_VERSION_1_0) return;
    if (choices->kind == ENABLER_FEATURE) ((bool *)&device->features)[choices->offset] = true;
    Enabler *distinct = ARENA_RAW(needs->arena, Enabler, requirement->enabler_count), *next = distinct;
    EACH (const Enabler, choice, choices, requirement->enabler_count)
        if (choice == choices || strcmp(choice->name, choice[-1].name) != 0) *next++ = *choice;
    add_need(needs, arena_printf(needs->arena, "the %s %s", kind, requirement->name), distinct,
             (uint32_t)(next - distinct));
}

static uint32_t count_errors(Arena *scratch, const void *code, size_t size, const ValidatorOptions *options) {
    Findings findings = {.arena = scratch};
    validate_module(code, size, options, &findings, NULL);
    return findings.error_count;
}

// These features change what the validator accepts, so it is asked without each.
static void add_validator_needs(DeviceNeeds *needs, Arena *scratch, const void *code, size_t size,
                                uint32_t spirv_version) {
    static const Enabler relaxed[] = {
        {.kind = ENABLER_VERSION, .name = "Vulkan 1.1"},
        {.kind = ENABLER_EXTENSION, .name = VK_KHR_RELAXED_BLOCK_LAYOUT_EXTENSION_NAME}};
    ValidatorOptions options = most_capable_validator_options();
    // Later versions, which any later SPIR-V needs, always relax the layouts.
    if (spirv_version == SPIRV_VERSION(1, 0)) options.vulkan = VULKAN_1_0;
    ValidatorOptions none = options;
    // The stronger layouts come first, since they include the weaker.
    const struct Switch {
        size_t offset;
        const char *reason, *feature;
    } switches[] = {
        {offsetof(ValidatorOptions, scalar_block_layout), "a block with scalar layout", "scalarBlockLayout"},
        {offsetof(ValidatorOptions, workgroup_scalar_block_layout), "a shared block with scalar layout",
         "workgroupMemoryExplicitLayoutScalarBlockLayout"},
        {offsetof(ValidatorOptions, uniform_buffer_standard_layout),
         "a uniform block with the layout of a storage block", "uniformBufferStandardLayout"},
        {offsetof(ValidatorOptions, relax_block_layout), "a block with relaxed layout", NULL},
        {offsetof(ValidatorOptions, allow_offset_texture_operand), "a texel offset that is not constant",
         "maintenance8"},
        {offsetof(ValidatorOptions, allow_any_bitwise_width), "a bit instruction on another width than 32",
         "maintenance9"},
    };
    EACH (const struct Switch, row, switches, COUNT_OF(switches)) ((bool *)&none)[row->offset] = false;
    uint32_t most_errors = count_errors(scratch, code, size, &none);
    uint32_t fewest_errors = most_errors ? count_errors(scratch, code, size, &options) : 0;
    EACH (const struct Switch, row, switches, most_errors > fewest_errors ? COUNT_OF(switches) : 0) {
        bool *is_on = &((bool *)&options)[row->offset];
        *is_on = false;
        *is_on = count_errors(scratch, code, size, &options) > fewest_errors;
        if (*is_on && row->feature) note_needed_feature(needs, row->reason, row->feature);
        if (*is_on && !row->feature) add_need(needs, row->reason, relaxed, COUNT_OF(relaxed));
    }
}

DeviceNeeds gather_device_needs(Arena *scratch, Arena *keep, const void *code, size_t size,
                                const Reflection *reflection) {
    DeviceNeeds needs = {.arena = keep};
    Device device = device_unlimited();
    device.features = (DeviceFeatures){0};
    device.extensions.KHR_portability_subset = false;
    device.has_wide_format_features = reflection->spirv_version >= SPIRV_VERSION(1, 6);
    add_version_need(&needs, reflection->spirv_version);
    EACH (const uint32_t, capability, reflection->capabilities, reflection->capability_count)
        add_requirement(&needs, &device, "capability", find_capability_requirement(*capability));
    EACH (const char *const, name, reflection->extensions, reflection->extension_count)
        add_requirement(&needs, &device, "extension", find_extension_requirement(*name));
    add_validator_needs(&needs, scratch, code, size, reflection->spirv_version);

    Findings unwanted = {.arena = scratch};
    Match match = {.arena = scratch, .findings = &unwanted, .device = &device, .needs = &needs};
    check_module_against_device(&match, reflection);
    Stage stage = {.reflection = reflection, .specialization = specialize(scratch, reflection, NULL, 0)};
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count) {
        stage.entry = entry;
        stage.entry_name = entry->name;
        stage.kind = stage_of_model(entry->model);
        match.kind = program_kind_of_stage(stage.kind);
        if (stage.kind == VK_SHADER_STAGE_MESH_BIT_EXT)
            note_needed_feature(&needs, "a mesh shader", "meshShader");
        if (stage.kind == VK_SHADER_STAGE_TASK_BIT_EXT)
            note_needed_feature(&needs, "a task shader", "taskShader");
        if (stage.kind) check_stage_against_device(&match, &stage);
    }
    return needs;
}
