#include "base/json/json.h"
#include "cli/command.h"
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
    ByteRange bytes = push_range_bytes(&block), *all = &needs->push_bytes[lowest_set_bit(stage->kind)];
    *all = all->end ? (ByteRange){MIN(all->start, bytes.start), MAX(all->end, bytes.end)} : bytes;
}

static Json *stages_json(Arena *arena, VkShaderStageFlags stages) {
    Json *words = json_new(arena, JSON_ARRAY);
    for (; stages; stages &= stages - 1)
        json_append(words, json_new_string(arena, stage_word(stages & -stages)));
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
static Json *binding_json(Arena *arena, UserArray users) {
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
    Json *binding = json_new(arena, JSON_OBJECT);
    json_put_unsigned(arena, binding, "set", first->set);
    json_put_unsigned(arena, binding, "binding", first->binding);
    json_put_string(arena, binding, "type", descriptor_word(type));
    json_put_unsigned(arena, binding, "count", count);
    json_put(binding, "stages", stages_json(arena, stages));
    if (variable_name(first)) json_put_string(arena, binding, "name", variable_name(first));
    return binding;
}

static Json *bindings_json(Arena *arena, UserArray users) {
    if (users.count) qsort(users.items, users.count, sizeof *users.items, compare_users);
    Json *bindings = json_new(arena, JSON_ARRAY);
    for (uint32_t next = 0; next < users.count;) {
        UserArray sharing = {&users.items[next]};
        for (; next < users.count && same_binding(sharing.items, &users.items[next]); next++) sharing.count++;
        Json *binding = binding_json(arena, sharing);
        if (!binding) return NULL;
        json_append(bindings, binding);
    }
    return bindings;
}

// A stage may be in one range only, so stages share a range where they need the same bytes.
static Json *push_ranges_json(Arena *arena, const Needs *needs) {
    Json *ranges = json_new(arena, JSON_ARRAY);
    VkShaderStageFlags written = 0;
    for (uint32_t bit = 0; bit < STAGE_BITS; bit++) {
        ByteRange bytes = needs->push_bytes[bit];
        if (!bytes.end || written >> bit & 1) continue;
        VkShaderStageFlags stages = 0;
        for (uint32_t other = bit; other < STAGE_BITS; other++)
            if (same_bytes(bytes, needs->push_bytes[other])) stages |= 1U << other;
        written |= stages;
        Json *range = json_append(ranges, json_new(arena, JSON_OBJECT));
        json_put_unsigned(arena, range, "offset", bytes.start);
        json_put_unsigned(arena, range, "size", bytes.end - bytes.start);
        json_put(range, "stages", stages_json(arena, stages));
    }
    return ranges;
}

// One item a line, which is easy to edit and to compare.
static void append_list(Text *text, const char *key, const Json *items) {
    text_printf(text, ",\n  \"%s\": [", key);
    JSON_EACH (item, items)
        text_printf(text, "\n    %s%s", json_text(text->arena, item), item->next ? "," : "\n  ");
    text_append(text, "]");
}

const char *layout_file_for(const Shaders *shaders) {
    Arena *arena = shaders->arena;
    Needs needs = {0};
    ARRAY_EACH (const ShaderFile, file, shaders->files)
        ARRAY_EACH (const Stage, stage, file->stages)
            if (stage->entry) add_needs(arena, &needs, stage);
    Json *bindings = bindings_json(arena, needs.users);
    if (!bindings) return NULL;
    Text text = {.arena = arena};
    text_printf(&text, "{\n  \"version\": %d", LAYOUT_FILE_VERSION);
    append_list(&text, "bindings", bindings);
    append_list(&text, "push_constants", push_ranges_json(arena, &needs));
    text_append(&text, "\n}\n");
    return text_string(&text);
}
