#include "base/os.h"
#include "library/objects.h"

#include <errno.h>
#include <stdlib.h>

const char *tenon_version(void) {
    return TENON_VERSION;
}

TenonOptions *tenon_options_create(const char *environment) {
    ValidatorOptions validator = most_capable_validator_options();
    if (environment && !validator_options_named(environment, &validator)) {
        errno = EINVAL;
        return NULL;
    }
    TenonOptions *options = os_allocate(sizeof *options);
    if (options) *options = (TenonOptions){.validator = validator};
    return options;
}

void tenon_options_destroy(TenonOptions *options) {
    if (!options) return;
    free(options->enabled_rules);
    free(options->ignored_rules);
    free(options);
}

bool tenon_options_set_flag(TenonOptions *options, TenonFlag flag, bool value) {
    ValidatorOptions *validator = &options->validator;
    bool *const flags[] = {
        [TENON_FLAG_STRICT] = &options->strict,
        [TENON_FLAG_RELAX_BLOCK_LAYOUT] = &validator->relax_block_layout,
        [TENON_FLAG_UNIFORM_BUFFER_STANDARD_LAYOUT] = &validator->uniform_buffer_standard_layout,
        [TENON_FLAG_SCALAR_BLOCK_LAYOUT] = &validator->scalar_block_layout,
        [TENON_FLAG_WORKGROUP_SCALAR_BLOCK_LAYOUT] = &validator->workgroup_scalar_block_layout,
        [TENON_FLAG_SKIP_BLOCK_LAYOUT] = &validator->skip_block_layout,
        [TENON_FLAG_RELAX_STRUCT_STORE] = &validator->relax_struct_store,
        [TENON_FLAG_RELAX_LOGICAL_POINTER] = &validator->relax_logical_pointer,
        [TENON_FLAG_BEFORE_HLSL_LEGALIZATION] = &validator->before_hlsl_legalization,
        [TENON_FLAG_ALLOW_LOCALSIZEID] = &validator->allow_local_size_id,
        [TENON_FLAG_ALLOW_OFFSET_TEXTURE_OPERAND] = &validator->allow_offset_texture_operand,
        [TENON_FLAG_ALLOW_VULKAN_32_BIT_BITWISE] = &validator->allow_any_bitwise_width,
        [TENON_FLAG_PORTABILITY_WEBGPU] = &validator->webgpu_portability,
    };
    if ((size_t)flag >= COUNT_OF(flags)) return false;
    *flags[flag] = value;
    return true;
}

bool tenon_options_set_limit(TenonOptions *options, TenonLimit limit, uint32_t value) {
    ValidatorLimits *all = &options->validator.limits;
    uint32_t *const limits[] = {
        [TENON_MAX_STRUCT_MEMBERS] = &all->struct_members,
        [TENON_MAX_STRUCT_DEPTH] = &all->struct_depth,
        [TENON_MAX_LOCAL_VARIABLES] = &all->local_variables,
        [TENON_MAX_GLOBAL_VARIABLES] = &all->global_variables,
        [TENON_MAX_SWITCH_BRANCHES] = &all->switch_branches,
        [TENON_MAX_FUNCTION_ARGS] = &all->function_arguments,
        [TENON_MAX_CONTROL_FLOW_NESTING_DEPTH] = &all->control_flow_depth,
        [TENON_MAX_ACCESS_CHAIN_INDEXES] = &all->access_chain_indexes,
        [TENON_MAX_ID_BOUND] = &all->id_bound,
    };
    if ((size_t)limit >= COUNT_OF(limits)) return false;
    *limits[limit] = value;
    return true;
}

static bool replace_list(char **list, const char *rules) {
    char *copy = rules ? os_allocate(strlen(rules) + 1) : NULL;
    if (rules && !copy) return false;
    if (rules) memcpy(copy, rules, strlen(rules) + 1);
    free(*list);
    *list = copy;
    return true;
}

bool tenon_options_enable_rules(TenonOptions *options, const char *rules) {
    return replace_list(&options->enabled_rules, rules);
}

bool tenon_options_ignore_rules(TenonOptions *options, const char *rules) {
    return replace_list(&options->ignored_rules, rules);
}
