// Entry points, the variables that they list, and the storage classes that they use.
#include "entry_points_rules.h"
#include "interface_hooks.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/decorations.h"

#include <stdlib.h>

bool check_entry_point(Module *m, const Instruction *instruction) {
    uint32_t id = instruction->words[OpEntryPoint_EntryPoint];
    const Function *function = function_named(m, id);
    if (!function)
        return report(m, AT(instruction, &rule_entry_point_not_function),
                      "entry point %s is an %s, not a function", id_name(m, id),
                      opcode_name(m->ids[id].opcode));
    const Type *type = function->type;
    if (type->element->kind != KIND_VOID)
        return report(m, AT(instruction, &rule_entry_point_signature),
                      "entry point %s returns `%s`, but must return void", id_name(m, id),
                      type_name(m, type->element));
    return !type->count || instruction->words[OpEntryPoint_ExecutionModel] == SpvExecutionModelKernel ||
           report(m, AT(instruction, &rule_entry_point_signature),
                  "entry point %s takes %u parameter%s, but must take none", id_name(m, id), type->count,
                  plural(type->count));
}

static int compare_names(const Entry *a, const Entry *b) {
    return a->model != b->model ? (a->model < b->model ? -1 : 1) : strcmp(a->name, b->name);
}

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left, *b = right;
    int order = compare_names(a, b);
    return order ? order : a->offset < b->offset ? -1 : 1;
}

static void check_names_differ(Module *m) {
    Entry *sorted = ARENA_COPY(m->arena, m->entries.items, m->entries.count);
    qsort(sorted, m->entries.count, sizeof *sorted, compare_entries);
    for (const Entry *entry = sorted + 1; entry < sorted + m->entries.count; entry++)
        if (!compare_names(entry - 1, entry) && opcode_of(m->words + entry->offset) == SpvOpEntryPoint)
            report(m, AT_OFFSET(entry->offset, &rule_entry_point_repeated), "the module has a %s already",
                   describe_entry(m, entry));
}

static void check_entry_function(Module *m, const Entry *entry) {
    const Function *function = entry->function;
    if (function->is_called)
        report(m, AT_OFFSET(function->offset, &rule_entry_point_called, .once = true),
               "function %s is called, but it is %s", id_name(m, function->id), describe_entry(m, entry));
    const Decoration *linkage = m->has_capability[CAP_Linkage]
                                    ? find_decoration(m, function->id, SpvDecorationLinkageAttributes)
                                    : NULL;
    if (linkage)
        report(m, AT_OFFSET(linkage->offset, &rule_entry_point_linked, .once = true),
               "%s has a LinkageAttributes decoration", describe_entry(m, entry));
}

void check_entry_point_set(Module *m) {
    if (!m->entry_stages && !m->is_incomplete && !m->has_capability[CAP_Linkage] &&
        !m->has_capability[CAP_GraphARM])
        report(m, AT(NULL, &rule_no_entry_point), "the module has no entry point");
    if (m->entries.count > 1) check_names_differ(m);
    bool may_be_mixed = m->entry_stages & (STAGE_TASK_EXT | STAGE_MESH_EXT);
    ARRAY_EACH (const Entry, entry, m->entries) {
        check_entry_function(m, entry);
        if (may_be_mixed && entry->stage & (STAGE_TASK_NV | STAGE_MESH_NV)) {
            report(m, AT_OFFSET(entry->offset, &rule_mesh_models_mixed),
                   "%s shares its module with a TaskEXT or MeshEXT one", describe_entry(m, entry));
            may_be_mixed = false;
        }
        if (m->has_capability[CAP_TileShadingQCOM] && m->is_vulkan &&
            entry->stage & ~(STAGE_FRAGMENT | STAGE_COMPUTE))
            report(m, AT_OFFSET(entry->offset, &rule_tile_shading_stage),
                   "the module declares TileShadingQCOM, which %s cannot have", describe_entry(m, entry));
    }
}

// A storage class that only some stages have.
typedef struct StorageLimit {
    uint32_t stages, stage_vuid;
    bool is_vulkan_only;
    bool is_single; // an entry point lists at most one
    uint32_t single_vuid;
} StorageLimit;

static inline StorageLimit storage_limit(uint32_t storage_class) {
    switch (storage_class) {
    case SpvStorageClassOutput: return (StorageLimit){STAGES_ALL & ~(STAGE_COMPUTE | STAGES_RAY), 4644, true};
    case SpvStorageClassWorkgroup: return (StorageLimit){STAGES_WORKGROUP, 4645, true};
    case SpvStorageClassTileImageEXT: return (StorageLimit){STAGE_FRAGMENT, 8720, true};
    case SpvStorageClassRayPayloadKHR: return (StorageLimit){STAGES_TRACING, 4698};
    case SpvStorageClassCallableDataKHR: return (StorageLimit){STAGES_TRACING | STAGE_CALLABLE, 4704};
    case SpvStorageClassShaderRecordBufferKHR: return (StorageLimit){STAGES_RAY, 7119};
    case SpvStorageClassHitObjectAttributeNV:
    case SpvStorageClassHitObjectAttributeEXT: return (StorageLimit){STAGES_TRACING};
    case SpvStorageClassIncomingRayPayloadKHR:
        return (StorageLimit){.stages = STAGE_ANY_HIT | STAGE_CLOSEST_HIT | STAGE_MISS,
                              .stage_vuid = 4699,
                              .is_single = true,
                              .single_vuid = 4700};
    case SpvStorageClassHitAttributeKHR:
        return (StorageLimit){.stages = STAGE_INTERSECTION | STAGE_ANY_HIT | STAGE_CLOSEST_HIT,
                              .stage_vuid = 4701,
                              .is_single = true,
                              .single_vuid = 4702};
    case SpvStorageClassIncomingCallableDataKHR:
        return (StorageLimit){
            .stages = STAGE_CALLABLE, .stage_vuid = 4705, .is_single = true, .single_vuid = 4706};
    case SpvStorageClassTaskPayloadWorkgroupEXT:
        return (StorageLimit){.stages = STAGE_TASK_EXT | STAGE_MESH_EXT, .is_single = true};
    default: return (StorageLimit){STAGES_ALL};
    }
}

