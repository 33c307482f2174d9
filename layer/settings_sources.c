#include "layer/settings_sources.h"

#include "base/os_settings.h"
#include "base/run_variables.h"
#include "notices_rules.h"

#include <errno.h>

#define FILE_NAME "vk_layer_settings.txt"
#define VKCONFIG_KEY "SOFTWARE\\Khronos\\Vulkan\\Settings"

enum { FILE_SIZE_LIMIT = 4 << 20 };

enum { FILE_OF_VKCONFIG, FILE_OF_VARIABLE, FILE_OF_FOLDER, FILE_COUNT };

// In the order of the Khronos layers, so that all read the same file. A place that is not defined is NULL.
static void list_settings_files(Arena *arena, const char *paths[FILE_COUNT]) {
    const char *home = os_environment("HOME"), *data = os_environment("XDG_DATA_HOME");
    if (!data && home) data = arena_printf(arena, "%s/.local/share", home);
    paths[FILE_OF_VKCONFIG] = os_registered_file(arena, VKCONFIG_KEY);
    if (data && !paths[FILE_OF_VKCONFIG])
        paths[FILE_OF_VKCONFIG] = arena_printf(arena, "%s/vulkan/settings.d/" FILE_NAME, data);
    const char *named = os_environment("VK_LAYER_SETTINGS_PATH");
    paths[FILE_OF_VARIABLE] =
        named && os_is_directory(named) ? arena_printf(arena, "%s/" FILE_NAME, named) : named;
    paths[FILE_OF_FOLDER] = FILE_NAME;
}

static void report_unreadable(Findings *problems, const char *path) {
    const char *cause = strerror(errno);
    findings_add(problems, &(Finding){.rule = &rule_settings_file_unreadable},
                 "cannot read the settings in `%s`: %s", printable(problems->arena, path), cause);
}

static void read_settings_file(Settings *settings, Findings *problems) {
    Arena *arena = problems->arena;
    const char *paths[FILE_COUNT], *chosen = NULL;
    list_settings_files(arena, paths);
    FileContents read = {0};
    for (int place = 0; place < FILE_COUNT; place++) {
        const char *path = paths[place];
        if (!path || (place != FILE_OF_VARIABLE && !os_exists(path))) continue;
        FileContents contents = {0};
        bool is_readable = os_read_file(arena, path, FILE_SIZE_LIMIT, &contents);
        if (!chosen) {
            if (is_readable) read_settings_text(settings, problems, path, contents.bytes, contents.size);
            if (!is_readable) report_unreadable(problems, path);
            if (os_exists(path)) chosen = path;
            read = contents;
            continue;
        }
        bool is_copy = is_readable && read.bytes && strcmp(read.bytes, contents.bytes) == 0;
        // Naming a file in the variable is how a user passes over the one in the working folder.
        bool is_meant = place == FILE_OF_VARIABLE ||
                        (!paths[FILE_OF_VARIABLE] && has_own_settings(contents.bytes, contents.size));
        if (is_meant && !is_copy)
            findings_add(problems, &(Finding){.rule = &rule_settings_file_passed_over},
                         "the settings come from `%s`, which vkconfig writes, and not from `%s`%s",
                         printable(arena, chosen), printable(arena, path),
                         place == FILE_OF_VARIABLE ? " in VK_LAYER_SETTINGS_PATH" : "");
    }
}

static const char *kept_variable(Arena *arena, const char *name) {
    return os_environment(name) ? arena_string(arena, os_environment(name)) : NULL;
}

void load_settings(Settings *settings, Findings *problems, const VkInstanceCreateInfo *info) {
    Arena *arena = problems->arena;
    // Borrowed at first, so that `tenon run` hears of it if memory runs out here.
    settings->run.address = os_environment(RUN_ADDRESS_VARIABLE);
    settings->run.address = kept_variable(arena, RUN_ADDRESS_VARIABLE);
    settings->run.ignored = kept_variable(arena, RUN_IGNORE_VARIABLE);
    settings->run.prints_findings = os_environment(RUN_PRINTS_VARIABLE);
    settings->home_folder = kept_variable(arena, os_environment("HOME") ? "HOME" : "USERPROFILE");
    read_chained_settings(settings, problems, info->pNext);
    read_settings_file(settings, problems);
    const char *properties = os_properties(arena, "debug.vulkan.");
    read_settings_text(settings, problems, "debug.vulkan.*", properties, strlen(properties));
    read_settings_variables(settings, problems, os_environment_variables());

    const char *more = os_environment(RUN_ENABLE_VARIABLE), *own = settings->policy.enabled;
    if (more) settings->policy.enabled = arena_printf(arena, "%s,%s", more, own ? own : "");
    settings->policy.ignores = is_muted;
    settings->policy.filter = settings;
}
