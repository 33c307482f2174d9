#include "layer/cross_check.h"

#include "base/os.h"
#include "notices_rules.h"

#include <stdio.h>

#define USUAL_NAME OS_LIBRARY_FILE("SPIRV-Tools-shared")

// The part of the library's C interface that is used here, so that the layer builds without its headers.
typedef struct Binary {
    const void *words;
    size_t word_count;
} Binary;

typedef struct Diagnostic {
    size_t line, column, index;
    const char *text;
} Diagnostic;

#define FUNCTIONS(X)                                                                                         \
    X(bool, spvParseTargetEnv, const char *, int *)                                                          \
    X(void *, spvContextCreate, int)                                                                         \
    X(void, spvContextDestroy, void *)                                                                       \
    X(void *, spvValidatorOptionsCreate, void)                                                               \
    X(void, spvValidatorOptionsDestroy, void *)                                                              \
    X(int, spvValidateWithOptions, void *, void *, const Binary *, Diagnostic **)                            \
    X(void, spvDiagnosticDestroy, Diagnostic *)

typedef struct Tools {
#define DECLARE(Result, name, ...) Result (*name)(__VA_ARGS__);
    FUNCTIONS(DECLARE)
} Tools;

static bool find_functions(void *library, Tools *tools) {
    bool has_all = true;
#define FIND(Result, name, ...)                                                                              \
    tools->name = (Result(*)(__VA_ARGS__))os_library_function(library, #name);                               \
    has_all &= tools->name != NULL;
    FUNCTIONS(FIND)
    return has_all;
}

void *load_spirv_tools(const char *path, Findings *problems) {
    if (!path) path = USUAL_NAME;
    void *library = os_load_library(path);
    if (library && find_functions(library, &(Tools){0})) return library;
    if (library) os_unload_library(library);
    findings_add(
        problems,
        &(Finding){.rule = &rule_cross_check_unavailable,
                   .help = "give the path of the SPIRV-Tools shared library in `cross_check_library`"},
        "`cross_check` is off, because `%s` %s", printable(problems->arena, path),
        library ? "is not SPIRV-Tools" : "cannot be loaded");
    return NULL;
}

static void set_switches(void *library, void *theirs, const ValidatorOptions *ours) {
    const struct Switch {
        const char *setter;
        bool is_on;
    } switches[] = {
        {"spvValidatorOptionsSetRelaxBlockLayout", ours->relax_block_layout},
        {"spvValidatorOptionsSetUniformBufferStandardLayout", ours->uniform_buffer_standard_layout},
        {"spvValidatorOptionsSetScalarBlockLayout", ours->scalar_block_layout},
        {"spvValidatorOptionsSetWorkgroupScalarBlockLayout", ours->workgroup_scalar_block_layout},
        {"spvValidatorOptionsSetAllowLocalSizeId", ours->allow_local_size_id},
        {"spvValidatorOptionsSetAllowOffsetTextureOperand", ours->allow_offset_texture_operand},
        {"spvValidatorOptionsSetAllowVulkan32BitBitwise", ours->allow_any_bitwise_width},
    };
    EACH (const struct Switch, row, switches, COUNT_OF(switches)) {
        void (*set)(void *, bool) = (void (*)(void *, bool))os_library_function(library, row->setter);
        if (set) set(theirs, row->is_on);
    }
}

// A library that is too old for the version is asked about the newest one that it knows.
static int target_environment(const Tools *tools, const ValidatorOptions *options) {
    int environment = 0;
    if (options->vulkan == VULKAN_1_1 && options->spirv_version == SPIRV_VERSION(1, 4) &&
        tools->spvParseTargetEnv("vulkan1.1spv1.4", &environment))
        return environment;
    char name[] = "vulkan1.0";
    name[strlen(name) - 1] += options->vulkan - VULKAN_1_0;
    while (!tools->spvParseTargetEnv(name, &environment) && name[strlen(name) - 1] > '0')
        name[strlen(name) - 1]--;
    return environment;
}

// Touches no arena, because a failed allocation would leave the library's objects behind.
static bool is_accepted(void *library, const Binary *binary, const ValidatorOptions *options, char *reason,
                        size_t capacity) {
    Tools tools;
    find_functions(library, &tools);
    void *context = tools.spvContextCreate(target_environment(&tools, options));
    void *switches = tools.spvValidatorOptionsCreate();
    set_switches(library, switches, options);
    Diagnostic *diagnostic = NULL;
    int result = tools.spvValidateWithOptions(context, switches, binary, &diagnostic);
    snprintf(reason, capacity, "%s", diagnostic ? diagnostic->text : "");
    tools.spvDiagnosticDestroy(diagnostic);
    tools.spvValidatorOptionsDestroy(switches);
    tools.spvContextDestroy(context);
    return result == 0;
}

void cross_check(void *library, const void *code, size_t size, const ValidatorOptions *options,
                 Findings *findings) {
    // Strict rules are those that SPIRV-Tools is known not to enforce.
    const Rule *error = findings->rejected_by;
    char reason[1024];
    bool accepts =
        is_accepted(library, &(Binary){code, size / sizeof(uint32_t)}, options, reason, sizeof reason);
    reason[strcspn(reason, "\n")] = '\0';
    if (accepts && error)
        findings_add(findings, &(Finding){.rule = &rule_cross_check_disagrees},
                     "SPIRV-Tools accepts a module that Tenon rejects under the rule `%s`", error->name);
    else if (!accepts && !error)
        findings_add(findings, &(Finding){.rule = &rule_cross_check_disagrees},
                     "SPIRV-Tools rejects a module that Tenon accepts: %s",
                     printable(findings->arena, reason));
}
