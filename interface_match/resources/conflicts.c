// Bindings and push constant bytes that two variables take for different things.
#include "base/word_map.h"
#include "interface_match/fault.h"
#include "interface_match/linkage/names.h"
#include "interface_match/linkage/wording.h"
#include "interface_match/resources/block_difference.h"
#include "interface_match/resources/registers.h"
#include "interface_match/resources/resource_kind.h"
#include "interface_match/resources/resources.h"
#include "resources_rules.h"
#include "shader_val/specialize/spelling.h"

// Each user of a binding is compared with this many earlier ones, which covers a whole graphics pipeline.
enum { COMPARED_USERS = 4 };
// Many bindings can share one huge type, so only this many fields of a pipeline's blocks are compared.
enum { COMPARED_FIELDS = 1 << 20 };

// Two users of one binding, or of the push constants. The second is the later one.
typedef struct Sharing {
    const Match *match;
    Arena *arena;
    Block users[2];
    bool is_one_stage;
} Sharing;

static const ShaderVariable *variable_of(const Block *user) {
    return user->use->variable;
}

#define SHARING_FAULT(sharing, ...)                                                                          \
    FAULT(__VA_ARGS__, .stage = (sharing)->users[1].stage, .variable = variable_of(&(sharing)->users[1]),    \
          .other_stage = (sharing)->users[0].stage, .other_variable = variable_of(&(sharing)->users[0]))

static const char *heading(const Sharing *sharing, uint32_t side) {
    const Block *user = &sharing->users[side];
    const char *name = variable_name(variable_of(user));
    return arena_printf(sharing->arena, "%s %s", stage_name(user->stage->kind), name ? name : "block");
}

static const char *members_table(const Sharing *sharing, const BlockDifference *difference) {
    const char *const headings[2] = {heading(sharing, 0), heading(sharing, 1)};
    return difference_table(sharing->arena, sharing->users, headings, difference);
}

// Such as "`camera` of the vertex stage".
static const char *describe_user(const Sharing *sharing, uint32_t side) {
    const Block *user = &sharing->users[side];
    const char *name = variable_name(variable_of(user));
    const char *what =
        name ? arena_printf(sharing->arena, "`%s`", name)
        : user->member_count
            ? "a block"
            : arena_printf(sharing->arena, "a %s",
                           spell_type(sharing->arena, &user->stage->specialization, user->type));
    if (sharing->is_one_stage && side == 0) return what;
    return arena_printf(sharing->arena, "%s of the %s stage", what, stage_name(user->stage->kind));
}

static const char *field_type(const Sharing *sharing, const BlockDifference *difference, uint32_t side) {
    return spell_field_type(sharing->arena, &sharing->users[side], difference->fields[side],
                            difference->fields[!side]);
}

static const char *field_name(const Sharing *sharing, const BlockDifference *difference, uint32_t side) {
    return describe_field(sharing->arena, &sharing->users[side], difference->fields[side]);
}

static void report_drift(const Sharing *sharing, const BlockDifference *difference, const Rule *rule,
                         const char *block) {
    Arena *arena = sharing->arena;
    const Block *users = sharing->users;
    const char *views[2];
    for (uint32_t side = 0; side < 2; side++)
        views[side] =
            arena_printf(arena, "the %s stage has %s as %s at byte %u", stage_name(users[side].stage->kind),
                         field_name(sharing, difference, side), field_type(sharing, difference, side),
                         difference->fields[side]->bytes.start);

    const char *help = "declare the block in one file that both stages include";
    report_fault(sharing->match,
                 SHARING_FAULT(sharing, rule, .detail = members_table(sharing, difference), .help = help),
                 "two stages declare %s differently: %s, but %s", block, views[0], views[1]);
}

static StageResource resource_of(const Block *user) {
    return (StageResource){.stage = user->stage, .variable = variable_of(user)};
}

static const char *collision_help(const Sharing *sharing, bool are_blocks) {
    StageResource first = resource_of(&sharing->users[0]), second = resource_of(&sharing->users[1]);
    if (register_classes_differ(first, second)) return register_shift_help(sharing->arena, first, second);
    if (sharing->is_one_stage) return "give each its own binding";
    // Without names, a block that has drifted looks like two resources.
    if (are_blocks && (!sharing->users[0].type->name || !sharing->users[1].type->name))
        return "if they are one block, declare it alike in both stages; if not, give each its own binding";
    return "the stages of a pipeline share one numbering; give each resource its own binding";
}

