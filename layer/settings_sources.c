#include "layer/settings_sources.h"

#include "base/os.h"
#include "notices_rules.h"

#include <errno.h>

#define FILE_NAME "vk_layer_settings.txt"

enum { FILE_SIZE_LIMIT = 4 << 20 };

// In the order of the Khronos layers, so that all read the same file. NULL if there is none.
static const char *find_settings_file(Arena *arena) {
    const char *home = os_environment("HOME"), *data = os_environment("XDG_DATA_HOME");
    if (!data && home) data = arena_printf(arena, "%s/.local/share", home);
    const char *path = data ? arena_printf(arena, "%s/vulkan/settings.d/" FILE_NAME, data) : NULL;
    if (path && os_exists(path)) return path;
    path = os_environment("VK_LAYER_SETTINGS_PATH");
    if (path && os_is_directory(path)) path = arena_printf(arena, "%s/" FILE_NAME, path);
    if (path && os_exists(path)) return path;
    return os_exists(FILE_NAME) ? FILE_NAME : path;
}

void load_settings(Settings *settings, Findings *problems, const VkInstanceCreateInfo *info) {
    Arena *arena = problems->arena;
    read_chained_settings(settings, problems, info->pNext);
    const char *path = find_settings_file(arena);
    FileContents contents;
    if (path && os_read_file(arena, path, FILE_SIZE_LIMIT, &contents)) {
        read_settings_text(settings, problems, path, contents.bytes, contents.size);
    } else if (path) {
        const char *cause = strerror(errno);
        findings_add(problems, &(Finding){.rule = &rule_settings_file_unreadable},
                     "cannot read the settings in `%s`: %s", printable(arena, path), cause);
    }
    read_settings_variables(settings, problems, os_environment_variables());
}
