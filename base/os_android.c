// What Android has beyond POSIX.
#include "base/os_settings.h"
#include "base/text.h"

#include <android/log.h>
#include <sys/system_properties.h>

// Line by line, as logcat cuts a long entry short.
void os_write_debug_output(const char *text) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        __android_log_print(ANDROID_LOG_WARN, "Tenon", "%.*s", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

typedef struct PropertySearch {
    const char *prefix;
    char lines[8 << 10]; // an arena could jump out of the C library's callback
    size_t length;
} PropertySearch;

static void add_property(void *context, const char *name, const char *value, uint32_t serial) {
    (void)serial;
    PropertySearch *search = context;
    size_t prefix_length = strlen(search->prefix), room = sizeof search->lines - search->length;
    if (strncmp(name, search->prefix, prefix_length) != 0) return;
    int length = snprintf(search->lines + search->length, room, "%s=%s\n", name + prefix_length, value);
    if ((size_t)length < room) search->length += (size_t)length;
}

static void visit_property(const prop_info *property, void *search) {
    __system_property_read_callback(property, add_property, search);
}

const char *os_properties(Arena *arena, const char *prefix) {
    PropertySearch search = {.prefix = prefix};
    __system_property_foreach(visit_property, &search);
    return arena_printf(arena, "%.*s", (int)search.length, search.lines);
}
