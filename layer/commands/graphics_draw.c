// A draw against the graphics state.
#include "interface_match/passed_checks.h"
#include "layer/commands/graphics.h"
#include "layer/descriptors/resources.h"

typedef struct Judgement {
    const GraphicsDrawCheck *check;
    const GraphicsDraw *draw;
} Judgement;

static void run_judgement(Check *check, const void *context) {
    const Judgement *judgement = context;
    check->match.kind = judgement->draw->pipeline ? PROGRAM_GRAPHICS : PROGRAM_SHADER_OBJECT;
    judgement->check->run(&check->match, judgement->draw);
}

typedef struct ForeignView {
    const DescriptorNeed *need;
    const Descriptor *descriptor;
    uint32_t attachments;
} ForeignView;

static void say_view_is_foreign(Check *check, const void *context) {
    const ForeignView *foreign = context;
    mention_resource(check, foreign->descriptor->resource, foreign->descriptor->generation);
    report_foreign_input_view(&check->match, foreign->need->stage, foreign->need->variable,
                              foreign->attachments);
}

static bool is_view_of_attachment(const CommandBuffer *commands, const Resource *view, uint32_t attachments) {
    for (; attachments; attachments &= attachments - 1) {
        const Resource *own = commands->attachment_views[lowest_set_bit(attachments)];
        if (!own || !own->parent || (own->parent == view->parent && own->facts.format == view->facts.format))
            return true;
    }
    return false;
}

// These depend on the contents of sets, which no key covers, so they are judged at each draw.
static NOINLINE void judge_input_views(Draw *draw, const DrawNeeds *needs) {
    draw->stays_dirty |= DIRTY_GRAPHICS;
    for (uint32_t sets = needs->set_mask; sets; sets &= sets - 1) {
        const SetNeeds *set = &needs->sets[lowest_set_bit(sets)];
        const BoundSet *bound = &draw->point->sets[lowest_set_bit(sets)];
        if (bound->key != set->compatible_key) continue;
        EACH (const DescriptorNeed, need, set->items, set->count) {
            uint64_t element = need->element.constant;
            if (need->binding->type != VK_DESCRIPTOR_TYPE_INPUT_ATTACHMENT ||
                need->flags & NEED_ANY_ELEMENT || element >= need->count)
                continue;
            const Descriptor *descriptor = &bound->set->descriptors[need->first + element];
            uint32_t index =
                need->variable->index == ABSENT ? ABSENT : need->variable->index + (uint32_t)element;
            uint32_t attachments = attachments_of_input(&draw->commands->graphics.rendering, index);
            const Resource *view = descriptor->resource;
            if (!attachments || !view || generation_of(view) != descriptor->generation || !view->parent ||
                is_view_of_attachment(draw->commands, view, attachments))
                continue;
            uint64_t cause =
                key_with_value(needs->key, (uint64_t)need->variable->origin.word_offset << 32 | attachments);
            judge_call(draw_call(draw), cause, say_view_is_foreign,
                       &(ForeignView){need, descriptor, attachments});
        }
    }
}

// False if what is bound is not known.
static bool describe_draw(const Draw *draw, GraphicsDraw *described) {
    const BindPoint *point = draw->point;
    if (point->pipeline.handle) {
        described->pipeline = point->pipeline.needs ? point->pipeline.needs->program->graphics : NULL;
        return described->pipeline;
    }
    described->named_stages = point->shader_stages;
    for (uint32_t stages = point->shader_stages; stages; stages &= stages - 1) {
        uint32_t slot = lowest_set_bit(stages);
        const BoundProgram *shader = &draw->commands->shaders[slot];
        if (shader->handle) described->shader_stages |= 1U << slot;
        if (shader->needs) described->shaders[slot] = shader->needs->program;
    }
    return draw->commands->device->description->features.shaderObject;
}

void judge_graphics(Draw *draw) {
    CommandBuffer *commands = draw->commands;
    GraphicsDraw described = {.state = &commands->graphics,
                              .draws_meshes = draw->command->kind == DRAW_MESHES};
    if (draw->command->kind == DRAW_CLUSTERS || !describe_draw(draw, &described)) return;
    prepare_graphics_draw(&described);
    for (uint32_t i = 0; i < GRAPHICS_DRAW_CHECK_COUNT; i++) {
        const GraphicsDrawCheck *check = graphics_draw_checks[i];
        uint64_t key = check->key(&described);
        // The place in the list keeps apart the keys of checks that read the same.
        if (key && !judge_call(draw_call(draw), key + 2 * (uint64_t)i, run_judgement,
                               &(Judgement){check, &described}))
            draw->stays_dirty |= DIRTY_GRAPHICS;
    }
    if (commands->graphics.rendering.kind != RENDERING_DYNAMIC) return;
    EACH (const DrawNeeds *const, needs, draw->point->programs, draw->point->program_count)
        if ((*needs)->reads_input_attachments) judge_input_views(draw, *needs);
}