// `difference` is NULL unless both are blocks that differ.
static void report_collision(const Sharing *sharing, const Rule *rule, const BlockDifference *difference) {
    const ShaderVariable *variable = variable_of(&sharing->users[1]);

    Table table = {.arena = sharing->arena, .columns = 2};
    table_add_row(&table, "stage", "declaration");
    EACH (const Block, user, sharing->users, 2)
        table_add_row(&table, stage_name(user->stage->kind),
                      spell_resource(sharing->arena, user->stage, variable_of(user)));
    const char *help = collision_help(sharing, difference);
    report_fault(
        sharing->match,
        SHARING_FAULT(sharing, rule,
                      .detail = difference ? members_table(sharing, difference) : table_render(&table),
                      .help = help),
        "%s and %s share set %u, binding %u%s", describe_user(sharing, 0), describe_user(sharing, 1),
        variable->set, variable->binding, difference ? ", with conflicting layouts" : "");
}

// Whether the layout has been found not to suit this variable, which says all there is to say.
static bool has_type_error(const Findings *findings, const Block *user) {
    ARRAY_EACH (const Finding *const, finding, findings->list)
        if ((*finding)->rule == &rule_descriptor_type_differs && (*finding)->stages == user->stage->kind &&
            (*finding)->word_offset == variable_of(user)->origin.word_offset)
            return true;
    return false;
}

// A block that holds nothing but arrays: the usual way to look at one buffer as floats, vectors or words.
static bool is_view(const Block *block) {
    EACH (const ShaderMember, member, block->members, block->member_count)
        if (!is_array_type(member->type)) return false;
    return true;
}

static bool may_be_named_as_view(const Block *user) {
    return is_generated_name(user->type->name) || is_generated_name(user->members->name) ||
           names_representation(user->type->name) || names_representation(user->members->name) ||
           names_representation(variable_of(user)->name);
}

// Unless their names show them to be two resources after all, as `weights` and `counts` do.
static bool are_views_of_one_buffer(const Block users[2]) {
    if (!is_view(&users[0]) || !is_view(&users[1])) return false;
    return may_be_named_as_view(&users[0]) || may_be_named_as_view(&users[1]) ||
           names_are_related(users[0].type->name, users[1].type->name) ||
           names_are_related(users[0].members->name, users[1].members->name) ||
           names_are_related(without_arrays(users[0].members->type)->name,
                             without_arrays(users[1].members->type)->name);
}

static const ShaderType *image_of(const Block *user) {
    const ShaderType *type = user->type;
    if (type && type->opcode == SpvOpTypeSampledImage) type = type->element;
    return type && type->opcode == SpvOpTypeImage ? type : NULL;
}

// Whether no one image view can back both. Translators declare a variable for each kind of view, and choose
// between them with a specialization constant.
static bool images_conflict(const Sharing *sharing) {
    const ShaderType *a = image_of(&sharing->users[0]), *b = image_of(&sharing->users[1]);
    if (!a || !b || (sharing->is_one_stage && sharing->users[0].stage->reflection->constant_count > 1))
        return false;
    return a->image.dim != b->image.dim || a->image.arrayed != b->image.arrayed ||
           a->image.multisampled != b->image.multisampled;
}

// A StructuredBuffer in t0 and a RWStructuredBuffer in u0 can have one layout, and are still two resources.
static bool buffer_registers_collide(const Block users[2]) {
    const char *first = variable_of(&users[0])->name, *second = variable_of(&users[1])->name;
    return users[0].member_count && users[1].member_count && first && second && strcmp(first, second) != 0 &&
           register_classes_differ(resource_of(&users[0]), resource_of(&users[1]));
}

static bool is_deliberate_alias(const Block *user) {
    const ShaderVariable *variable = variable_of(user);
    return !variable->type || is_array_type(variable->type) ||
           (variable->qualifiers.flags & QUALIFIER_ALIASED);
}

