// Keeps of scalar code only some events, and the terms and branches that they depend on.
#include "shader_val/analysis/data_flow/data_flow.h"
#include "shader_val/analysis/data_flow/phases.h"

enum { NEEDS_REACH = 1, NEEDS_EDGES = 2 };

typedef struct Slicer {
    Arena *arena;
    const ScalarCode *code;
    // Until they are renumbered, these say only that something is needed.
    uint32_t *terms, *regions, *sites;
    uint8_t *needs;            // by region
    uint32_t *term_regions;    // by term
    uint32_t *barriers_before; // by region; NULL if they do not matter
    const bool *may_race;      // by term
    uint32_t *pending_terms, *pending_regions;
    uint32_t pending_term_count, pending_region_count;
    ScalarCode slice; // with its counts
} Slicer;

static uint32_t concern_of(const Term *term) {
    switch (term->kind) {
    case TERM_USE: return CONCERN_UNDEFINED;
    case TERM_INDEX: return CONCERN_INDEXES;
    case TERM_ADDRESS: return CONCERN_ADDRESSES;
    case TERM_UNSTORED: return CONCERN_PARTIAL_OUTPUTS;
    case TERM_CHOICE: return CONCERN_INPUT_ELEMENTS;
    case TERM_SHARED:
    case TERM_BARRIER: return CONCERN_RACES;
    default: return 0;
    }
}

// Of those concerns, the ones whose events could show a bug.
static uint32_t concerns_present(const ScalarCode *code, uint32_t concerns) {
    uint32_t present = 0;
    EACH (const Term, term, code->terms, code->term_count) {
        if (term->kind < TERM_USE || term->kind == TERM_BARRIER) continue;
        if (term->kind != TERM_SHARED || code->sites[term->detail].action != ACTION_LOAD)
            present |= concern_of(term);
    }
    return present & concerns;
}

static void need_term(Slicer *slicer, uint32_t term) {
    if (slicer->terms[term]) return;
    slicer->terms[term] = 1;
    slicer->pending_terms[slicer->pending_term_count++] = term;
}

static void need_region(Slicer *slicer, uint32_t index, uint32_t needs) {
    const Region *region = &slicer->code->regions[index];
    if (!region->twin || region->follows_discard ||
        (slicer->barriers_before &&
         slicer->barriers_before[index] != slicer->barriers_before[region->twin + 1]))
        needs |= NEEDS_EDGES;
    if ((slicer->needs[index] & needs) == needs) return;
    slicer->needs[index] |= (uint8_t)needs;
    slicer->pending_regions[slicer->pending_region_count++] = index;
}

static void follow_term(Slicer *slicer, uint32_t index) {
    const ScalarCode *code = slicer->code;
    const Term *term = &code->terms[index];
    uint32_t region = slicer->term_regions[index];
    for (size_t i = 0; i < COUNT_OF(term->operands); i++) need_term(slicer, term->operands[i]);
    if (!(term->traits & TRAIT_FIXED))
        need_region(slicer, region, NEEDS_REACH | (term->kind == TERM_JOIN ? NEEDS_EDGES : 0));
    if (term->kind != TERM_JOIN) return;
    slicer->slice.joined_count += code->regions[region].edge_count;
    EACH (const uint32_t, operand, code->joined + term->detail, code->regions[region].edge_count)
        need_term(slicer, *operand);
}

static void follow_region(Slicer *slicer, uint32_t index) {
    const Region *region = &slicer->code->regions[index];
    if (region->twin) need_region(slicer, region->twin, NEEDS_REACH);
    if (!(slicer->needs[index] & NEEDS_EDGES) || !region->edge_count) return;
    EACH (const Edge, edge, slicer->code->edges + region->first_edge, region->edge_count) {
        need_term(slicer, edge->condition);
        need_region(slicer, edge->from, NEEDS_REACH);
    }
}

