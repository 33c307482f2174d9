// Runs a slice for some invocations, with each subgroup size that matters, and collects what is found.
#include "shader_val/checks/bugs/search.h"

// Without a device, a bug must show with each of these subgroup sizes.
static const uint32_t usual_subgroup_sizes[] = {32, 64, 16};

// Loops of up to so many rounds run whole. Those that fill an array element by element have to.
enum { ROUNDS_FOR_VALUES = 16, ROUNDS_FOR_ACCESSES = 4 };

bool is_new_cause(Search *search, const Rule *rule, uint32_t first, uint32_t second) {
    uint64_t key = pair_key(mix_words((uintptr_t)rule, first), second);
    return search->bugs.count < MOST_BUGS && !(*word_map_at(search->arena, &search->causes, key))++;
}

const SiteText *site_text(Search *search, uint32_t site) {
    if (!search->code.texts) describe_sites(search->lowering, &search->code);
    return &search->code.texts[site];
}

static const char *formatted(Arena *arena, const char *format, va_list arguments) {
    Text text = {.arena = arena};
    text_vprintf(&text, format, arguments);
    return text_string(&text);
}

void add_bug(Search *search, Bug bug, uint32_t site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    bug.message = formatted(search->arena, format, arguments);
    va_end(arguments);
    bug.offset = search->code.sites[site].offset;
    bug.source = site_text(search, site)->source;
    ARRAY_PUSH(search->arena, search->bugs, bug);
}

Table start_evidence(const Search *search) {
    return (Table){.arena = search->arena, .columns = 3};
}

void add_evidence(Search *search, Table *table, uint32_t site, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = formatted(search->arena, format, arguments);
    va_end(arguments);
    table_add_step(table, site_text(search, site)->source, search->code.sites[site].offset, text);
}

const char *invocation_name(const Search *search, uint32_t invocation) {
    const uint32_t *size = search->run.size;
    if (!size[0]) return invocation ? "the next invocation" : "one invocation";
    if (size[1] * size[2] == 1) return arena_printf(search->arena, "invocation %u", invocation);
    return arena_printf(search->arena, "invocation (%u, %u, %u)", invocation % size[0],
                        invocation / size[0] % size[1], invocation / size[0] / size[1]);
}

const char *subgroup_clause(const Search *search) {
    if (!(needs_of_code(&search->code) & NEEDS_SUBGROUP_SIZE)) return "";
    return arena_printf(search->arena, ", with subgroups of %u", search->run.circumstances.subgroup_size);
}

uint32_t needs_of_code(const ScalarCode *code) {
    uint32_t needs = 0;
    EACH (const Term, term, code->terms, code->term_count) {
        uint32_t builtin = term->kind == TERM_BUILTIN ? term->detail / 4 : ABSENT;
        if (term->kind == TERM_SPECIALIZED) needs |= NEEDS_SPECIALIZATION;
        if (term->kind == TERM_INDEX && !term->operands[1]) needs |= NEEDS_LAYOUT;
        if ((builtin >= SpvBuiltInSubgroupSize && builtin <= SpvBuiltInSubgroupLocalInvocationId) ||
            term->kind == TERM_REDUCTION || (term->kind == TERM_BARRIER && term->detail == SpvScopeSubgroup))
            needs |= NEEDS_SUBGROUP_SIZE;
    }
    return needs;
}

static void observe(void *context, const Run *run, const Term *event, const Reach *reach) {
    Search *search = context;
    if (event->kind == TERM_USE) {
        observe_use(search, event, reach);
    } else if (reach->flags & REACH_BLIND) {
        return;
    } else if (event->kind == TERM_ADDRESS) {
        observe_address(search, event, reach);
    } else if (event->kind == TERM_INDEX) {
        // The dispatch need not have a second workgroup.
        if (!run->workgroup) observe_index(search, event, reach);
    } else if (!run->workgroup) {
        observe_shared(search, event, reach);
    }
}

// A bit for each TermKind.
static uint32_t kinds_in(const ScalarCode *code) {
    uint32_t kinds = 0;
    EACH (const Term, term, code->terms, code->term_count) kinds |= 1U << term->kind;
    return kinds;
}

static bool reads_workgroup_id(const ScalarCode *code, uint32_t axis) {
    EACH (const Term, term, code->terms, code->regions[1].first_term)
        if (term->kind == TERM_BUILTIN && (term->detail == SpvBuiltInWorkgroupId * 4 + axis ||
                                           term->detail == SpvBuiltInGlobalInvocationId * 4 + axis))
            return true;
    return false;
}

