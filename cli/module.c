#include "cli/module.h"
#include "shader_val/validate.h"

#include "base/letter_case.h"
#include "cli/catalog.h"
#include "cli/command.h"

#include <errno.h>

static void set_environment(Arena *arena, const Option *option, const char *value) {
    (void)arena;
    if (!validator_options_named(value, option->target))
        give_up("unsupported --target-env `%s`; Tenon validates shaders for vulkan1.0 to vulkan1.4, "
                "vulkan1.1spv1.4 and spv1.0 to spv1.6",
                value);
}

static void set_portability(Arena *arena, const Option *option, const char *value) {
    if (compare_ignoring_case(value, "webgpu") != 0) give_up("--portability takes `webgpu`, not `%s`", value);
    set_flag(arena, option, NULL);
}

static void set_before_legalization(Arena *arena, const Option *option, const char *value) {
    (void)arena, (void)value;
    ValidatorOptions *validator = option->target;
    validator->before_hlsl_legalization = validator->relax_logical_pointer = true;
}

static void add_limit_options(CommandLine *line, ValidatorLimits *limits) {
    const Option options[] = {
        {"max-struct-members", "N", set_number, &limits->struct_members, "most members of a struct"},
        {"max-struct-depth", "N", set_number, &limits->struct_depth, "deepest nesting of structs"},
        {"max-local-variables", "N", set_number, &limits->local_variables, "most variables of a function"},
        {"max-global-variables", "N", set_number, &limits->global_variables, "most global variables"},
        {"max-switch-branches", "N", set_number, &limits->switch_branches, "most cases of a switch"},
        {"max-function-args", "N", set_number, &limits->function_arguments, "most parameters of a function"},
        {"max-control-flow-nesting-depth", "N", set_number, &limits->control_flow_depth,
         "deepest nesting of control flow"},
        {"max-access-chain-indexes", "N", set_number, &limits->access_chain_indexes,
         "most indexes of an access chain"},
        {"max-id-bound", "N", set_number, &limits->id_bound, "highest id bound"},
    };
    add_options(line, options, COUNT_OF(options));
}

static void set_descriptor_layout(Arena *arena, const Option *option, const char *value) {
    const char *colon = strchr(value, ':');
    DescriptorLayout *layout = option->target;
    if (colon) {
        const char *size = arena_printf(arena, "%.*s", (int)(colon - value), value);
        set_number(arena, &(Option){.name = option->name, .target = &layout->size}, size);
        set_number(arena, &(Option){.name = option->name, .target = &layout->alignment}, colon + 1);
    }
    if (!colon || !layout->size || !is_power_of_two(layout->alignment))
        give_up(
            "--%s takes SIZE:ALIGN, with a size above 0 and an alignment that is a power of two, not `%s`",
            option->name, printable(arena, value));
}

static void add_descriptor_options(CommandLine *line, DescriptorLayout *layouts) {
    const Option options[] = {
        {"buffer-descriptor-layout", "SIZE:ALIGN", set_descriptor_layout, &layouts[DESCRIPTOR_BUFFER],
         "of buffers and acceleration structures in a heap"},
        {"image-descriptor-layout", "SIZE:ALIGN", set_descriptor_layout, &layouts[DESCRIPTOR_IMAGE],
         "of images in a heap"},
        {"sampler-descriptor-layout", "SIZE:ALIGN", set_descriptor_layout, &layouts[DESCRIPTOR_SAMPLER],
         "of samplers in a heap"},
        {"tensor-descriptor-layout", "SIZE:ALIGN", set_descriptor_layout, &layouts[DESCRIPTOR_TENSOR],
         "of tensors in a heap"},
    };
    add_options(line, options, COUNT_OF(options));
}

static void add_relaxing_options(CommandLine *line, ValidatorOptions *validator) {
    const Option options[] = {
        {"relax-block-layout", NULL, set_flag, &validator->relax_block_layout,
         "relaxed block layout; the default from Vulkan 1.1"},
        {"uniform-buffer-standard-layout", NULL, set_flag, &validator->uniform_buffer_standard_layout,
         "uniform blocks may be laid out like storage blocks"},
        {"scalar-block-layout", NULL, set_flag, &validator->scalar_block_layout,
         "scalar layout for buffers and push constants"},
        {"workgroup-scalar-block-layout", NULL, set_flag, &validator->workgroup_scalar_block_layout,
         "scalar layout for Workgroup blocks"},
        {"skip-block-layout", NULL, set_flag, &validator->skip_block_layout, "do not check block layouts"},
        {"relax-struct-store", NULL, set_flag, &validator->relax_struct_store,
         "allow stores between structs of the same layout"},
        {"relax-logical-pointer", NULL, set_flag, &validator->relax_logical_pointer,
         "allow logical pointers in variables and results"},
        {"allow-localsizeid", NULL, set_flag, &validator->allow_local_size_id,
         "allow LocalSizeId before Vulkan 1.3"},
        {"allow-offset-texture-operand", NULL, set_flag, &validator->allow_offset_texture_operand,
         "allow the Offset image operand outside gathers"},
        {"allow-vulkan-32-bit-bitwise", NULL, set_flag, &validator->allow_any_bitwise_width,
         "allow bit instructions on other widths than 32"},
        {"before-hlsl-legalization", NULL, set_before_legalization, validator,
         "allow what HLSL legalization will repair"},
    };
    add_options(line, options, COUNT_OF(options));
}

void add_policy_options(CommandLine *line, FindingPolicy *policy) {
    const Option options[] = {
        {"strict", NULL, set_flag, &policy->strict, "rules that spirv-val lacks are errors too"},
        {"enable", "RULES", append_enabled_rules, &policy->enabled,
         "run opt-in rules: names, `performance` or `all`"},
    };
    add_options(line, options, COUNT_OF(options));
}

void add_module_options(CommandLine *line, ModuleOptions *module) {
    const Option options[] = {
        {"target-env", "ENV", set_environment, &module->validator,
         "vulkan1.0 to vulkan1.4, vulkan1.1spv1.4, spv1.0 to spv1.6", .is_early = true},
        {"portability", "webgpu", set_portability, &module->validator.webgpu_portability,
         "report what WebGPU cannot accept"},
    };
    add_options(line, options, COUNT_OF(options));
    add_policy_options(line, &module->policy);
    add_relaxing_options(line, &module->validator);
    add_limit_options(line, &module->validator.limits);
    add_descriptor_options(line, module->validator.descriptor_layouts);
}

LoadedModule load_module(const char *path, const ValidatorOptions *options, Findings *findings, Arena *keep) {
    Arena *arena = findings->arena;
    FileContents file;
    findings->general_vuid = module_general_vuid(options);
    if (os_read_file(arena, strcmp(path, "-") == 0 ? NULL : path, MODULE_SIZE_LIMIT, &file))
        return (LoadedModule){.reflection = validate_module(file.bytes, file.size, options, findings, keep),
                              .file = file};
    if (errno == EFBIG)
        return (LoadedModule){
            arena_printf(arena, "larger than the limit of %zu MiB", MODULE_SIZE_LIMIT >> 20)};
    return (LoadedModule){arena_string(arena, strerror(errno))};
}
