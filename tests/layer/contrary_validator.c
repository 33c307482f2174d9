// SPIRV-Tools, but for one function that rejects every module.
#include <spirv-tools/libspirv.h>

__attribute__((visibility("default"))) spv_result_t
spvValidateWithOptions(spv_const_context context, spv_const_validator_options options,
                       spv_const_binary binary, spv_diagnostic *diagnostic) {
    (void)context, (void)options, (void)binary, (void)diagnostic;
    return SPV_ERROR_INVALID_BINARY;
}