static void find_needs(Slicer *slicer, uint32_t concerns) {
    const ScalarCode *code = slicer->code;
    slicer->terms[0] = 1;
    slicer->needs[0] = slicer->needs[1] = NEEDS_REACH | NEEDS_EDGES;
    for (uint32_t region = 1, barriers = 0; region < code->region_count; region++) {
        for (uint32_t at = code->regions[region].first_term; at < code->regions[region + 1].first_term;
             at++) {
            slicer->term_regions[at] = region;
            if (code->terms[at].kind < TERM_USE || !(concern_of(&code->terms[at]) & concerns)) continue;
            if (code->terms[at].kind == TERM_SHARED && !slicer->may_race[at]) continue;
            need_term(slicer, at);
            barriers += code->terms[at].kind == TERM_BARRIER;
        }
        if (slicer->barriers_before) slicer->barriers_before[region + 1] = barriers;
    }
    while (slicer->pending_term_count || slicer->pending_region_count) {
        if (slicer->pending_term_count)
            follow_term(slicer, slicer->pending_terms[--slicer->pending_term_count]);
        else
            follow_region(slicer, slicer->pending_regions[--slicer->pending_region_count]);
    }
}

// The size matters only to code that tells invocations apart.
static void need_workgroup_size(Slicer *slicer, uint32_t concerns) {
    bool is_needed = concerns & CONCERN_RACES;
    for (uint32_t at = 1; at < slicer->code->term_count && !is_needed; at++)
        is_needed = slicer->terms[at] && slicer->code->terms[at].kind == TERM_BUILTIN;
    for (uint32_t axis = 0; axis < 3 && is_needed; axis++) {
        uint32_t size = slicer->code->workgroup_size[axis];
        if (slicer->code->terms[size].traits & TRAIT_FIXED) need_term(slicer, size);
    }
    while (slicer->pending_term_count)
        follow_term(slicer, slicer->pending_terms[--slicer->pending_term_count]);
}

static uint32_t keep_site(Slicer *slicer, Site *sites, uint32_t site) {
    if (site && !slicer->sites[site]) {
        sites[slicer->slice.site_count] = slicer->code->sites[site];
        slicer->sites[site] = slicer->slice.site_count++;
    }
    return slicer->sites[site];
}

// The fixed terms go first. Leaves the old number of each term in `pending_terms`.
static void renumber(Slicer *slicer, Region *regions) {
    const ScalarCode *code = slicer->code;
    uint32_t count = 1, *old_terms = slicer->pending_terms;
    slicer->terms[0] = old_terms[0] = 0;
    for (uint32_t at = 1; at < code->term_count; at++)
        if (slicer->terms[at] && code->terms[at].traits & TRAIT_FIXED)
            old_terms[slicer->terms[at] = count++] = at;
    regions[slicer->slice.region_count++] = (Region){0};
    for (uint32_t index = 1; index < code->region_count; index++) {
        if (slicer->needs[index]) {
            regions[slicer->slice.region_count++] = (Region){.first_term = count};
            for (uint32_t at = code->regions[index].first_term; at < code->regions[index + 1].first_term;
                 at++)
                if (slicer->terms[at] && !(code->terms[at].traits & TRAIT_FIXED))
                    old_terms[slicer->terms[at] = count++] = at;
            if (slicer->needs[index] & NEEDS_EDGES)
                slicer->slice.edge_count += code->regions[index].edge_count;
        }
        // One that is dropped has the number of the last before it, which a loop may end with.
        slicer->regions[index] = slicer->slice.region_count - 1;
    }
    regions[slicer->slice.region_count] = (Region){.first_term = count};
    slicer->slice.term_count = count;
}