// Whether a use that no run has come to may lie behind a test of the workgroup's id.
static bool has_unreached_use(const Search *search) {
    const ScalarCode *code = &search->code;
    if (!reads_workgroup_id(code, 0) && !reads_workgroup_id(code, 1) && !reads_workgroup_id(code, 2))
        return false;
    for (uint32_t at = 0; at < code->term_count; at++)
        if (code->terms[at].kind == TERM_USE && !search->uses[at].was_reached) return true;
    return false;
}

static BugArray search_once(Arena *arena, const ScalarCode *code, const PipelineFacts *facts,
                            Lowering *lowering, uint32_t subgroup_size) {
    uint32_t kinds = kinds_in(code), samples[MOST_SAMPLES] = {0}, count = 1;
    bool has_uses = kinds & 1U << TERM_USE, has_shared = kinds & 1U << TERM_SHARED,
         has_ids = kinds & 1U << TERM_BUILTIN;
    Search search = {.arena = arena, .code = *code, .facts = facts, .lowering = lowering};
    Run *run = &search.run;
    *run = (Run){.arena = arena,
                 .code = &search.code,
                 .circumstances = {.specialized = facts->specialized,
                                   .values = facts->values,
                                   .subgroup_size = subgroup_size},
                 .presumes = !has_uses,
                 .unrolled_rounds = has_uses ? ROUNDS_FOR_VALUES : ROUNDS_FOR_ACCESSES,
                 .observe = observe,
                 .observer = &search};
    prepare_run(run);
    EACH (const Term, term, code->terms, has_shared ? code->term_count : 0)
        search.has_gathers |= term->kind == TERM_SHARED && term->operands[0] &&
                              code->terms[term->operands[0]].traits & TRAIT_UNKNOWN;
    if (has_uses) search.uses = ARENA_NEW(arena, UseRecord, code->term_count);
    if (has_ids || has_shared)
        count = sample_invocations(run, has_shared || kinds & 1U << TERM_ADDRESS, samples);
    if (has_uses || !has_ids) count = MIN(count, has_uses ? 3U : 2U);
    for (uint32_t i = 0; i < count; i++) run_invocation(run, samples[i], 0);
    bool is_hinted = search.hint && !search.bugs.count;
    for (uint32_t i = 0; i < count; i++) is_hinted &= samples[i] != search.hint;
    if (is_hinted) run_invocation(run, search.hint, 0);
    for (uint32_t axis = 0; axis < 3 && has_ids && run->size[0] && kinds & 1U << TERM_ADDRESS; axis++)
        if (reads_workgroup_id(code, axis)) run_invocation(run, 0, 1 + axis);
    if (has_uses && has_ids && run->size[0] && has_unreached_use(&search))
        run_invocation(run, 0, INNER_WORKGROUP);
    if (has_uses) judge_doubtful_uses(&search);
    judge_gathers(&search);
    return search.bugs;
}

static bool has_bug_like(const BugArray *bugs, const Bug *bug) {
    ARRAY_EACH (const Bug, other, *bugs)
        if (other->rule == bug->rule && other->offset == bug->offset) return true;
    return false;
}

BugArray find_bugs(Arena *arena, const ScalarCode *code, const PipelineFacts *facts, Lowering *lowering) {
    uint32_t least = facts->least_subgroup_size, most = facts->most_subgroup_size;
    BugArray bugs = search_once(arena, code, facts, lowering, least ? least : usual_subgroup_sizes[0]);
    if ((least ? most <= least : !bugs.count) || !(needs_of_code(code) & NEEDS_SUBGROUP_SIZE)) return bugs;
    if (least) {
        BugArray more = search_once(arena, code, facts, lowering, most);
        ARRAY_EACH (const Bug, bug, more)
            if (!has_bug_like(&bugs, bug)) ARRAY_PUSH(arena, bugs, *bug);
        return bugs;
    }
    for (size_t i = 1; i < COUNT_OF(usual_subgroup_sizes) && bugs.count; i++) {
        BugArray others = search_once(arena, code, facts, lowering, usual_subgroup_sizes[i]);
        uint32_t kept = 0;
        ARRAY_EACH (const Bug, bug, bugs)
            if (has_bug_like(&others, bug)) bugs.items[kept++] = *bug;
        bugs.count = kept;
    }
    return bugs;
}
