// Subpass inputs against the attachments that they read.
#include "base/render.h"
#include "base/word_map.h"
#include "fragment_rules.h"
#include "interface_match/fault.h"
#include "interface_match/graphics/checks.h"
#include "shader_val/specialize/spelling.h"

// The attachments by InputAttachmentIndex.
typedef struct InputSources {
    const Match *match;
    const Stage *stage;
    const Subpass *subpass;
    const InputIndices *indices; // NULL with a render pass
} InputSources;

// Stands for one that may be read, but about which nothing is known.
static const Attachment some_attachment = {.is_used = true};

// NULL if there is none.
static const Attachment *attachment_at(const InputSources *sources, uint64_t index) {
    const Subpass *subpass = sources->subpass;
    const InputIndices *indices = sources->indices;
    if (!indices)
        return index < subpass->input_count && subpass->inputs[index].is_used ? &subpass->inputs[index]
                                                                              : NULL;
    if (indices->is_given && (index == indices->depth || index == indices->stencil)) return &some_attachment;
    uint32_t color = saturate(index);
    if (indices->colors) {
        color = 0;
        while (color < indices->color_count && indices->colors[color] != index) color++;
        if (color == indices->color_count) return NULL;
    }
    return color < subpass->color_count ? &subpass->colors[color] : NULL;
}

static const char *describe_input(const InputSources *sources, const VariableUse *use, uint32_t element) {
    Arena *arena = sources->match->arena;
    const char *name = describe_variable(arena, &sources->stage->specialization, use->variable);
    return is_array_type(use->variable->type) ? arena_printf(arena, "element %u of %s", element, name) : name;
}

static const char *list_inputs(Arena *arena, const Subpass *subpass) {
    Table table = {.arena = arena, .columns = 2};
    table_add_row(&table, "index", "input attachment");
    for (uint32_t i = 0; i < subpass->input_count; i++)
        table_add_row(&table, arena_printf(arena, "%u", i),
                      subpass->inputs[i].is_used ? name_of_VkFormat(subpass->inputs[i].format)
                                                 : "VK_ATTACHMENT_UNUSED");
    return table_render(&table);
}

#define INPUT_FAULT(sources, use, ...)                                                                       \
    FAULT(__VA_ARGS__, .stage = (sources)->stage, .variable = (use)->variable)

static COLD bool report_missing(const InputSources *sources, const VariableUse *use, uint32_t element) {
    const Match *match = sources->match;
    const Subpass *subpass = sources->subpass;
    const char *input = describe_input(sources, use, element);
    uint32_t index = saturate((uint64_t)use->variable->index + element);
    if (sources->indices && sources->indices->is_given)
        return report_fault(
            match,
            INPUT_FAULT(sources, use,
                        match->command ? &rule_input_attachment_missing : &rule_input_attachment_unmapped,
                        .draw_vuid = 9597),
            "%s reads input attachment %u, to which VkRenderingInputAttachmentIndexInfo maps nothing", input,
            index);
    if (sources->indices) {
        return report_fault(
            match,
            INPUT_FAULT(
                sources, use, &rule_input_attachment_missing,
                .help =
                    "without VkRenderingInputAttachmentIndexInfo, the index is that of a colour attachment",
                .vuid = 9652),
            "%s reads input attachment %u, but the pipeline has %u colour attachment%s", input, index,
            subpass->color_count, plural(subpass->color_count));
    }
    bool is_past_end = index >= subpass->input_count;
    return report_fault(
        match,
        INPUT_FAULT(
            sources, use, &rule_input_attachment_missing,
            .detail = subpass->input_count ? list_inputs(match->arena, subpass) : NULL,
            .help =
                is_past_end
                    ? "the index counts the subpass's pInputAttachments, not the render pass's attachments"
                    : NULL,
            .vuid = 6038),
        "%s reads input attachment %u, %s", input, index,
        is_past_end ? arena_printf(match->arena, "but the subpass has %u input attachment%s",
                                   subpass->input_count, plural(subpass->input_count))
                    : "which is VK_ATTACHMENT_UNUSED in the subpass");
}

static bool can_read_as(const FormatFacts *format, NumericType type) {
    if (!format->has_depth && !format->has_stencil) return type == format->numeric;
    return type == NUMERIC_FLOAT ? format->has_depth : type == NUMERIC_UNSIGNED && format->has_stencil;
}

// True if the element suits its attachment.
static bool check_element(const InputSources *sources, const VariableUse *use, uint32_t element) {
    const Attachment *attachment = attachment_at(sources, (uint64_t)use->variable->index + element);
    if (!attachment) return report_missing(sources, use, element);
    const Match *match = sources->match;
    const ShaderType *image = without_arrays(use->variable->type);
    uint32_t index = use->variable->index + element;
    if (attachment->samples && image->image.multisampled != (attachment->samples != VK_SAMPLE_COUNT_1_BIT))
        return report_fault(match,
                            INPUT_FAULT(sources, use, &rule_input_attachment_samples,
                                        .vuid = image->image.multisampled ? 8726 : 8725),
                            "%s is %smultisampled, but input attachment %u has %u sample%s",
                            describe_input(sources, use, element), image->image.multisampled ? "" : "not ",
                            index, attachment->samples, plural(attachment->samples));
    const FormatFacts *format = format_facts(attachment->format);
    if (!format || !image->element || can_read_as(format, numeric_type_of(image->element))) return true;
    return report_fault(
        match, INPUT_FAULT(sources, use, &rule_input_attachment_type),
        "%s reads %s values, but input attachment %u has format %s", describe_input(sources, use, element),
        numeric_type_name(numeric_type_of(image->element)), index, name_of_VkFormat(attachment->format));
}

