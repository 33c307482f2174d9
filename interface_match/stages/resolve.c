// From a module, a name and specialization data to the shader that will run.
#include "base/word_map.h"
#include "interface_match/fault.h"
#include "interface_match/linkage/skipped.h"
#include "interface_match/passed_checks.h"
#include "interface_match/stages/interface_keys.h"
#include "interface_match/stages/stage_info.h"
#include "stage_info_rules.h"

#include <stdlib.h>

enum { LISTED_ENTRY_LIMIT = 8, COMPARED_NAME_LIMIT = 64 };

// Edits from one name to the other, judged by their first characters.
static uint32_t edit_distance(const char *from, const char *to) {
    uint32_t length = (uint32_t)strnlen(to, COMPARED_NAME_LIMIT), row[COMPARED_NAME_LIMIT + 1];
    for (uint32_t j = 0; j <= length; j++) row[j] = j;
    for (uint32_t i = 0; i < COMPARED_NAME_LIMIT && from[i]; i++) {
        uint32_t diagonal = row[0]++;
        for (uint32_t j = 1; j <= length; j++) {
            uint32_t replaced = diagonal + (from[i] != to[j - 1]);
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

static void report_missing_entry(const Match *match, const Stage *stage) {
    Arena *arena = match->findings->arena;
    const Reflection *reflection = stage->reflection;
    const EntryPoint *nearest = NULL, *same_name = NULL;
    Text listed = {.arena = arena};
    EACH (const EntryPoint, entry, reflection->entry_points, reflection->entry_point_count) {
        VkShaderStageFlagBits kind = stage_of_model(entry->model);
        if (strcmp(entry->name, stage->entry_name) == 0) same_name = entry;
        if (kind == stage->kind && (!nearest || edit_distance(stage->entry_name, entry->name) <
                                                    edit_distance(stage->entry_name, nearest->name)))
            nearest = entry;
        ptrdiff_t index = entry - reflection->entry_points;
        if (index <= LISTED_ENTRY_LIMIT) text_separate(&listed, ", ");
        if (index < LISTED_ENTRY_LIMIT)
            text_printf(&listed, "%s `%s`", stage_name(kind), printable(arena, entry->name));
        if (index == LISTED_ENTRY_LIMIT) text_append(&listed, "and more");
    }
    const char *name = printable(arena, stage->entry_name);
    const char *help = NULL;
    if (nearest)
        help = arena_printf(arena, "set `pName` to \"%s\"", printable(arena, nearest->name));
    else if (same_name)
        help = arena_printf(arena, "`%s` is a %s shader, so either `stage` or the module is the wrong one",
                            name, stage_name(stage_of_model(same_name->model)));
    report_fault(match, FAULT(&rule_entry_point_not_found, .stages = stage->kind, .help = help),
                 "the module has no %s entry point `%s`; it has %s", stage_name(stage->kind), name,
                 listed.length ? listed.bytes : "none");
}

static int compare_entries(const void *left, const void *right) {
    const EntryPoint *a = *(const EntryPoint *const *)left, *b = *(const EntryPoint *const *)right;
    int order = strcmp(a->name, b->name);
    return order ? order : (a > b) - (a < b);
}

PreparedModule prepare_module(Arena *arena, const Reflection *reflection, uint64_t key) {
    const EntryPoint **by_name = ARENA_RAW(arena, const EntryPoint *, reflection->entry_point_count);
    for (uint32_t i = 0; i < reflection->entry_point_count; i++) by_name[i] = &reflection->entry_points[i];
    qsort(by_name, reflection->entry_point_count, sizeof *by_name, compare_entries);
    return (PreparedModule){.key = key,
                            .interface_keys = key ? hash_interface(arena, reflection) : (InterfaceKeys){0},
                            .defaults = specialize(arena, reflection, NULL, 0),
                            .entries_by_name = by_name};
}

// The position in `entries_by_name` before which all names are smaller. The last need not be compared.
static uint32_t first_candidate(const Stage *stage) {
    uint32_t low = 0, high = MAX(stage->reflection->entry_point_count, 1) - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (strcmp(stage->prepared->entries_by_name[middle]->name, stage->entry_name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const EntryPoint *find_entry(const Match *match, const Stage *stage) {
    const Reflection *reflection = stage->reflection;
    for (uint32_t i = stage->prepared ? first_candidate(stage) : 0; i < reflection->entry_point_count; i++) {
        const EntryPoint *entry =
            stage->prepared ? stage->prepared->entries_by_name[i] : &reflection->entry_points[i];
        if (stage_of_model(entry->model) == stage->kind && strcmp(entry->name, stage->entry_name) == 0)
            return entry;
    }
    // The Huawei stages have no execution model of their own to look for.
    bool has_model = is_power_of_two(stage->kind) && stage->kind <= VK_SHADER_STAGE_CALLABLE_BIT_KHR;
    if (has_model) report_missing_entry(match, stage);
    return NULL;
}

// Gives the position of each id's first entry, counted from 1.
static WordMap index_entries(const Match *match, const Stage *stage) {
    const VkSpecializationInfo *info = stage->specialization_info;
    WordMap positions = {0};
    for (uint32_t i = 0; i < info->mapEntryCount; i++) {
        const VkSpecializationMapEntry *entry = &info->pMapEntries[i];
        uint32_t *position = word_map_at(match->findings->arena, &positions, pair_key(1, entry->constantID));
        if (*position)
            report_fault(match, FAULT(&rule_specialization_id_repeated, .stages = stage->kind),
                         "specialization entries %u and %u of the %s stage both set constant id %u",
                         *position - 1, i, stage_name(stage->kind), entry->constantID);
        else
            *position = i + 1;
        if (!lies_in_data(info, entry))
            report_fault(match,
                         FAULT(&rule_specialization_entry_outside_data, .stages = stage->kind,
                               .vuid = entry->offset < info->dataSize ? 774 : 773),
                         "specialization entry %u (constant id %u) of the %s stage takes %zu byte%s at "
                         "offset %u, but `dataSize` is %zu",
                         i, entry->constantID, stage_name(stage->kind), entry->size, plural(entry->size),
                         entry->offset, info->dataSize);
    }
    return positions;
}

static void report_wrong_size(const Match *match, const Stage *stage, const SpecConstant *constant,
                              size_t given, size_t needed) {
    Arena *arena = match->findings->arena;
    const char *type = constant->width == 1 ? "Boolean"
                                            : arena_printf(arena, "%u-bit %s", constant->width,
                                                           constant->is_float ? "float" : "integer");
    report_fault(match,
                 FAULT(&rule_specialization_size_differs, .stages = stage->kind,
                       .help = constant->width == 1 ? "pass a VkBool32, not a bool" : NULL),
                 "specialization constant %s(id %u) of the %s stage is a %s and takes %zu byte%s, but "
                 "its entry has size %zu",
                 constant->name ? arena_printf(arena, "`%s` ", constant->name) : "", constant->spec_id,
                 stage_name(stage->kind), type, needed, plural(needed), given);
}

static uint64_t read_bits(const char *bytes, size_t size) {
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } value = {.u64 = 0};
    memcpy(&value, bytes, MIN(size, sizeof value));
    return size == 1 ? value.u8 : size == 2 ? value.u16 : size == 4 ? value.u32 : value.u64;
}

typedef ARRAY(SpecValue) SpecValues;

// False if the value of some constant is in doubt.
static bool read_values(const Match *match, const Stage *stage, const WordMap *positions,
                        SpecValues *values) {
    const VkSpecializationInfo *info = stage->specialization_info;
    bool is_certain = true;
    for (uint32_t i = 1; i < stage->reflection->constant_count; i++) {
        const SpecConstant *constant = &stage->reflection->constants[i];
        uint32_t position =
            constant->spec_id == ABSENT ? 0 : word_map_get(positions, pair_key(1, constant->spec_id));
        if (!position) continue;
        const VkSpecializationMapEntry *entry = &info->pMapEntries[position - 1];
        size_t size = constant->width == 1 ? sizeof(VkBool32) : (constant->width + 7U) / 8;
        if (entry->size != size) report_wrong_size(match, stage, constant, entry->size, size);
        if (entry->size == size && lies_in_data(info, entry) && info->pData)
            ARRAY_PUSH(
                match->findings->arena, *values,
                (SpecValue){constant->spec_id, read_bits((const char *)info->pData + entry->offset, size)});
        else
            is_certain = false;
    }
    return is_certain;
}

// The entry points of a module share the check of its default values, which takes time for each constant.
static uint64_t key_of_default_values(const Stage *stage) {
    bool is_shared = stage->prepared && stage->reflection->entry_point_count > 1 &&
                     stage->specialization.values == stage->prepared->defaults.values;
    return is_shared ? key_with_value(stage->prepared->key, PASS_OF_DEFAULT_VALUES) : 0;
}

static bool check_specialized(const Match *match, const Stage *stage) {
    uint64_t key = key_of_default_values(stage);
    if (has_passed(match, key)) return true;
    Findings replayed = {.arena = match->findings->arena, .policy = match->findings->policy};
    check_specialized_module(&stage->specialization, &replayed);
    ARRAY_EACH (const Finding *const, item, replayed.list) {
        const Finding *cause = *item;
        if (cause->severity != SEVERITY_ERROR) {
            Finding draft = *cause;
            draft.stages = stage->kind;
            draft.message = NULL;
            findings_add(match->findings, &draft, "once the %s stage is specialized, %s",
                         stage_name(stage->kind), cause->message);
            continue;
        }
        report_fault(match,
                     FAULT(&rule_specialized_module_invalid, .stages = stage->kind,
                           .origin = {cause->word_offset, &cause->source}, .detail = cause->detail,
                           .help = cause->help),
                     "the %s stage is invalid once it is specialized: %s [%s]", stage_name(stage->kind),
                     cause->message, cause->rule->name);
    }
    note_pass(match, key);
    return !replayed.error_count;
}

bool specialize_stage(const Match *match, Stage *stage) {
    const VkSpecializationInfo *info = stage->specialization_info;
    WordMap positions = info && info->pMapEntries ? index_entries(match, stage) : (WordMap){0};
    SpecValues values = {0};
    if (!stage->reflection || (positions.count && !read_values(match, stage, &positions, &values)))
        return false;
    stage->specialization = stage->prepared && !values.count
                                ? stage->prepared->defaults
                                : specialize(match->arena, stage->reflection, values.items, values.count);
    return true;
}

static uint64_t key_of(const Match *match, const Stage *stage) {
    const uint64_t traits[] = {match->kind,
                               (uint64_t)(stage->entry - stage->reflection->entry_points),
                               stage->allows_varying_subgroup_size,
                               stage->requires_full_subgroups,
                               stage->requires_subgroup_size,
                               stage->required_subgroup_size,
                               stage->pipeline_flags};
    uint64_t key = key_with_bytes(stage->prepared->key, traits, sizeof traits);
    if (stage->specialization.values == stage->prepared->defaults.values) return key;
    return key_with_bytes(key, stage->specialization.values,
                          stage->reflection->constant_count * sizeof(uint64_t));
}

void resolve_stage(const Match *match, Stage *stage) {
    bool is_specialized = specialize_stage(match, stage);
    const EntryPoint *entry = stage->reflection ? find_entry(match, stage) : NULL;
    stage->is_resolved = true;
    stage->entry = is_specialized ? entry : NULL;
    stage->key = stage->entry && stage->prepared ? key_of(match, stage) : 0;
    if (!stage->entry || has_passed(match, stage->key)) return;
    if (check_specialized(match, stage)) {
        check_skipped_depth(match, stage);
    } else {
        stage->entry = NULL;
        stage->key = 0;
    }
}

void resolve_sibling_stage(const Match *match, SiblingStages *siblings, Stage *stage,
                           const EntryPoint *entry) {
    const Stage **first = &siblings->first[lowest_set_bit(stage->kind)];
    if (!*first) {
        resolve_stage(match, stage);
        *first = ARENA_COPY(match->arena, stage, 1);
        return;
    }
    *stage = **first;
    stage->entry_name = entry->name;
    stage->key = 0;
    if (!stage->entry) return;
    stage->entry = entry;
    check_skipped_depth(match, stage);
}
