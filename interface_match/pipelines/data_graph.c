#include "interface_match/pipelines/data_graph.h"

#include "base/word_map.h"
#include "data_graph_rules.h"
#include "interface_match/fault.h"
#include "shader_val/reflect/graphs.h"
#include "shader_val/specialize/spelling.h"

#include <inttypes.h>

// SPIR-V's integers need not have a sign, and graph compilers give them none, so either format serves.
static bool holds_elements(VkFormat format, const ShaderType *element) {
    if (element->opcode == SpvOpTypeBool) return format == VK_FORMAT_R8_BOOL_ARM;
    bool is_float = element->opcode == SpvOpTypeFloat;
    if (is_float && element->encoding != ABSENT) return true;
    switch (format) {
    case VK_FORMAT_R8_UINT:
    case VK_FORMAT_R8_SINT: return !is_float && element->width == 8;
    case VK_FORMAT_R16_UINT:
    case VK_FORMAT_R16_SINT: return !is_float && element->width == 16;
    case VK_FORMAT_R32_UINT:
    case VK_FORMAT_R32_SINT: return !is_float && element->width == 32;
    case VK_FORMAT_R64_UINT:
    case VK_FORMAT_R64_SINT: return !is_float && element->width == 64;
    case VK_FORMAT_R16_SFLOAT: return is_float && element->width == 16;
    case VK_FORMAT_R32_SFLOAT: return is_float && element->width == 32;
    case VK_FORMAT_R64_SFLOAT: return is_float && element->width == 64;
    default: return false;
    }
}

// What is wrong with the element, to follow its name. NULL if it describes the tensor.
static const char *find_fault(Arena *arena, const Specialization *values, const GraphTensor *tensor,
                              const DescribedTensor *described) {
    const VkTensorDescriptionARM *description = described->description;
    if (described->array_element)
        return arena_printf(arena, "is for array element %u, not 0", described->array_element);
    if (!description) return "has no VkTensorDescriptionARM in its chain";
    if (description->dimensionCount != tensor->rank)
        return arena_printf(arena, "has %u dimension%s, not %u", description->dimensionCount,
                            plural(description->dimensionCount), tensor->rank);
    for (uint32_t i = 0; description->pDimensions && i < tensor->rank; i++) {
        uint32_t length = amount_of(values, tensor->shape[i]);
        if (amount_is_known(values, tensor->shape[i]) &&
            saturate((uint64_t)description->pDimensions[i]) != length)
            return arena_printf(arena, "has the length %" PRId64 " in dimension %u, not %u",
                                description->pDimensions[i], i, length);
    }
    if (holds_elements(description->format, tensor->element)) return NULL;
    return arena_printf(arena, "has a format (%d) that does not hold %s", description->format,
                        spell_type(arena, values, tensor->element));
}

// The elements of pResourceInfos or pConstants, listed by what they name. Positions count from 1.
typedef struct Descriptions {
    const char *member;
    const DescribedTensor *items;
    WordMap first;
    uint32_t *next;
} Descriptions;

static uint64_t key_of(uint32_t set, uint32_t binding) {
    return pair_key(saturate((uint64_t)set + 1), binding);
}

static Descriptions index_descriptions(Arena *arena, const char *member, DescribedTensors list) {
    Descriptions descriptions = {member, list.items, .next = ARENA_RAW(arena, uint32_t, list.count)};
    for (uint32_t i = list.count; i--;) {
        uint32_t *first =
            word_map_at(arena, &descriptions.first, key_of(list.items[i].set, list.items[i].binding));
        descriptions.next[i] = *first;
        *first = i + 1;
    }
    return descriptions;
}

// The end of a sentence about the tensor. NULL if exactly one element describes it.
static const char *find_description_fault(Arena *arena, const Specialization *values,
                                          const GraphTensor *tensor, const Descriptions *descriptions) {
    const ShaderVariable *variable = tensor->variable;
    uint32_t at = word_map_get(&descriptions->first, variable ? key_of(variable->set, variable->binding)
                                                              : key_of(0, tensor->constant_id));
    if (!at) return arena_printf(arena, "is not in `%s`", descriptions->member);
    const char *first_fault = NULL;
    uint32_t fitting = 0;
    for (; at; at = descriptions->next[at - 1]) {
        const char *fault = find_fault(arena, values, tensor, &descriptions->items[at - 1]);
        if (!fault && fitting)
            return arena_printf(arena, "is described twice, by elements %u and %u of `%s`", fitting - 1,
                                at - 1, descriptions->member);
        if (!fault)
            fitting = at;
        else if (!first_fault)
            first_fault =
                arena_printf(arena, "does not fit %s[%u], which %s", descriptions->member, at - 1, fault);
    }
    return fitting ? NULL : first_fault;
}

static void check_tensor(const Match *match, const Stage *stage, const GraphTensor *tensor,
                         const Descriptions *descriptions) {
    Arena *arena = match->arena;
    const ShaderVariable *variable = tensor->variable;
    const char *fault = tensor->shape
                            ? find_description_fault(arena, &stage->specialization, tensor, descriptions)
                            : "has a type without a shape";
    if (!fault) return;
    const char *name = !variable
                           ? arena_printf(arena, "graph constant %u", tensor->constant_id)
                           : arena_printf(arena, "the tensor %sat set %u, binding %u",
                                          variable->name ? arena_printf(arena, "`%s` ", variable->name) : "",
                                          variable->set, variable->binding);
    report_fault(match,
                 FAULT(tensor->shape ? &rule_graph_tensor_not_described : &rule_graph_tensor_shape_missing,
                       .vuid = tensor->shape ? (variable ? 9923 : 9921) : (variable ? 9919 : 9920),
                       .origin = tensor->origin),
                 "%s %s", name, fault);
}

static const GraphEntry *find_graph(const Match *match, const Stage *stage) {
    const Reflection *reflection = stage->reflection;
    EACH (const GraphEntry, graph, reflection->graphs, reflection->graph_count)
        if (strcmp(graph->name, stage->entry_name) == 0) return graph;
    // Such a module has errors of its own.
    if (!reflection->graph_count && declares_capability(reflection, SpvCapabilityGraphARM)) return NULL;
    report_fault(match,
                 FAULT(&rule_graph_entry_point_not_found,
                       .help = reflection->graph_count == 1
                                   ? arena_printf(match->arena, "set `pName` to \"%s\"",
                                                  printable(match->arena, reflection->graphs->name))
                                   : NULL),
                 "the module has no graph entry point `%s`", printable(match->arena, stage->entry_name));
    return NULL;
}

void check_data_graph(const Match *match, Stage *stage, const DataGraph *tensors) {
    bool is_specialized = specialize_stage(match, stage);
    const GraphEntry *graph = stage->reflection ? find_graph(match, stage) : NULL;
    if (!graph || !is_specialized) return;
    Descriptions descriptions = index_descriptions(match->arena, "pResourceInfos", tensors->resources);
    EACH (const GraphTensor, tensor, graph->variables, graph->variable_count)
        check_tensor(match, stage, tensor, &descriptions);
    descriptions = index_descriptions(match->arena, "pConstants", tensors->constants);
    EACH (const GraphTensor, tensor, graph->constants, graph->constant_count)
        check_tensor(match, stage, tensor, &descriptions);
}
