// Makes terms.
#include "shader_val/analysis/data_flow/lowering.h"

uint32_t add_term(Lowering *l, TermKind kind, uint32_t detail, uint32_t a, uint32_t b, uint32_t c) {
    const Term *terms = l->terms.items;
    uint32_t of_a = terms[a].traits, of_b = terms[b].traits, of_c = terms[c].traits;
    uint32_t traits = (of_a | of_b | of_c) & (TRAIT_VARIES | TRAIT_MAY_BE_UNDEFINED);
    if (!b) of_b = TRAIT_FIXED;
    switch (kind) {
    case TERM_CONSTANT:
    case TERM_SPECIALIZED: traits = TRAIT_FIXED; break;
    case TERM_BUILTIN: traits = TRAIT_FIXED | TRAIT_VARIES; break;
    case TERM_SKIPPED: traits = TRAIT_VARIES; break;
    case TERM_UNDEFINED: traits = TRAIT_FIXED | TRAIT_UNKNOWN | TRAIT_MAY_BE_UNDEFINED; break;
    case TERM_FOLD:
    case TERM_KEY: traits |= (of_a & of_b & TRAIT_FIXED) | ((of_a | of_b) & TRAIT_UNKNOWN); break;
    case TERM_SELECT:
    case TERM_ELEMENT: traits |= (of_a & of_b & of_c & TRAIT_FIXED) | (of_b & of_c & TRAIT_UNKNOWN); break;
    case TERM_CARRY:
    case TERM_READ:
    case TERM_OUTPUT: traits |= of_a & TRAIT_UNKNOWN; break;
    default: traits |= TRAIT_UNKNOWN;
    }
    l->budget--;
    ARRAY_PUSH(
        l->m->arena, l->terms,
        (Term){.kind = (uint8_t)kind, .traits = (uint8_t)traits, .detail = detail, .operands = {a, b, c}});
    return l->terms.count - 1;
}

uint32_t add_constant(Lowering *l, uint32_t width, uint64_t bits) {
    uint32_t high = width > 32 && bits >> 32
                        ? with_width(l, add_term(l, TERM_CONSTANT, (uint32_t)(bits >> 32), 0, 0, 0), 32)
                        : 0;
    return with_width(l, add_term(l, TERM_CONSTANT, (uint32_t)bits, high, 0, 0), width);
}

uint32_t add_site(Lowering *l, Site site) {
    if (!site.offset) site.offset = l->offset;
    ARRAY_PUSH(l->m->arena, l->sites, site);
    return l->sites.count - 1;
}

uint32_t add_join(Lowering *l, uint32_t row) {
    uint32_t first = l->joined.items[row], of_any = 0, of_all = TRAIT_UNKNOWN;
    bool has_choice = false;
    for (uint32_t at = row; at < l->joined.count; at++) {
        const Term *term = &l->terms.items[l->joined.items[at]];
        has_choice |= l->joined.items[at] != first;
        of_any |= term->traits;
        of_all &= term->traits;
    }
    if (!has_choice) {
        l->joined.count = row;
        return first;
    }
    uint32_t join = add_term(l, TERM_JOIN, row, 0, 0, 0);
    l->terms.items[join].traits = (uint8_t)(of_all | (of_any & (TRAIT_VARIES | TRAIT_MAY_BE_UNDEFINED)));
    Region *region = &l->regions.items[l->regions.count - 1];
    if (of_any & TRAIT_MAY_BE_UNDEFINED && !region->site) region->site = add_site(l, (Site){0});
    return join;
}

void add_uses(Lowering *l, Action action, uint32_t subject, uint32_t first_scalar, uint32_t count) {
    for (uint32_t i = 0, site = 0, previous = 0; i < count; i++) {
        uint32_t term = l->scalars.items[first_scalar + i];
        if (!may_be_undefined(l, term) || term == previous) continue;
        if (!site) site = add_site(l, (Site){.subject = subject, .action = (uint8_t)action});
        add_term(l, TERM_USE, site, term, 0, 0);
        previous = term;
    }
}

uint32_t original_term(const Lowering *l, uint32_t term) {
    for (uint32_t steps = 0; steps < 64; steps++) {
        const Term *copy = &l->terms.items[term];
        if (copy->kind != TERM_COPY && copy->kind != TERM_READ) break;
        term = copy->operands[0];
    }
    return term;
}

bool is_blank(const Lowering *l, uint32_t first_scalar, uint32_t count) {
    EACH (const uint32_t, scalar, l->scalars.items + first_scalar, count) {
        const Term *term = &l->terms.items[*scalar];
        if (term->kind != TERM_UNDEFINED || l->sites.items[term->detail].subject) return false;
    }
    return true;
}
