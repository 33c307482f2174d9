// The user's settings for one instance, and their syntax. Nothing here touches the system.
#pragma once

#include "base/findings.h"

#include <vulkan/vulkan_core.h>

#define LAYER_NAME "VK_LAYER_TENON_validation"

enum {
    ACTION_LOG = 1 << 0,
    ACTION_LOG_WITHOUT_CALLBACK = 1 << 1,
    ACTION_BREAK = 1 << 2,
    ACTION_DEBUG_OUTPUT = 1 << 3
};
enum { LOG_TEXT, LOG_JSON };

// A string that is not set is NULL.
typedef struct Settings {
    FindingPolicy policy;
    const char *log_filename, *report_file, *dump_dir, *cross_check_library;
    const char *profile, *profile_name;
    const char *message_id_filter;
    uint32_t report_flags; // bit n stands for Severity n
    uint32_t debug_action, log_format;
    uint32_t duplicate_message_limit;
    bool enable_message_limit, fail_on_error, cross_check, check_draws;
    // Not keys:
    const char *home_folder; // for a path that starts with `~`
    struct {
        const char *address, *ignored;
        bool prints_findings;
    } run; // see base/run_variables.h
} Settings;

Settings default_settings(void);

// Each of these overrides what is in `settings`, but keeps a value in place of a bad one. Call them under
// arena_try on problems->arena, where the strings are put.
void read_chained_settings(Settings *settings, Findings *problems, const void *next);
// `path` is only for messages.
void read_settings_text(Settings *settings, Findings *problems, const char *path, const char *text,
                        size_t size);
// `variables` are NAME=VALUE, and end with NULL.
void read_settings_variables(Settings *settings, Findings *problems, const char *const *variables);

// Whether the file has a line that is addressed to Tenon.
bool has_own_settings(const char *text, size_t size);

// For FindingPolicy.ignores, with the Settings as its filter: whether a finding goes nowhere at all.
bool is_muted(const void *settings, const Finding *finding);
// Whether report_flags lets a finding that is not muted be shown. A report gets it either way.
bool is_shown(const Settings *settings, const Finding *finding);
// Then it must reach the user, whatever the settings say but message_id_filter.
bool is_about_settings(const Rule *rule);
// The number that the Khronos layer gives an id, so that filters carry over.
uint32_t message_id_number(const char *id);
