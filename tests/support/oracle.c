#include "tests/support/oracle.h"

#include "tests/support/test.h"

static spv_target_env environment_of(const ValidatorOptions *options) {
    uint32_t minor = options->spirv_version >> 8 & 0xff;
    const char *name = options->vulkan == NOT_VULKAN ? arena_printf(test_arena(), "spv1.%u", minor)
                       : options->vulkan == VULKAN_1_1 && minor == 4
                           ? "vulkan1.1spv1.4"
                           : arena_printf(test_arena(), "vulkan1.%u", options->vulkan - VULKAN_1_0);
    spv_target_env environment = SPV_ENV_UNIVERSAL_1_6;
    CHECK(spvParseTargetEnv(name, &environment));
    return environment;
}

static void set_limits(spv_validator_options theirs, const ValidatorLimits *ours) {
    const uint32_t limits[] = {
        [spv_validator_limit_max_struct_members] = ours->struct_members,
        [spv_validator_limit_max_struct_depth] = ours->struct_depth,
        [spv_validator_limit_max_local_variables] = ours->local_variables,
        [spv_validator_limit_max_global_variables] = ours->global_variables,
        [spv_validator_limit_max_switch_branches] = ours->switch_branches,
        [spv_validator_limit_max_function_args] = ours->function_arguments,
        [spv_validator_limit_max_control_flow_nesting_depth] = ours->control_flow_depth,
        [spv_validator_limit_max_access_chain_indexes] = ours->access_chain_indexes,
        [spv_validator_limit_max_id_bound] = ours->id_bound,
    };
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        spvValidatorOptionsSetUniversalLimit(theirs, (spv_validator_limit)i, limits[i]);
}

Oracle oracle_open(const ValidatorOptions *options) {
    spv_validator_options theirs = spvValidatorOptionsCreate();
    set_limits(theirs, &options->limits);
    spvValidatorOptionsSetBeforeHlslLegalization(theirs, options->before_hlsl_legalization);
    spvValidatorOptionsSetRelaxLogicalPointer(theirs, options->relax_logical_pointer);
    spvValidatorOptionsSetRelaxStoreStruct(theirs, options->relax_struct_store);
    spvValidatorOptionsSetRelaxBlockLayout(theirs, options->relax_block_layout);
    spvValidatorOptionsSetUniformBufferStandardLayout(theirs, options->uniform_buffer_standard_layout);
    spvValidatorOptionsSetScalarBlockLayout(theirs, options->scalar_block_layout);
    spvValidatorOptionsSetWorkgroupScalarBlockLayout(theirs, options->workgroup_scalar_block_layout);
    spvValidatorOptionsSetSkipBlockLayout(theirs, options->skip_block_layout);
    spvValidatorOptionsSetAllowLocalSizeId(theirs, options->allow_local_size_id);
    spvValidatorOptionsSetAllowOffsetTextureOperand(theirs, options->allow_offset_texture_operand);
    spvValidatorOptionsSetAllowVulkan32BitBitwise(theirs, options->allow_any_bitwise_width);
    return (Oracle){spvContextCreate(environment_of(options)), theirs};
}

void oracle_close(Oracle oracle) {
    spvValidatorOptionsDestroy(oracle.options);
    spvContextDestroy(oracle.context);
}

const char *oracle_ask(Oracle oracle, Code code) {
    spv_diagnostic diagnostic = NULL;
    spv_const_binary_t binary = {code.words, code.size / sizeof(uint32_t)};
    const char *objection = NULL;
    if (spvValidateWithOptions(oracle.context, oracle.options, &binary, &diagnostic) != SPV_SUCCESS)
        objection = arena_string(test_arena(), diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    return objection;
}

const char *oracle_objection(Code code, const ValidatorOptions *options) {
    Oracle oracle = oracle_open(options);
    const char *objection = oracle_ask(oracle, code);
    oracle_close(oracle);
    return objection;
}