void check_storage_class_stages(Module *m, const Entry *entry) {
    ARRAY_EACH (const Reference, use, entry->uses) {
        const Variable *variable = &m->variables.items[use->index];
        StorageLimit limit = storage_limit(variable->storage_class);
        if (LIKELY(limit.stages & entry->stage) || (limit.is_vulkan_only && !m->is_vulkan) ||
            is_poisoned(m, variable->id) || is_misdeclared(m, variable->id))
            continue;
        report(m, AT_OFFSET(use->offset, &rule_storage_class_stage, .vuid = limit.stage_vuid, .once = true),
               "%s uses %s, but storage class %s is for %s", describe_entry(m, entry),
               id_name(m, variable->id), enumerant_name(OPERAND_StorageClass, variable->storage_class),
               spell_stage_set(m->arena, limit.stages));
    }
}

// The first of each storage class of which an entry point lists at most one.
typedef struct Payloads {
    const Variable *items[4];
    uint32_t count;
} Payloads;

static void note_payload(Module *m, const Entry *entry, Payloads *payloads, const Variable *variable) {
    StorageLimit limit = storage_limit(variable->storage_class);
    if (!limit.is_single || (limit.single_vuid && !m->is_vulkan)) return;
    for (uint32_t i = 0; i < payloads->count; i++) {
        if (payloads->items[i]->storage_class != variable->storage_class) continue;
        report(m,
               AT_OFFSET(declaration_offset(m, variable), &rule_payload_repeated, .vuid = limit.single_vuid,
                         .once = true),
               "%s lists both %s and %s, but may have one %s variable", describe_entry(m, entry),
               id_name(m, payloads->items[i]->id), id_name(m, variable->id),
               enumerant_name(OPERAND_StorageClass, variable->storage_class));
        return;
    }
    payloads->items[payloads->count++] = variable;
}

static bool belongs_in_interface(const Module *m, const Variable *variable) {
    return m->version >= SPIRV_VERSION(1, 4) || is_input_or_output(variable->storage_class);
}

static COLD void report_stray_item(Module *m, const Entry *entry, uint32_t id) {
    const Variable *variable = global_variable(m, id);
    if (variable)
        report(m, AT_OFFSET(entry->offset, &rule_interface_item),
               "%s lists %s variable %s, but before SPIR-V 1.4 only inputs and outputs are listed",
               describe_entry(m, entry), enumerant_name(OPERAND_StorageClass, variable->storage_class),
               id_name(m, id));
    else
        report(m, AT_OFFSET(entry->offset, &rule_interface_item),
               "%s lists %s, which is not a global variable", describe_entry(m, entry), id_name(m, id));
}

void check_interface_list(Module *m, Interface *io) {
    const Entry *entry = io->entry;
    uint32_t *listings = m->interfaces->listings, mark = (uint32_t)(entry - m->entries.items) + 1;
    Payloads payloads;
    payloads.count = io->variables.count = 0;
    // Each faulty item may stand for a variable that then seems to be missing.
    uint32_t excuses = 0;
    EACH (const uint32_t, id, entry->interface_ids, entry->interface_count) {
        const Variable *variable = global_variable(m, *id);
        if (is_poisoned(m, *id) || !m->ids[*id].offset) {
            excuses += !variable;
        } else if (!variable || !belongs_in_interface(m, variable)) {
            report_stray_item(m, entry, *id);
            excuses++;
        } else if (listings[m->ids[*id].index] != mark) {
            listings[m->ids[*id].index] = mark;
            if (is_input_or_output(variable->storage_class))
                io->variables.items[io->variables.count++] = variable;
            else
                note_payload(m, entry, &payloads, variable);
        } else if (m->version >= SPIRV_VERSION(1, 4)) {
            report(m, AT_OFFSET(entry->offset, &rule_interface_item_repeated), "%s lists %s twice",
                   describe_entry(m, entry), id_name(m, *id));
            excuses++;
        } else if (m->is_vulkan && variable->qualifiers.builtin != ABSENT) {
            report_builtin_listed_twice(m, entry, variable);
        }
    }
    ARRAY_EACH (const Reference, use, entry->uses) {
        const Variable *variable = &m->variables.items[use->index];
        if (listings[use->index] == mark || !belongs_in_interface(m, variable) ||
            is_poisoned(m, variable->id))
            continue;
        if (excuses)
            excuses--;
        else if (findings_would_drop(m->findings, &rule_interface_item_missing))
            return;
        else
            report(m, AT_OFFSET(entry->offset, &rule_interface_item_missing),
                   "%s uses %s, but does not list it", describe_entry(m, entry),
                   describe_io(m, variable, ABSENT));
    }
}