// True if the binding needs no more checking.
static bool check_shared_binding(const Sharing *sharing, uint32_t *budget) {
    const Block *users = sharing->users;
    const Findings *findings = sharing->match->findings;
    if (is_deliberate_alias(&users[0]) || is_deliberate_alias(&users[1])) return false;
    if (!can_share_descriptor(variable_of(&users[0]), variable_of(&users[1]))) {
        if (!has_type_error(findings, &users[0]) && !has_type_error(findings, &users[1]))
            report_collision(sharing, &rule_binding_collision, NULL);
        return true;
    }
    if (images_conflict(sharing) || buffer_registers_collide(users)) {
        report_collision(sharing, &rule_binding_collision, NULL);
        return true;
    }
    bool are_blocks = users[0].member_count && users[1].member_count;
    bool are_views = are_blocks && sharing->is_one_stage && are_views_of_one_buffer(users);
    BlockDifference difference =
        are_views ? (BlockDifference){0} : compare_blocks(sharing->arena, users, budget);
    if (difference.kind && difference.is_one_block && !sharing->is_one_stage) {
        report_drift(sharing, &difference, &rule_block_drift,
                     describe_resource(sharing->arena, users[1].stage, variable_of(&users[1])));
    } else if (difference.kind) {
        report_collision(sharing, &rule_binding_collision, &difference);
    } else if (sharing->is_one_stage && users[0].type->opcode == users[1].type->opcode &&
               findings_wants(findings, &rule_binding_shared)) {
        report_collision(sharing, &rule_binding_shared, NULL);
        return true;
    }
    return difference.kind || are_views;
}

typedef struct BindingUsers {
    Block first[COMPARED_USERS];
    uint32_t count;
    bool is_settled;
} BindingUsers;

static Sharing make_sharing(const Match *match, Block earlier, Block later) {
    return (Sharing){match, match->arena, {earlier, later}, earlier.stage == later.stage};
}

static void add_user(const Match *match, BindingUsers *users, Block user, uint32_t *budget) {
    for (uint32_t i = users->count; i-- > 0 && !users->is_settled;) {
        Sharing sharing = make_sharing(match, users->first[i], user);
        users->is_settled = check_shared_binding(&sharing, budget);
    }
    if (users->count < COMPARED_USERS) users->first[users->count++] = user;
}

static void check_bindings(const Match *match, const Stage *stages, uint32_t count) {
    size_t use_count = 0;
    EACH (const Stage, stage, stages, count) use_count += stage->entry ? stage->entry->use_count : 0;
    BindingUsers **bindings = ARENA_RAW(match->arena, BindingUsers *, use_count);
    WordMap indices = {0};
    uint32_t budget = COMPARED_FIELDS;
    EACH (const Stage, stage, stages, count) {
        // Heap mappings give each stage, and each kind of resource, a numbering of its own.
        if (!stage->entry || stage_uses_heaps(stage)) continue;
        EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count) {
            if (!uses_descriptor(use)) continue;
            uint32_t *index =
                word_map_at(match->arena, &indices, pair_key(use->variable->set + 1, use->variable->binding));
            if (!*index) {
                *index = indices.count;
                bindings[*index - 1] = ARENA_NEW(match->arena, BindingUsers, 1);
            }
            add_user(match, bindings[*index - 1], block_of(stage, use), &budget);
        }
    }
}

static void report_push_clash(const Sharing *sharing, const BlockDifference *difference) {
    const Field *const *fields = difference->fields;
    ByteRange shared = {MAX(fields[0]->bytes.start, fields[1]->bytes.start),
                        MIN(fields[0]->bytes.end, fields[1]->bytes.end)};
    const Block *users = sharing->users;

    const char *help =
        arena_printf(sharing->arena, "all stages share these bytes; start the %s stage's block at offset %u",
                     stage_name(users[1].stage->kind), saturate(round_up(block_bytes(&users[0]).end, 16)));
    report_fault(sharing->match,
                 SHARING_FAULT(sharing, &rule_push_constant_clash,
                               .detail = members_table(sharing, difference), .help = help),
                 "push constant bytes %s are %s (%s) in the %s stage, but %s (%s) in the %s stage",
                 spell_bytes(sharing->arena, shared), field_name(sharing, difference, 0),
                 field_type(sharing, difference, 0), stage_name(users[0].stage->kind),
                 field_name(sharing, difference, 1), field_type(sharing, difference, 1),
                 stage_name(users[1].stage->kind));
}

// Such as "the address `scene`, at byte 8 of the push constants,".
static const char *describe_address(Arena *arena, const Block *push_block, uint32_t offset) {
    for (uint32_t i = 0; i < push_block->member_count; i++)
        if (member_bytes(push_block, i).start == offset && push_block->members[i].name)
            return arena_printf(arena, "the pushed address %s", describe_member(arena, push_block, i));
    return arena_printf(arena, "the address at byte %u of the push constants", offset);
}

