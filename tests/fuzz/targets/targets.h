// The fuzz targets, and what they share.
#pragma once

#include "interface_match/device/device.h"
#include "interface_match/layout/layout.h"
#include "interface_match/program/check.h"
#include "tests/fuzz/input.h"

void fuzz_validator(Arena *arena, Choices *choices, Input payload);
void fuzz_specialization(Arena *arena, Choices *choices, Input payload);
void fuzz_linking(Arena *arena, Choices *choices, Input payload);
void fuzz_settings(Arena *arena, Choices *choices, Input payload);

#define PROMISE(condition) ((condition) ? (void)0 : break_promise(#condition, __FILE__, __LINE__))
_Noreturn void break_promise(const char *condition, const char *file, int line);

// An empty list with every opt-in rule on.
Findings eager_findings(Arena *arena, Choices *choices);
// For FindingPolicy.ignores. Ignored errors let the checks go on into faulty code.
bool ignores_errors(const void *filter, const Finding *finding);
// Renders them, and sees that they hold no control characters.
void inspect_findings(const Findings *findings);

// Validates a copy, and frees that and the scratch memory before the reflection is used. May be NULL.
const Reflection *reflect_payload(Arena *arena, Choices *choices, Input code,
                                  const ValidatorOptions *options);
// A stage for the entry point, with values for some constants. It is not yet resolved.
Stage choose_stage(Arena *arena, Choices *choices, const Reflection *reflection, const EntryPoint *entry);

const Device *choose_device(Arena *arena, Choices *choices);
// What the stages need, but for the choices. It is checked as it is made.
const PipelineLayout *choose_layout(const Match *match, Choices *choices, const Stage *stages,
                                    uint32_t count);
void choose_mappings(Arena *arena, Choices *choices, StageInfo *info);
// `stages` are those of `program`, resolved.
void check_chosen_graphics(const Match *match, Choices *choices, ProgramInfo program, const Stage *stages);