// Bits of VariableUse.elements_used below this one each stand for one element.
enum { EXACT_ELEMENTS = 63 };

static bool check_input(const InputSources *sources, const VariableUse *use) {
    const ShaderType *type = use->variable->type;
    if (!is_array_type(type)) return check_element(sources, use, 0);
    if (use->elements_used != UINT64_MAX) {
        for (uint32_t element = 0; element < EXACT_ELEMENTS; element++)
            if (use->elements_used & part_bit(element) && !check_element(sources, use, element)) return false;
        return true;
    }
    // Which elements are read is not known, so the only sure fault is that none has an attachment.
    uint32_t length = descriptor_count(&sources->stage->specialization, use->variable);
    if (!length || length > EXACT_ELEMENTS || !amount_is_known(&sources->stage->specialization, type->count))
        return true;
    for (uint32_t element = 0; element < length; element++)
        if (attachment_at(sources, (uint64_t)use->variable->index + element))
            return length > 1 || check_element(sources, use, 0);
    return report_missing(sources, use, 0);
}

bool is_subpass_input(const VariableUse *use) {
    const ShaderVariable *variable = use->variable;
    if (variable->storage_class != SpvStorageClassUniformConstant || !variable->type) return false;
    const ShaderType *image = without_arrays(variable->type);
    return image->opcode == SpvOpTypeImage && image->image.dim == SpvDimSubpassData;
}

// `readers` maps an attachment's aspect to one more than the index of the use that reads it.
static bool check_sole_reader(const InputSources *sources, const VariableUse *use, WordMap *readers) {
    const Stage *stage = sources->stage;
    Arena *arena = sources->match->arena;
    const ShaderType *texel = without_arrays(use->variable->type)->element;
    uint32_t length = MIN(MAX(descriptor_count(&stage->specialization, use->variable), 1), EXACT_ELEMENTS);
    for (uint32_t element = 0; element < length; element++) {
        const Attachment *attachment = attachment_at(sources, (uint64_t)use->variable->index + element);
        const FormatFacts *format = attachment ? format_facts(attachment->format) : NULL;
        if (!format || !texel || format->plane_count > 1) continue;
        bool is_stencil = format->has_stencil && numeric_type_of(texel) != NUMERIC_FLOAT;
        uint32_t *reader =
            word_map_at(arena, readers, pair_key(1 + is_stencil, use->variable->index + element));
        if (*reader)
            return report_fault(
                sources->match, INPUT_FAULT(sources, use, &rule_input_attachment_shared),
                "%s and %s both stand for input attachment %u",
                describe_variable(arena, &stage->specialization, stage->entry->uses[*reader - 1].variable),
                describe_input(sources, use, element), use->variable->index + element);
        *reader = (uint32_t)(use - stage->entry->uses) + 1;
    }
    return true;
}

static void check_inputs(const InputSources *sources) {
    const EntryPoint *entry = sources->stage->entry;
    WordMap readers = {0};
    EACH (const VariableUse, use, entry->uses, entry->use_count) {
        if (use->variable->index == ABSENT || !(use->access & ACCESS_READ) || !is_subpass_input(use))
            continue;
        if (check_input(sources, use)) check_sole_reader(sources, use, &readers);
    }
}

void check_subpass_inputs(const Match *match, const GraphicsParts *parts) {
    const Stage *stage = parts->fragment;
    const Subpass *subpass = parts->shader_subpass;
    if (!has_code(stage) || !subpass) return;
    if (!subpass->is_dynamic_rendering) {
        check_inputs(&(InputSources){match, stage, subpass});
        return;
    }
    if (match->device->features.dynamicRenderingLocalRead ||
        !declares_capability(stage->reflection, SpvCapabilityInputAttachment))
        return;
    const VariableUse *input = NULL;
    EACH (const VariableUse, use, stage->entry->uses, stage->entry->use_count)
        if (!input && is_subpass_input(use)) input = use;
    report_fault(
        match,
        FAULT(&rule_input_attachment_not_enabled, .stage = stage, .variable = input ? input->variable : NULL),
        "the fragment shader has %s, but the pipeline uses dynamic rendering without the "
        "dynamicRenderingLocalRead feature",
        input ? arena_printf(match->arena, "the subpass input %s",
                             describe_variable(match->arena, &stage->specialization, input->variable))
              : "the InputAttachment capability");
}

void check_local_reads(const Match *match, const GraphicsParts *parts) {
    const Subpass *subpass = parts->output_subpass;
    if (has_code(parts->fragment) && subpass && subpass->is_dynamic_rendering &&
        match->device->features.dynamicRenderingLocalRead)
        check_inputs(
            &(InputSources){match, parts->fragment, subpass, &parts->fragment_shader->input_indices});
}