static bool check_pushed_struct(const Sharing *sharing, const Block *push_block, uint32_t *budget) {
    const Block *users = sharing->users;
    if (are_views_of_one_buffer(users) && !names_are_related(users[0].type->name, users[1].type->name))
        return true;
    BlockDifference difference = compare_blocks(sharing->arena, users, budget);
    if (!difference.kind) return true;
    const char *address =
        describe_address(sharing->arena, push_block, variable_of(&users[1])->qualifiers.offset);
    const char *name = variable_name(variable_of(&users[1]));
    report_drift(sharing, &difference, &rule_address_block_drift,
                 arena_printf(sharing->arena, "the struct %s%s%sbehind %s", name ? "`" : "", name ? name : "",
                              name ? "` " : "", address));
    return false;
}

// A stage that sees one address as several structs casts it on purpose.
static bool is_only_struct(const EntryPoint *entry, const VariableUse *use) {
    EACH (const VariableUse, other, entry->pushed_structs, entry->pushed_struct_count)
        if (other != use && other->variable->qualifiers.offset == use->variable->qualifiers.offset)
            return false;
    return true;
}

// False after a report.
static bool check_pushed_structs(const Match *match, const Block push_blocks[2], uint32_t *budget) {
    const EntryPoint *first = push_blocks[0].stage->entry, *second = push_blocks[1].stage->entry;
    EACH (const VariableUse, a, first->pushed_structs, first->pushed_struct_count)
        EACH (const VariableUse, b, second->pushed_structs, second->pushed_struct_count) {
            if (a->variable->qualifiers.offset != b->variable->qualifiers.offset ||
                !is_only_struct(first, a) || !is_only_struct(second, b))
                continue;
            Sharing sharing =
                make_sharing(match, block_of(push_blocks[0].stage, a), block_of(push_blocks[1].stage, b));
            if (!check_pushed_struct(&sharing, &push_blocks[1], budget)) return false;
        }
    return true;
}

static void check_push_blocks(const Match *match, const Stage *stages, uint32_t count) {
    Block earlier[COMPARED_USERS];
    uint32_t earlier_count = 0, budget = COMPARED_FIELDS;
    EACH (const Stage, stage, stages, count) {
        const VariableUse *use = stage->entry ? push_block_of(stage) : NULL;
        if (!use || declares_capability(stage->reflection, SpvCapabilityPushConstantBanksNV)) continue;
        Block block = block_of(stage, use);
        EACH (const Block, other, earlier, earlier_count) {
            Sharing sharing = make_sharing(match, *other, block);
            BlockDifference difference = compare_blocks(match->arena, sharing.users, &budget);
            if (!difference.kind && !check_pushed_structs(match, sharing.users, &budget)) return;
            if (!difference.kind) continue;
            bool is_drift = difference.is_one_block || difference.kind == DIFFERENCE_PLACE;
            if (is_drift)
                report_drift(&sharing, &difference, &rule_block_drift, "the push constant block");
            else
                report_push_clash(&sharing, &difference);
            return;
        }
        if (earlier_count < COMPARED_USERS) earlier[earlier_count++] = block;
    }
}

// Stable, so that a ray tracing pipeline's stages of one kind keep their order.
static const Stage *in_pipeline_order(Arena *arena, const Stage *stages, uint32_t count) {
    Stage *ordered = ARENA_RAW(arena, Stage, count);
    uint32_t next = 0;
    VkShaderStageFlags kinds = 0;
    EACH (const Stage, stage, stages, count) kinds |= stage->kind;
    while (kinds) {
        VkShaderStageFlags early = kinds & ~(VkShaderStageFlags)VK_SHADER_STAGE_FRAGMENT_BIT;
        VkShaderStageFlags kind = early ? early & -early : kinds;
        EACH (const Stage, stage, stages, count)
            if (stage->kind == kind) ordered[next++] = *stage;
        kinds &= ~kind;
    }
    while (next < count) ordered[next++] = (Stage){0};
    return ordered;
}

void check_resource_conflicts(const Match *match, const Stage *stages, uint32_t count) {
    const Stage *ordered = count > 1 ? in_pipeline_order(match->arena, stages, count) : stages;
    check_bindings(match, ordered, count);
    check_push_blocks(match, ordered, count);
}
