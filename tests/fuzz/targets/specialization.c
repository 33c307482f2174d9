// Folding, the replayed checks, and all that is measured or spelled from a specialization.
#include "interface_match/pipelines/data_graph.h"
#include "interface_match/stages/code_bugs.h"
#include "shader_val/reflect/graphs.h"
#include "shader_val/specialize/slots.h"
#include "shader_val/specialize/spelling.h"
#include "tests/fuzz/targets/targets.h"

static const VkSpecializationInfo *choose_values(Arena *arena, Choices *choices,
                                                 const Reflection *reflection) {
    ARRAY(VkSpecializationMapEntry) entries = {0};
    ARRAY(uint64_t) values = {0};
    EACH (const SpecConstant, constant, reflection->constants + 1, MAX(reflection->constant_count, 1) - 1) {
        if (constant->spec_id == ABSENT || !choose_flag(choices)) continue;
        VkSpecializationMapEntry entry = {constant->spec_id, values.count * sizeof *values.items,
                                          constant->width == 1 ? sizeof(VkBool32) : constant->width / 8};
        entry.offset = choose_number(choices, entry.offset);
        entry.size = choose_number(choices, entry.size);
        ARRAY_PUSH(arena, entries, entry);
        uint64_t low = choose_number(choices, 0);
        ARRAY_PUSH(arena, values, low | (uint64_t)choose_number(choices, 0) << 32);
    }
    VkSpecializationInfo info = {entries.count, entries.items, values.count * sizeof *values.items,
                                 ARENA_COPY(arena, values.items, values.count)};
    return ARENA_COPY(arena, &info, 1);
}

Stage choose_stage(Arena *arena, Choices *choices, const Reflection *reflection, const EntryPoint *entry) {
    Stage stage = {.kind = stage_of_model(entry->model), .reflection = reflection, .entry_name = entry->name};
    stage.specialization_info = choose_values(arena, choices, reflection);
    if (choose_below(choices, 16) == 1) stage.entry_name = "other";
    stage.allows_varying_subgroup_size = choose_flag(choices);
    stage.requires_full_subgroups = choose_flag(choices);
    stage.requires_subgroup_size = choose_flag(choices);
    stage.required_subgroup_size = stage.requires_subgroup_size ? choose_number(choices, 32) : 0;
    return stage;
}

static void describe(Arena *arena, const Specialization *specialization) {
    const Reflection *reflection = specialization->reflection;
    EACH (const ShaderType *const, type, reflection->types, reflection->type_count) {
        PROMISE(*spell_declaration(arena, specialization, *type, "name"));
        EACH (const ShaderMember, member, (*type)->members, (*type)->count.fixed)
            member_size(specialization, member);
    }
    EACH (const ShaderVariable, variable, reflection->variables, reflection->variable_count) {
        PROMISE(*describe_variable(arena, specialization, variable));
        descriptor_count(specialization, variable);
    }
}

static void check_graph(const Match *match, Choices *choices, const Reflection *reflection,
                        const GraphEntry *graph) {
    static const int64_t dimensions[] = {4, 4, 1, 2};
    const VkTensorDescriptionARM description = {.format = choose_number(choices, VK_FORMAT_R8_SINT),
                                                .dimensionCount =
                                                    choose_below(choices, COUNT_OF(dimensions) + 1),
                                                .pDimensions = dimensions};
    DescribedTensors resources = {0}, constants = {0};
    EACH (const GraphTensor, tensor, graph->variables, graph->variable_count)
        ARRAY_PUSH(match->arena, resources,
                   (DescribedTensor){tensor->variable->set, choose_number(choices, tensor->variable->binding),
                                     0, &description});
    EACH (const GraphTensor, tensor, graph->constants, graph->constant_count)
        ARRAY_PUSH(match->arena, constants,
                   (DescribedTensor){0, choose_number(choices, tensor->constant_id), 0, &description});
    StageInfo stage = {.stage = {.kind = DATA_GRAPH_STAGE,
                                 .reflection = reflection,
                                 .entry_name = graph->name,
                                 .specialization_info = choose_values(match->arena, choices, reflection)}};
    DataGraph tensors = {resources, constants};
    check_program(match, &(ProgramInfo){.stage_count = 1, .stages = &stage, .data_graph = &tensors}, NULL);
}

void fuzz_specialization(Arena *arena, Choices *choices, Input payload) {
    Device device = device_unlimited();
    ValidatorOptions options = device_validator_options(&device);
    const Reflection *reflection = reflect_payload(arena, choices, payload, &options);
    if (!reflection) return;
    Findings findings = eager_findings(arena, choices);
    Match match = {arena, &findings, &device, PROGRAM_COMPUTE};
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count) {
        Stage stage = choose_stage(arena, choices, reflection, entry);
        resolve_stage(&match, &stage);
        if (stage.specialization.reflection) describe(arena, &stage.specialization);
        if (!stage.entry) continue;
        check_code_bugs(&match, &stage, NULL, choose_flag(choices) ? NULL : &device);
        interface_slots(arena, &stage.specialization, entry, SpvStorageClassInput);
        interface_slots(arena, &stage.specialization, entry, SpvStorageClassOutput);
    }
    EACH (const GraphEntry, graph, reflection->graphs, reflection->graph_count)
        check_graph(&match, choices, reflection, graph);
    inspect_findings(&findings);
}