static void copy_terms(Slicer *slicer, Site *sites) {
    const ScalarCode *code = slicer->code;
    Term *terms = ARENA_RAW(slicer->arena, Term, slicer->slice.term_count);
    uint32_t *joined = ARENA_RAW(slicer->arena, uint32_t, slicer->slice.joined_count), joined_count = 0;
    for (uint32_t at = 0; at < slicer->slice.term_count; at++) {
        uint32_t old = slicer->pending_terms[at];
        Term *term = &terms[at];
        *term = code->terms[old];
        for (size_t i = 0; i < COUNT_OF(term->operands); i++)
            term->operands[i] = slicer->terms[term->operands[i]];
        if (has_site(term)) term->detail = keep_site(slicer, sites, term->detail);
        if (term->kind != TERM_JOIN) continue;
        term->detail = joined_count;
        EACH (const uint32_t, operand, code->joined + code->terms[old].detail,
              code->regions[slicer->term_regions[old]].edge_count)
            joined[joined_count++] = slicer->terms[*operand];
    }
    slicer->slice.terms = terms;
    slicer->slice.joined = joined;
}

static void copy_regions(Slicer *slicer, Region *regions, Site *sites) {
    const ScalarCode *code = slicer->code;
    Edge *edges = ARENA_RAW(slicer->arena, Edge, slicer->slice.edge_count);
    for (uint32_t index = 1, edge_count = 0; index < code->region_count; index++) {
        if (!slicer->needs[index]) continue;
        const Region *old = &code->regions[index];
        Region *region = &regions[slicer->regions[index]];
        region->twin = slicer->regions[old->twin];
        region->loop_end = slicer->regions[old->loop_end];
        region->follows_discard = old->follows_discard;
        region->site = old->loop_end ? slicer->terms[old->exit_test] : keep_site(slicer, sites, old->site);
        region->first_edge = edge_count;
        region->edge_count = slicer->needs[index] & NEEDS_EDGES ? old->edge_count : 0;
        for (uint32_t i = 0; i < region->edge_count; i++) {
            Edge *edge = &edges[edge_count++];
            *edge = code->edges[old->first_edge + i];
            edge->from = slicer->regions[edge->from];
            edge->condition = slicer->terms[edge->condition];
        }
    }
    slicer->slice.regions = regions;
    slicer->slice.edges = edges;
}

ScalarCode slice_code(Arena *arena, const ScalarCode *code, uint32_t concerns) {
    concerns = concerns_present(code, concerns);
    const bool *may_race = concerns & CONCERN_RACES ? find_racing_accesses(arena, code) : NULL;
    if (!may_race) concerns &= ~(uint32_t)CONCERN_RACES;
    if (!concerns) return (ScalarCode){0};
    Slicer slicer = {
        .arena = arena,
        .code = code,
        .may_race = may_race,
        .terms = ARENA_NEW(arena, uint32_t, code->term_count),
        .regions = ARENA_NEW(arena, uint32_t, code->region_count),
        .sites = ARENA_NEW(arena, uint32_t, code->site_count),
        .needs = ARENA_NEW(arena, uint8_t, code->region_count),
        .term_regions = ARENA_RAW(arena, uint32_t, code->term_count),
        .barriers_before =
            concerns & CONCERN_RACES ? ARENA_NEW(arena, uint32_t, code->region_count + 1) : NULL,
        .pending_terms = ARENA_RAW(arena, uint32_t, code->term_count),
        .pending_regions = ARENA_RAW(arena, uint32_t, 2 * code->region_count),
        .slice = {.site_count = 1},
    };
    find_needs(&slicer, concerns);
    need_workgroup_size(&slicer, concerns);
    Region *regions = ARENA_RAW(arena, Region, code->region_count + 1);
    Site *sites = ARENA_RAW(arena, Site, code->site_count);
    sites[0] = (Site){0};
    renumber(&slicer, regions);
    copy_terms(&slicer, sites);
    copy_regions(&slicer, regions, sites);
    slicer.slice.sites = sites;
    for (uint32_t axis = 0; axis < 3; axis++)
        if (code->terms[code->workgroup_size[axis]].traits & TRAIT_FIXED)
            slicer.slice.workgroup_size[axis] = slicer.terms[code->workgroup_size[axis]];
    return slicer.slice;
}
