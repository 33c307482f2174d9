#include "cli/command.h"
#include "cli/pipeline/json.h"
#include "cli/pipeline/layout_file.h"
#include "cli/pipeline/words.h"

#include "base/word_map.h"

#include <errno.h>

enum { SIZE_LIMIT_MIB = 4 };

// A value of the file, and the keys that lead to it.
typedef struct Node {
    Arena *arena;
    const char *path, *key;
    json_t *value; // NULL if the key is absent
} Node;

static _Noreturn void refuse(Node node, const char *format, ...) PRINTF_LIKE(2);

static void refuse(Node node, const char *format, ...) {
    Text cause = {.arena = node.arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&cause, format, arguments);
    va_end(arguments);
    give_up("%s: %s %s", node.path, *node.key ? arena_printf(node.arena, "`%s`", node.key) : "the file",
            text_string(&cause));
}

static Node member(Node object, const char *key) {
    return (Node){object.arena, object.path,
                  *object.key ? arena_printf(object.arena, "%s.%s", object.key, key) : key,
                  json_object_get(object.value, key)};
}

static Node element(Node array, size_t index) {
    return (Node){array.arena, array.path, arena_printf(array.arena, "%s[%zu]", array.key, index),
                  json_array_get(array.value, index)};
}

static void require(Node node, bool is_right, const char *what) {
    if (!node.value) refuse(node, "is missing; it must be %s", what);
    if (!is_right) refuse(node, "must be %s", what);
}

// `keys` ends in NULL.
static void require_object(Node node, const char *const *keys) {
    require(node, json_is_object(node.value), "an object");
    const char *key;
    json_t *value;
    json_object_foreach(node.value, key, value) {
        const char *const *known = keys;
        while (*known && strcmp(*known, key) != 0) known++;
        if (*known) continue;
        Text list = {.arena = node.arena};
        for (known = keys; *known; known++) {
            text_separate(&list, ", ");
            text_append(&list, *known);
        }
        refuse(member(node, key), "is an unknown key; the keys here are %s", text_string(&list));
    }
}

static uint32_t read_number(Node node, uint32_t maximum) {
    json_int_t number = json_integer_value(node.value);
    require(node, json_is_integer(node.value) && number >= 0 && number <= maximum,
            arena_printf(node.arena, "a whole number from 0 to %u", maximum));
    return (uint32_t)number;
}

static uint32_t read_number_or(Node node, uint32_t fallback) {
    return node.value ? read_number(node, UINT32_MAX) : fallback;
}

static size_t optional_array_size(Node node) {
    if (node.value) require(node, json_is_array(node.value), "an array");
    return json_array_size(node.value);
}

static VkShaderStageFlags read_stage(Node node) {
    VkShaderStageFlags stages = json_is_string(node.value) ? stages_named(json_string_value(node.value)) : 0;
    if (!stages) require(node, false, arena_printf(node.arena, "one of %s", list_stage_words(node.arena)));
    return stages;
}

static VkShaderStageFlags read_stages(Node node) {
    require(node, json_is_array(node.value), "an array of stages, such as [\"vertex\", \"fragment\"]");
    VkShaderStageFlags stages = 0;
    for (size_t i = 0; i < json_array_size(node.value); i++) stages |= read_stage(element(node, i));
    return stages;
}

static VkDescriptorType read_type(Node node) {
    VkDescriptorType type =
        descriptor_type_named(json_is_string(node.value) ? json_string_value(node.value) : "");
    if (type == VK_DESCRIPTOR_TYPE_MAX_ENUM)
        require(node, false, arena_printf(node.arena, "one of %s", list_descriptor_words(node.arena)));
    return type;
}

