#include "cli/command.h"
#include "cli/pipeline/json.h"
#include "cli/pipeline/layout_file.h"
#include "cli/pipeline/words.h"
#include "interface_match/resources/block_layout.h"
#include "interface_match/resources/resource_kind.h"
#include "shader_val/specialize/spelling.h"

#include <stdlib.h>

typedef struct User {
    const Stage *stage;
    const ShaderVariable *variable;
    uint32_t order;
} User;

typedef ARRAY(User) UserArray;

enum { STAGE_BITS = 32 };

// What the stages ask of a layout.
typedef struct Needs {
    UserArray users;
    ByteRange push_bytes[STAGE_BITS]; // by the stage's bit; empty if it has no push constants
} Needs;

static bool same_binding(const User *a, const User *b) {
    return a->variable->set == b->variable->set && a->variable->binding == b->variable->binding;
}

static int compare_users(const void *left, const void *right) {
    const User *a = left, *b = right;
    if (same_binding(a, b)) return (a->order > b->order) - (a->order < b->order);
    if (a->variable->set != b->variable->set) return a->variable->set < b->variable->set ? -1 : 1;
    return a->variable->binding < b->variable->binding ? -1 : 1;
}

static void add_needs(Arena *arena, Needs *needs, const Stage *stage) {
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count)
        if (uses_descriptor(use))
            ARRAY_PUSH(arena, needs->users, (User){stage, use->variable, needs->users.count});
    const VariableUse *push = push_block_of(stage);
    if (!push) return;
    Block block = block_of(stage, push);
    ByteRange bytes = push_range_bytes(&block), *all = &needs->push_bytes[__builtin_ctz(stage->kind)];
    *all = all->end ? (ByteRange){MIN(all->start, bytes.start), MAX(all->end, bytes.end)} : bytes;
}

static json_t *stages_json(VkShaderStageFlags stages) {
    json_t *words = json_array();
    for (; stages; stages &= stages - 1)
        json_array_append_new(words, json_string(stage_word(stages & -stages)));
    return words;
}

// NULL if the type suits them all.
static const User *first_unsuited(UserArray users, VkDescriptorType type) {
    ARRAY_EACH (const User, user, users)
        if (!descriptor_suits(type, user->variable)) return user;
    return NULL;
}

// VK_DESCRIPTOR_TYPE_MAX_ENUM if the users collide. Arrays of several kinds on one binding are a bindless
// heap.
static VkDescriptorType type_for(UserArray users) {
    VkDescriptorType plainest = VK_DESCRIPTOR_TYPE_MAX_ENUM;
    bool are_arrays = true;
    ARRAY_EACH (const User, user, users) {
        if (plainest == VK_DESCRIPTOR_TYPE_MAX_ENUM) plainest = natural_descriptor_type(user->variable);
        are_arrays &= !user->variable->type || is_array_type(user->variable->type);
    }
    if (plainest == VK_DESCRIPTOR_TYPE_MAX_ENUM) return VK_DESCRIPTOR_TYPE_MUTABLE_EXT;
    if (!first_unsuited(users, plainest)) return plainest;
    if (!first_unsuited(users, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER))
        return VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    return are_arrays ? VK_DESCRIPTOR_TYPE_MUTABLE_EXT : VK_DESCRIPTOR_TYPE_MAX_ENUM;
}

static const char *describe_user(Arena *arena, const User *user) {
    return arena_printf(arena, "%s of the %s stage", describe_resource(arena, user->stage, user->variable),
                        stage_name(user->stage->kind));
}

// NULL after a complaint.
static json_t *binding_json(Arena *arena, UserArray users) {
    const ShaderVariable *first = users.items->variable;
    if (first->set > LAYOUT_FILE_LAST_SET) {
        complain("no layout was written: %s is past set %d", describe_user(arena, users.items),
                 LAYOUT_FILE_LAST_SET);
        return NULL;
    }
    VkDescriptorType type = type_for(users);
    if (type == VK_DESCRIPTOR_TYPE_MAX_ENUM) {
        const User *other = first_unsuited(users, natural_descriptor_type(first));
        complain("no layout was written: no descriptor type suits both %s and %s",
                 describe_user(arena, users.items),
                 describe_user(arena, other ? other : &users.items[users.count - 1]));
        return NULL;
    }
    uint32_t count = 1;
    VkShaderStageFlags stages = 0;
    ARRAY_EACH (const User, user, users) {
        count = MAX(count, descriptor_count(&user->stage->specialization, user->variable));
        stages |= user->stage->kind;
    }
    return json_pack("{sI sI ss sI so ss*}", "set", (json_int_t)first->set, "binding",
                     (json_int_t)first->binding, "type", descriptor_word(type), "count", (json_int_t)count,
                     "stages", stages_json(stages), "name", variable_name(first));
}

static json_t *bindings_json(Arena *arena, UserArray users) {
    if (users.count) qsort(users.items, users.count, sizeof *users.items, compare_users);
    json_t *bindings = json_array();
    for (uint32_t next = 0; next < users.count;) {
        UserArray sharing = {&users.items[next]};
        for (; next < users.count && same_binding(sharing.items, &users.items[next]); next++) sharing.count++;
        json_t *binding = binding_json(arena, sharing);
        if (!binding) return NULL;
        json_array_append_new(bindings, binding);
    }
    return bindings;
}

// A stage may be in one range only, so stages share a range where they need the same bytes.
static json_t *push_ranges_json(const Needs *needs) {
    json_t *ranges = json_array();
    VkShaderStageFlags written = 0;
    for (uint32_t bit = 0; bit < STAGE_BITS; bit++) {
        ByteRange bytes = needs->push_bytes[bit];
        if (!bytes.end || written >> bit & 1) continue;
        VkShaderStageFlags stages = 0;
        for (uint32_t other = bit; other < STAGE_BITS; other++)
            if (same_bytes(bytes, needs->push_bytes[other])) stages |= 1U << other;
        written |= stages;
        json_array_append_new(ranges,
                              json_pack("{sI sI so}", "offset", (json_int_t)bytes.start, "size",
                                        (json_int_t)bytes.end - bytes.start, "stages", stages_json(stages)));
    }
    return ranges;
}

// One item a line, which is easier to edit and to compare than Jansson's indentation.
static void append_list(Text *text, const char *key, const json_t *items) {
    text_printf(text, ",\n  \"%s\": [", key);
    for (size_t i = 0; i < json_array_size(items); i++)
        text_printf(text, "%s\n    %s", i ? "," : "", json_dumps(json_array_get(items, i), 0));
    text_append(text, json_array_size(items) ? "\n  ]" : "]");
}

const char *layout_file_for(const Shaders *shaders) {
    Arena *arena = shaders->arena;
    Needs needs = {0};
    ARRAY_EACH (const ShaderFile, file, shaders->files)
        ARRAY_EACH (const Stage, stage, file->stages)
            if (stage->entry) add_needs(arena, &needs, stage);
    json_t *bindings = bindings_json(arena, needs.users);
    if (!bindings) return NULL;
    Text text = {.arena = arena};
    text_printf(&text, "{\n  \"version\": %d", LAYOUT_FILE_VERSION);
    append_list(&text, "bindings", bindings);
    append_list(&text, "push_constants", push_ranges_json(&needs));
    text_append(&text, "\n}\n");
    return text_string(&text);
}
