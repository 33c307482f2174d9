#include "base/json/json.h"
#include "cli/command.h"
#include "cli/pipeline/layout_file.h"
#include "cli/pipeline/words.h"

#include "base/word_map.h"

enum { SIZE_LIMIT_MIB = 4 };

// A value of the file, and the keys that lead to it.
typedef struct Node {
    Arena *arena;
    const char *path, *key;
    const Json *value; // NULL if the key is absent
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
                  json_member(object.value, key)};
}

static const char *element_key(Node array, uint32_t index) {
    return arena_printf(array.arena, "%s[%u]", array.key, index);
}

static Node element(Node array, uint32_t index, const Json *value) {
    return (Node){array.arena, array.path, element_key(array, index), value};
}

static void require(Node node, bool is_right, const char *what) {
    if (!node.value) refuse(node, "is missing; it must be %s", what);
    if (!is_right) refuse(node, "must be %s", what);
}

// `keys` ends in NULL.
static void require_object(Node node, const char *const *keys) {
    require(node, json_is(node.value, JSON_OBJECT), "an object");
    JSON_EACH (value, node.value) {
        const char *const *known = keys;
        while (*known && strcmp(*known, value->key) != 0) known++;
        if (*known) continue;
        Text list = {.arena = node.arena};
        for (known = keys; *known; known++) {
            text_separate(&list, ", ");
            text_append(&list, *known);
        }
        refuse(member(node, value->key), "is an unknown key; the keys here are %s", text_string(&list));
    }
}

static uint32_t read_number(Node node, uint32_t maximum) {
    uint64_t number = json_unsigned_or(node.value, UINT64_MAX);
    require(node, number <= maximum, arena_printf(node.arena, "a whole number from 0 to %u", maximum));
    return (uint32_t)number;
}

static uint32_t read_number_or(Node node, uint32_t fallback) {
    return node.value ? read_number(node, UINT32_MAX) : fallback;
}

static const Json *optional_array(Node node) {
    if (node.value) require(node, json_is(node.value, JSON_ARRAY), "an array");
    return node.value;
}

static VkShaderStageFlags read_stage(Node node) {
    VkShaderStageFlags stages = stages_named(json_string_or(node.value, ""));
    if (!stages) require(node, false, arena_printf(node.arena, "one of %s", list_stage_words(node.arena)));
    return stages;
}

static VkShaderStageFlags read_stages(Node node) {
    require(node, json_is(node.value, JSON_ARRAY), "an array of stages, such as [\"vertex\", \"fragment\"]");
    VkShaderStageFlags stages = 0;
    uint32_t count = 0;
    JSON_EACH (value, node.value) stages |= read_stage(element(node, count++, value));
    return stages;
}

static VkDescriptorType read_type(Node node) {
    VkDescriptorType type = descriptor_type_named(json_string_or(node.value, ""));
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
    uint32_t count = 0;
    JSON_EACH (value, optional_array(list)) {
        Node item = element(list, count++, value);
        require_object(item, keys);
        uint32_t set = read_number(member(item, "set"), LAYOUT_FILE_LAST_SET);
        LayoutBinding binding = {.binding = read_number(member(item, "binding"), UINT32_MAX)};
        binding.type = read_type(member(item, "type"));
        binding.count = read_number_or(member(item, "count"), 1);
        binding.stages = read_stages(member(item, "stages"));
        uint32_t *earlier = word_map_at(arena, &places, pair_key(set + 1, binding.binding));
        if (*earlier)
            refuse(item, "repeats set %u, binding %u of `%s`", set, binding.binding,
                   element_key(list, *earlier - 1));
        *earlier = count;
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
    ARRAY(VkPushConstantRange) ranges = {0};
    JSON_EACH (value, optional_array(list)) {
        Node item = element(list, ranges.count, value);
        require_object(item, keys);
        VkPushConstantRange range = {.offset = read_number_or(member(item, "offset"), 0)};
        range.size = read_number(member(item, "size"), UINT32_MAX);
        range.stageFlags = read_stages(member(item, "stages"));
        ARRAY_PUSH(list.arena, ranges, range);
    }
    layout->push_range_count = ranges.count;
    layout->push_ranges = ranges.items;
}

static const Json *parse_file(Arena *arena, const char *path) {
    const char *trouble;
    const Json *root = json_read_file(arena, path, SIZE_LIMIT_MIB, &trouble);
    if (!root) give_up("%s", trouble);
    const Json *repeated = json_repeated_key(arena, root);
    if (repeated) give_up("%s:%u: not valid JSON: duplicate key `%s`", path, repeated->line, repeated->key);
    return root;
}

const PipelineLayout *read_layout_file(Arena *arena, const char *path) {
    static const char *const keys[] = {"version", "bindings", "push_constants", NULL};
    Node root = {arena, path, "", parse_file(arena, path)};
    require(root, json_is(root.value, JSON_OBJECT), "an object");
    // First, since a later version may have other keys.
    Node version = member(root, "version");
    require(version, json_unsigned_or(version.value, 0) == LAYOUT_FILE_VERSION,
            arena_printf(arena, "%d, the only version that this release reads", LAYOUT_FILE_VERSION));
    require_object(root, keys);
    PipelineLayout *layout = ARENA_NEW(arena, PipelineLayout, 1);
    read_sets(member(root, "bindings"), layout);
    read_push_ranges(member(root, "push_constants"), layout);
    return layout;
}
