#include "interface_match/fault.h"

#include "shader_val/specialize/spelling.h"

// A sibling of a create info has the same rules, nearly all under the same numbers.
static const char *sibling_vuid(const Match *match, const char *vuid) {
    static const struct Renumbering {
        const char *from, *to;
    } renumberings[] = {
        {"None-11369", "None-11368"}, {"None-11367", "None-11363"}, {"layout-01687", "layout-09130"}};
    Arena *arena = match->findings->arena;
    const char *prefix = arena_printf(arena, "VUID-%s-", create_info_name(match->kind));
    if (strncmp(vuid, prefix, strlen(prefix)) != 0) return vuid;
    const char *ending = vuid + strlen(prefix);
    EACH (const struct Renumbering, row, renumberings, COUNT_OF(renumberings))
        if (strcmp(ending, row->from) == 0) ending = row->to;
    return arena_printf(arena, "VUID-%s-%s", match->sibling_create_info, ending);
}

// Commands of one family have the same rules under the same numbers.
static const char *vuid_of_command(const Match *match, const char *vuid) {
    static const char prefix[] = "VUID-vkCmd";
    if (!vuid || !match->command || strncmp(vuid, prefix, strlen(prefix)) != 0) return vuid;
    return arena_printf(match->findings->arena, "VUID-%s%s", match->command,
                        strchr(vuid + strlen(prefix), '-'));
}

static const char *choose_vuid(const Match *match, const Fault *fault) {
    const Rule *rule = fault->rule;
    if (match->command && fault->draw_vuid) return rule_vuid_numbered(rule, fault->draw_vuid);
    if (fault->vuid_of) return rule_vuid_for(rule, fault->vuid_of);
    if (fault->vuid || rule->vuid_count <= 1) return rule_vuid_numbered(rule, fault->vuid);
    return rule_vuid_for(rule, match->kind == PROGRAM_SHADER_OBJECT ? "VkShaderCreateInfoEXT"
                                                                    : "VkPipelineShaderStageCreateInfo");
}

static const char *detail_with_other_side(Arena *arena, const Fault *fault) {
    const SourceLine *source = fault->other_variable ? fault->other_variable->origin.source : NULL;
    if (!source || !source->file) return fault->detail;
    Text detail = {.arena = arena};
    if (fault->detail) text_append(&detail, fault->detail);
    text_printf(&detail, "%s side: %s:%u", stage_name(fault->other_stage->kind), source->file, source->line);
    if (source->text) text_printf(&detail, " | %s", source->text + strspn(source->text, " "));
    text_append(&detail, "\n");
    return text_string(&detail);
}

static uint64_t code_hash_of(const Stage *stage) {
    return stage && stage->prepared ? stage->prepared->key : 0;
}

bool report_fault(const Match *match, const Fault *fault, const char *format, ...) {
    Arena *arena = match->findings->arena;
    const EntryPoint *entry = fault->stage ? fault->stage->entry : NULL;
    Origin origin = fault->origin;
    if (!origin.word_offset && fault->variable) origin = fault->variable->origin;
    if (!origin.word_offset && entry) origin = entry->origin;
    const char *vuid = vuid_of_command(match, choose_vuid(match, fault));
    Finding draft = {
        .rule = fault->rule,
        .vuid = vuid && match->sibling_create_info ? sibling_vuid(match, vuid) : vuid,
        .word_offset = origin.word_offset,
        .stages = fault->stages | (fault->stage ? fault->stage->kind : 0) |
                  (fault->other_stage ? fault->other_stage->kind : 0),
        .code_hash = code_hash_of(fault->stage) + code_hash_of(fault->other_stage),
        .message = fault->opening,
        .subject = fault->variable ? variable_name(fault->variable)
                   : entry         ? printable(arena, entry->name)
                                   : NULL,
        .source = source_of_origin(origin),
        .detail = detail_with_other_side(arena, fault),
        .help = fault->help,
    };
    va_list arguments;
    va_start(arguments, format);
    findings_vadd(match->findings, &draft, format, arguments);
    va_end(arguments);
    return false;
}
