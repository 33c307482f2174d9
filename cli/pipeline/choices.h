// The --entry and --spec options: which entry points to take, and with which specialization values.
#pragma once

#include "cli/options.h"
#include "interface_match/stage.h"

// `[STAGE:]NAME`, or `[STAGE:]NAME=VALUE`.
typedef struct Choice {
    const char *given;
    VkShaderStageFlags stages;
    const char *name, *value;
    bool is_used;
} Choice;

typedef ARRAY(Choice) ChoiceArray;

typedef struct Choices {
    ChoiceArray entries, constants;
} Choices;

void add_choice_options(CommandLine *line, Choices *choices);

// One flag for each of the module's entry points: those that a choice names, and all of a stage for which
// the module has none of the chosen names.
const bool *choose_entry_points(Arena *arena, Choices *choices, const Reflection *reflection);
// NULL if no value applies to the stage. Gives up on a value that does not suit its constant.
const VkSpecializationInfo *choose_constants(Arena *arena, Choices *choices, const Stage *stage);
// Gives up on a choice that nothing has matched.
void require_choices_used(const Choices *choices);
