#include "cli/pipeline/choices.h"

#include "base/word_map.h"
#include "cli/command.h"
#include "cli/pipeline/constant_values.h"
#include "cli/pipeline/words.h"

#include <stdio.h>

static Choice read_choice(Arena *arena, const Option *option, const char *given, bool has_value) {
    char *text = arena_string(arena, given);
    Choice choice = {.given = given, .stages = VK_SHADER_STAGE_ALL, .name = text};
    if (has_value) {
        char *equals = strrchr(text, '=');
        if (!equals) give_up("--%s takes %s, not `%s`", option->name, option->value_name, given);
        *equals = '\0';
        choice.value = equals + 1;
    }
    // Two colons are part of a name in a namespace.
    char *colon = strchr(text, ':');
    if (!colon || colon[1] == ':') return choice;
    *colon = '\0';
    choice.name = colon + 1;
    choice.stages = stages_named(text);
    if (!choice.stages)
        give_up("--%s %s: `%s` is no stage; the stages are %s", option->name, given, text,
                list_stage_words(arena));
    return choice;
}

static void add_entry_choice(Arena *arena, const Option *option, const char *value) {
    ARRAY_PUSH(arena, *(ChoiceArray *)option->target, read_choice(arena, option, value, false));
}

static void add_constant_choice(Arena *arena, const Option *option, const char *value) {
    ARRAY_PUSH(arena, *(ChoiceArray *)option->target, read_choice(arena, option, value, true));
}

void add_choice_options(CommandLine *line, Choices *choices) {
    const Option options[] = {
        {"entry", "[STAGE:]NAME", add_entry_choice, &choices->entries,
         "of a stage's entry points, take this one"},
        {"spec", "[STAGE:]ID=VALUE", add_constant_choice, &choices->constants,
         "set a specialization constant, by id or by name"},
    };
    add_options(line, options, COUNT_OF(options));
}

const bool *choose_entry_points(Arena *arena, Choices *choices, const Reflection *reflection) {
    bool *is_chosen = ARENA_NEW(arena, bool, reflection->entry_point_count);
    VkShaderStageFlags decided = 0;
    for (uint32_t i = 0; i < reflection->entry_point_count; i++) {
        const EntryPoint *entry = &reflection->entry_points[i];
        ARRAY_EACH (Choice, choice, choices->entries) {
            if (!(choice->stages & stage_of_model(entry->model)) || strcmp(choice->name, entry->name) != 0)
                continue;
            is_chosen[i] = choice->is_used = true;
            decided |= stage_of_model(entry->model);
        }
    }
    for (uint32_t i = 0; i < reflection->entry_point_count; i++)
        is_chosen[i] |= (stage_of_model(reflection->entry_points[i].model) & ~decided) != 0;
    return is_chosen;
}

static bool names_constant(const Choice *choice, const SpecConstant *constant) {
    char id[16];
    snprintf(id, sizeof id, "%u", constant->spec_id);
    return strcmp(choice->name, id) == 0 || (constant->name && strcmp(choice->name, constant->name) == 0);
}

// The last one wins, as with other options.
static const Choice *choice_for(Choices *choices, const Stage *stage, const SpecConstant *constant) {
    const Choice *last = NULL;
    ARRAY_EACH (Choice, choice, choices->constants) {
        if (!(choice->stages & stage->kind) || !names_constant(choice, constant)) continue;
        choice->is_used = true;
        last = choice;
    }
    return last;
}

const VkSpecializationInfo *choose_constants(Arena *arena, Choices *choices, const Stage *stage) {
    ARRAY(VkSpecializationMapEntry) entries = {0};
    ARRAY(uint64_t) values = {0}; // a narrower one is the low bytes, since Vulkan's hosts are little-endian
    WordMap taken_ids = {0};
    EACH (const SpecConstant, constant, stage->reflection->constants, stage->reflection->constant_count) {
        const Choice *choice = is_settable(constant) ? choice_for(choices, stage, constant) : NULL;
        if (!choice || (*word_map_at(arena, &taken_ids, pair_key(1, constant->spec_id)))++) continue;
        uint64_t bits;
        if (!parse_constant(constant, choice->value, &bits))
            give_up("--spec %s: `%s` is not a value of type %s", choice->given, choice->value,
                    constant_type_name(arena, constant));
        size_t size = constant->width == 1 ? sizeof(VkBool32) : constant->width / 8;
        ARRAY_PUSH(arena, entries,
                   (VkSpecializationMapEntry){constant->spec_id, values.count * sizeof bits, size});
        ARRAY_PUSH(arena, values, bits);
    }
    VkSpecializationInfo info = {entries.count, entries.items, values.count * sizeof *values.items,
                                 values.items};
    return entries.count ? ARENA_COPY(arena, &info, 1) : NULL;
}

void require_choices_used(const Choices *choices) {
    ARRAY_EACH (const Choice, choice, choices->entries)
        if (!choice->is_used)
            give_up("--entry %s: no module has that entry point; `tenon reflect` lists them", choice->given);
    ARRAY_EACH (const Choice, choice, choices->constants)
        if (!choice->is_used)
            give_up("--spec %s: no stage has that constant; `tenon reflect` lists them", choice->given);
}
