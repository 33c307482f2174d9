// Values that were never stored, where they reach an output, a store, an index or a branch.
#include "shader_val/checks/bugs/search.h"

static const char *describe_use(Search *search, uint32_t site) {
    const char *name = site_text(search, site)->name;
    switch (search->code.sites[site].action) {
    case ACTION_BRANCH: return "decides a branch";
    case ACTION_INDEX:
        return name ? arena_printf(search->arena, "indexes %s", name) : "is used in an index or an address";
    case ACTION_OUTPUT:
    case ACTION_VARYING:
    case ACTION_FINISH: return arena_printf(search->arena, "reaches output %s", name);
    default: return name ? arena_printf(search->arena, "is stored to %s", name) : "is stored";
    }
}

// Compilers pass an argument through a variable that the user never sees.
static bool is_temporary(const char *name) {
    return name[0] == '%' || strncmp(name, "`param", 6) == 0;
}

static const char *describe_read(Search *search, const History *history, bool is_one_sided) {
    Arena *arena = search->arena;
    const char *when = is_one_sided ? "on a path where nothing is stored in" : "before anything is stored in";
    if (!history->first_read && !search->code.sites[history->origin].subject)
        return is_one_sided ? "a variable is left undefined (OpUndef) on one path"
                            : "a variable is read before anything is stored in it (OpUndef)";
    const SiteText *first = site_text(search, history->first_read ? history->first_read : history->origin),
                   *last = history->last_read ? site_text(search, history->last_read) : first;
    if (is_temporary(first->name) && !is_temporary(last->name)) first = last;
    const char *text =
        arena_printf(arena, "%s is read %s %s", first->name, when, first->aside ? first->aside : "it");
    return is_temporary(last->name) || strcmp(first->name, last->name) == 0
               ? text
               : arena_printf(arena, "%s and copied to %s", text, last->name);
}

static const char *help_for(Search *search, const History *history, bool is_one_sided) {
    const Site *origin = &search->code.sites[history->origin];
    if (is_one_sided) return "give it a value before the branch, or store it on both sides";
    if (origin->action == ACTION_OUTPUT)
        return "an output holds nothing at first, not even what the attachment has; store it before reading "
               "it";
    if (origin->subject && history->first_read &&
        search->code.sites[history->first_read].subject != origin->subject)
        return "give the argument a value first; if the parameter is `out`, make it `inout`";
    return "give it a first value where it is declared";
}

static void report_use(Search *search, const Term *event, const Value *value) {
    const History history = search->run.histories.items[value->symbol];
    bool is_one_sided = value->flags & IS_ONE_SIDED;
    const Rule *rule = is_one_sided ? &rule_uninitialized_on_some_path : &rule_uninitialized_read;
    if (!is_new_cause(search, &rule_uninitialized_read, search->code.sites[history.origin].offset, 0)) return;
    uint32_t use = search->code.sites[event->detail].action == ACTION_FINISH && history.output
                       ? history.output
                       : event->detail;
    Table table = start_evidence(search);
    if (is_one_sided) add_evidence(search, &table, history.branch, "one side of this branch stores nothing");
    if (history.first_read && history.first_read != history.last_read)
        add_evidence(search, &table, history.first_read, "%s is copied",
                     site_text(search, history.first_read)->name);
    if (history.last_read)
        add_evidence(search, &table, history.last_read,
                     "%s is read, with no store on the way from the shader's start%s",
                     site_text(search, history.last_read)->name, is_one_sided ? " through that side" : "");
    add_evidence(search, &table, use, "the undefined value %s", describe_use(search, use));
    add_bug(
        search,
        (Bug){.rule = rule, .detail = table_render(&table), .help = help_for(search, &history, is_one_sided)},
        history.last_read ? history.last_read : use, "%s, and the value %s",
        describe_read(search, &history, is_one_sided), describe_use(search, use));
}

// Whether a mere copy of an undefined value is a bug here. Structs that are filled in part are often copied
// whole.
static bool is_copy_a_bug(const Search *search, const Site *use, const Value *value) {
    const History *history = &search->run.histories.items[value->symbol];
    if (use->action == ACTION_HAND_OVER) return false;
    // An output that is left as it was has its own rules.
    if (use->action == ACTION_FINISH && !history->output) return false;
    return (use->action != ACTION_VARYING && use->action != ACTION_FINISH) ||
           search->code.sites[history->origin].is_never_stored;
}

void observe_use(Search *search, const Term *event, const Reach *reach) {
    const Value *value = operand_value(&search->run, event, 0);
    const Site *use = &search->code.sites[event->detail];
    UseRecord *record = &search->uses[event - search->code.terms];
    // The dispatch need not have a second workgroup, unless it has code for that alone.
    if (search->run.workgroup != FIRST_WORKGROUP && record->was_reached) return;
    record->was_reached = search->run.workgroup == FIRST_WORKGROUP;
    if (!(value->flags & IS_UNDEFINED) || (value->flags & IS_UNSET && !is_copy_a_bug(search, use, value))) {
        record->was_defined = true;
        return;
    }
    bool may_go_unused = use->action == ACTION_SHARE || use->action == ACTION_HAND_OVER;
    uint32_t decisions = search->run.histories.items[value->symbol].decisions;
    if (value->flags & (IS_ONE_SIDED | IS_DOUBTFUL) && may_go_unused) return;
    if (value->flags & IS_ONE_SIDED) {
        if (decisions == reach->decisions) report_use(search, event, value);
    } else if (!(value->flags & IS_DOUBTFUL) || decisions == reach->choices) {
        report_use(search, event, value);
    } else if (!record->undefined.symbol) {
        record->undefined = *value;
    }
}

// An unknown branch may keep a use from the times when the value is undefined, unless it always is.
void judge_doubtful_uses(Search *search) {
    for (uint32_t at = 0; at < search->code.term_count; at++)
        if (search->uses[at].undefined.symbol && !search->uses[at].was_defined)
            report_use(search, &search->code.terms[at], &search->uses[at].undefined);
}
