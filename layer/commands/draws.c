// Every command that runs shaders. It looks only at what has changed since the last one.
#include "draw_rules.h"
#include "interface_match/fault.h"
#include "layer/commands/graphics.h"
#include "layer/descriptors/sets.h"

Call *draw_call(Draw *draw) {
    if (!draw->has_call) {
        draw->call = call_in(draw->commands, &draw->command->names);
        draw->call.point = draw->point;
        draw->has_call = true;
    }
    return &draw->call;
}

uint64_t programs_key(const BindPoint *point) {
    uint64_t key = 0;
    EACH (const DrawNeeds *const, needs, point->programs, point->program_count) key += (*needs)->key;
    return key | 1;
}

static void say_nothing_is_bound(Check *check, const void *context) {
    const Draw *draw = context;
    static const char *const kinds[POINT_COUNT] = {"graphics", "compute", "ray tracing"};
    bool takes_shader = draw->command->point == POINT_COMPUTE && check->match.device->features.shaderObject;
    report_fault(&check->match,
                 FAULT(&rule_no_pipeline_bound, .vuid = takes_shader ? 10743 : 8606,
                       .help = "bind one in this command buffer, and again after vkCmdExecuteCommands"),
                 "no %s pipeline%s is bound", kinds[draw->command->point],
                 takes_shader ? " or shader object" : "");
}

static void list_programs(Draw *draw) {
    BindPoint *point = draw->point;
    point->programs[0] = point->pipeline.needs;
    point->program_count = point->pipeline.needs != NULL;
    if (point->pipeline.handle) return;
    bool has_shader = false;
    for (uint32_t stages = point->shader_stages; stages; stages &= stages - 1) {
        const BoundProgram *shader = &draw->commands->shaders[lowest_set_bit(stages)];
        has_shader |= shader->handle != 0;
        if (shader->needs) point->programs[point->program_count++] = shader->needs;
    }
    // With shader objects, the rules about each graphics stage say what is missing.
    if (has_shader || (draw->command->point == POINT_GRAPHICS &&
                       draw->commands->device->description->features.shaderObject))
        return;
    if (!judge_call(draw_call(draw), key_with_value(1, draw->command->point), say_nothing_is_bound, draw))
        draw->stays_dirty |= DIRTY_PROGRAMS;
}

// Some set or resource has gone since the bind point was last checked.
static NOINLINE void catch_up(CommandBuffer *commands, BindPoint *point, uint64_t destructions) {
    bool sets_have_gone = (uint32_t)destructions != (uint32_t)point->destructions;
    point->destructions = destructions;
    point->dirty |= DIRTY_SETS | DIRTY_PUSH;
    point->dirty_sets = UINT32_MAX;
    EACH (BoundSet, bound, point->sets, sets_have_gone ? point->set_count : 0)
        if (bound->source == SET_FROM_POOL && !find_same_set(commands->device, bound->handle, bound->serial))
            *bound = (BoundSet){.source = SET_FREED};
}

typedef struct Use {
    const Draw *draw;
    const DrawNeeds *needs;
    uint64_t detail;
} Use;

static void say_set_is_unfit(Check *check, const void *context) {
    const Use *use = context;
    const BoundSet *bound = &use->draw->point->sets[use->detail];
    if (bound->source == SET_FROM_POOL) mention_set(check, bound->set);
    check_bound_set(&check->match, use->needs, (uint32_t)use->detail, bound);
}

// Whether its descriptors can be judged though its key is another.
static NOINLINE bool judge_set_binding(Draw *draw, const DrawNeeds *needs, uint32_t number) {
    const BoundSet *bound = &draw->point->sets[number];
    uint64_t bound_key = bound->layout ? bound->layout->set_keys[number].compatible : 0;
    bool is_in_order = bound->source == SET_IN_BUFFER && bound_key == needs->sets[number].compatible_key;
    if (bound->source == SET_UNKNOWN || is_in_order) return false;
    const uint64_t parts[] = {(uint64_t)number << 16 | bound->source << 8 | bound->disturbed_by, bound_key,
                              needs->sets[number].compatible_key};
    uint64_t cause = key_with_bytes(programs_key(draw->point), parts, sizeof parts);
    if (draw->unfit_sets >> number & 1) return false;
    if (judge_call(draw_call(draw), cause, say_set_is_unfit, &(Use){draw, needs, number}))
        return bound->set && bound->set->layout->key == needs->program->layout->set_keys[number].own;
    draw->sets_stay_dirty |= 1U << number;
    draw->unfit_sets |= 1U << number;
    return false;
}

static void say_words_are_missing(Check *check, const void *context) {
    const Use *use = context;
    report_missing_push_words(&check->match, &use->draw->point->pushed, use->needs, use->detail);
}

static NOINLINE void judge_push_words(Draw *draw, const DrawNeeds *needs) {
    const PushedWords *pushed = &draw->point->pushed;
    uint64_t missing = missing_push_words(pushed, needs, &draw->invocation);
    // Another draw may read what this one does not.
    draw->stays_dirty |= DIRTY_PUSH;
    const uint64_t parts[] = {DIRTY_PUSH, (missing & (pushed->words | pushed->earlier_words)) != 0, missing};
    if (missing && is_first_in_call(draw_call(draw), key_with_bytes(1, parts, sizeof parts - sizeof missing)))
        judge_call(&draw->call, key_with_bytes(needs->key, parts, sizeof parts), say_words_are_missing,
                   &(Use){draw, needs, missing});
}