static void read_sets(Node list, PipelineLayout *layout) {
    static const char *const keys[] = {"set", "binding", "type", "count", "stages", "name", NULL};
    Arena *arena = list.arena;
    typedef ARRAY(LayoutBinding) BindingArray;
    BindingArray *bindings = ARENA_NEW(arena, BindingArray, LAYOUT_FILE_LAST_SET + 1);
    WordMap places = {0};
    for (uint32_t i = 0; i < optional_array_size(list); i++) {
        Node item = element(list, i);
        require_object(item, keys);
        uint32_t set = read_number(member(item, "set"), LAYOUT_FILE_LAST_SET);
        LayoutBinding binding = {.binding = read_number(member(item, "binding"), UINT32_MAX)};
        binding.type = read_type(member(item, "type"));
        binding.count = read_number_or(member(item, "count"), 1);
        binding.stages = read_stages(member(item, "stages"));
        uint32_t *earlier = word_map_at(arena, &places, pair_key(set + 1, binding.binding));
        if (*earlier)
            refuse(item, "repeats set %u, binding %u of `%s`", set, binding.binding,
                   element(list, *earlier - 1).key);
        *earlier = i + 1;
        ARRAY_PUSH(arena, bindings[set], binding);
        layout->set_count = MAX(layout->set_count, set + 1);
    }
    const SetLayout **sets = ARENA_RAW(arena, const SetLayout *, layout->set_count);
    for (uint32_t number = 0; number < layout->set_count; number++) {
        sort_bindings(bindings[number].items, bindings[number].count);
        SetLayout set = {.binding_count = bindings[number].count, .bindings = bindings[number].items};
        sets[number] = ARENA_COPY(arena, &set, 1);
    }
    layout->sets = sets;
}

static void read_push_ranges(Node list, PipelineLayout *layout) {
    static const char *const keys[] = {"offset", "size", "stages", NULL};
    layout->push_range_count = optional_array_size(list);
    VkPushConstantRange *ranges = ARENA_RAW(list.arena, VkPushConstantRange, layout->push_range_count);
    for (uint32_t i = 0; i < layout->push_range_count; i++) {
        Node item = element(list, i);
        require_object(item, keys);
        ranges[i].offset = read_number_or(member(item, "offset"), 0);
        ranges[i].size = read_number(member(item, "size"), UINT32_MAX);
        ranges[i].stageFlags = read_stages(member(item, "stages"));
    }
    layout->push_ranges = ranges;
}

static json_t *parse_file(Arena *arena, const char *path) {
    FileContents file;
    if (!os_read_file(arena, strcmp(path, "-") == 0 ? NULL : path, (size_t)SIZE_LIMIT_MIB << 20, &file)) {
        if (errno == EFBIG) give_up("%s: larger than the limit of %d MiB", path, SIZE_LIMIT_MIB);
        give_up("cannot read `%s`: %s", path, strerror(errno));
    }
    // Windows editors start a file with a byte order mark.
    if (strncmp(file.bytes, "\xff\xfe", 2) == 0 || strncmp(file.bytes, "\xfe\xff", 2) == 0)
        give_up("%s: the file is UTF-16; save it as UTF-8", path);
    size_t skipped = strncmp(file.bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
    json_error_t error;
    json_t *root = json_loadb(file.bytes + skipped, file.size - skipped, JSON_REJECT_DUPLICATES, &error);
    if (!root) give_up("%s:%d: not valid JSON: %s", path, error.line, error.text);
    return root;
}

const PipelineLayout *read_layout_file(Arena *arena, const char *path) {
    static const char *const keys[] = {"version", "bindings", "push_constants", NULL};
    Node root = {arena, path, "", parse_file(arena, path)};
    require(root, json_is_object(root.value), "an object");
    // First, since a later version may have other keys.
    Node version = member(root, "version");
    require(version, json_integer_value(version.value) == LAYOUT_FILE_VERSION,
            arena_printf(arena, "%d, the only version that this release reads", LAYOUT_FILE_VERSION));
    require_object(root, keys);
    PipelineLayout *layout = ARENA_NEW(arena, PipelineLayout, 1);
    read_sets(member(root, "bindings"), layout);
    read_push_ranges(member(root, "push_constants"), layout);
    return layout;
}