static void say_heaps_are_missing(Check *check, const void *context) {
    const Use *use = context;
    check_bound_heaps(&check->match, use->needs, (uint32_t)use->detail);
}

static NOINLINE void judge_rare_needs(Draw *draw, const DrawNeeds *needs, uint32_t dirty,
                                      uint32_t dirty_sets) {
    uint32_t heaps = draw->commands->heaps;
    if (needs->varying_count) judge_varying_needs(draw, needs, dirty_sets, dirty & DIRTY_PUSH);
    if (needs->address_count && dirty & DIRTY_PUSH) judge_addresses(draw, needs);
    if (!(needs->heaps & ~heaps)) return;
    draw->stays_dirty |= DIRTY_SETS;
    uint64_t cause = key_with_value(programs_key(draw->point), needs->heaps & ~heaps);
    if (is_first_in_call(draw_call(draw), cause))
        judge_call(&draw->call, cause, say_heaps_are_missing, &(Use){draw, needs, heaps});
}

static ALWAYS_INLINE void judge_program(Draw *draw, const DrawNeeds *needs, uint32_t dirty,
                                        uint32_t dirty_sets) {
    BindPoint *point = draw->point;
    for (uint32_t sets = dirty_sets & needs->set_mask; sets; sets &= sets - 1) {
        uint32_t number = lowest_set_bit(sets);
        const BoundSet *bound = &point->sets[number];
        const SetNeeds *set = &needs->sets[number];
        if (UNLIKELY(bound->key != set->compatible_key) && !judge_set_binding(draw, needs, number)) continue;
        uint64_t verdict = set->key + (point->destructions >> 32 << 1);
        if (UNLIKELY(atomic_load_explicit(verdict_slot(bound->set, set), memory_order_relaxed) != verdict))
            judge_set(draw, needs, number, verdict);
    }
    if (UNLIKELY(!has_pushed_all(&point->pushed, needs))) judge_push_words(draw, needs);
    if (needs->has_rare_needs) judge_rare_needs(draw, needs, dirty, dirty_sets);
}

// False if the command is to be withheld.
static NOINLINE bool check_draw(CommandBuffer *commands, const DrawCommand *command, bool runs) {
    BindPoint *point = &commands->points[command->point];
    uint64_t destructions =
        atomic_load_explicit(&commands->device->objects.destructions, memory_order_relaxed);
    if (UNLIKELY(destructions != point->destructions)) catch_up(commands, point, destructions);
    uint32_t dirty = LIKELY(point->checked_kind == command->kind) ? point->dirty : DIRTY_ALL;
    if (!dirty) return true;
    // Its call is left as it is, as clearing that would cost as much as the rest.
    Draw draw;
    draw.commands = commands;
    draw.point = point;
    draw.command = command;
    draw.invocation = (Invocation){.push_bytes = commands->push_bytes,
                                   .push_words = point->pushed.known,
                                   .runs = runs,
                                   .starts_at_zero = command->starts_at_zero};
    draw.stays_dirty = draw.sets_stay_dirty = draw.unfit_sets = 0;
    draw.has_call = false;
    uint32_t dirty_sets = point->dirty_sets;
    if (UNLIKELY(dirty & DIRTY_PROGRAMS)) {
        list_programs(&draw);
        dirty |= DIRTY_PUSH;
        dirty_sets = UINT32_MAX;
    }
    for (uint32_t i = 0; i < point->program_count; i++)
        judge_program(&draw, point->programs[i], dirty, dirty_sets);
    if (UNLIKELY(dirty & (DIRTY_PROGRAMS | DIRTY_GRAPHICS)) && command->point == POINT_GRAPHICS)
        judge_graphics(&draw);
    point->checked_kind = (uint8_t)command->kind;
    point->dirty = draw.stays_dirty | (draw.sets_stay_dirty ? DIRTY_SETS : 0);
    point->dirty_sets = draw.sets_stay_dirty;
    return !draw.has_call || !draw.call.is_withheld;
}

#define POINT_OF(kind)                                                                                       \
    ((kind) == DRAW_RAYS ? POINT_RAY_TRACING : (kind) == DRAW_WORKGROUPS ? POINT_COMPUTE : POINT_GRAPHICS)

#define DEFINE_HOOK(Name, subject, draw_kind, parameters, arguments, runs, from_zero)                        \
    static VKAPI_ATTR void VKAPI_CALL hook_##Name parameters {                                               \
        static const DrawCommand command = {.names = {"vk" #Name, subject},                                  \
                                            .kind = (draw_kind),                                             \
                                            .point = POINT_OF(draw_kind),                                    \
                                            .starts_at_zero = (from_zero)};                                  \
        CommandBuffer *commands = find_command_buffer(commandBuffer);                                        \
        if (UNLIKELY(!commands))                                                                             \
            find_device(commandBuffer)->next.Name arguments;                                                 \
        else if (LIKELY(check_draw(commands, &command, runs)))                                               \
            commands->device->next.Name arguments;                                                           \
    }

DRAW_COMMANDS(DEFINE_HOOK)

#define LIST_HOOK(Name, ...) HOOK(Name),

const Hook draw_hooks[] = {DRAW_COMMANDS(LIST_HOOK){0}};
