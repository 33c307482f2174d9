// Assigns locations and components to an entry point's inputs and outputs, and finds those that collide.
#include "locations_rules.h"
#include "shader_val/checks/interface/interface.h"
#include "shader_val/module/arrayed_io.h"
#include "shader_val/module/decorations.h"
#include "shader_val/module/type_copies.h"

#include <stdlib.h>

// No device has this many, so what lies beyond is left to the check of the device's limits.
enum { LOCATION_LIMIT = 4096 };

// Inputs and outputs, patch data, the second source of blending and each vertex stream have locations of
// their own.
enum { SPACE_OUTPUT = 1, SPACE_APART = 2, SPACE_COUNT = 4 };

// The run of locations that a variable or member takes.
typedef struct Claim {
    uint32_t space, first, end;
    uint32_t components[2]; // as bits, of its first location and of the next; they alternate from there
    SeenLocations by_spirv_val;
    uint32_t member; // or ABSENT
    uint32_t qualifiers;
    const Variable *variable;
} Claim;

typedef struct Claims {
    const Entry *entry;
    ARRAY(Claim) list;
    uint64_t taken[SPACE_COUNT]; // by location modulo 64
    bool may_share;
} Claims;

static uint32_t space_of(const Module *m, const Entry *entry, const Variable *variable) {
    bool is_second_source = entry->stage == STAGE_FRAGMENT && variable->index == 1;
    uint32_t space = is_second_source || block_flags(variable) & QUALIFIER_PATCH ? SPACE_APART : 0;
    if (is_input(variable)) return space;
    const Decoration *stream =
        entry->stage == STAGE_GEOMETRY ? find_decoration(m, variable->id, SpvDecorationStream) : NULL;
    return space + SPACE_OUTPUT + (stream ? stream->operands[0] * SPACE_COUNT : 0);
}

static bool has_patch_members(const Variable *variable) {
    return block_flags(variable) & ~variable->qualifiers.flags & QUALIFIER_PATCH;
}

static bool check_type(Module *m, const Variable *variable, uint32_t member, const Type *type) {
    // Booleans, pointers and open arrays have rules of their own.
    enum { ALLOWED = KIND_SCALARS | KIND_MATRIX | KIND_ARRAY | KIND_STRUCT | KIND_POINTER };
    if (type->kinds_held & ~ALLOWED)
        report(m, AT_OFFSET(declaration_offset(m, variable), &rule_location_type, .once = true),
               "%s has type `%s`, which is not made of numbers", describe_io(m, variable, member),
               type_name(m, type));
    else if (type->holds & HOLDS_MEMBER_LOCATION)
        report(
            m,
            AT_OFFSET(declaration_offset(m, variable), &rule_location_on_member, .vuid = 4918, .once = true),
            "%s has a Location, so the members inside it cannot have their own",
            describe_io(m, variable, member));
    else
        return true;
    return false;
}

static void add_claim(Module *m, Claims *claims, const Variable *variable, uint32_t member, const Type *type,
                      const Qualifiers *qualifiers) {
    // The views of a PerViewNV output share its locations.
    if (qualifiers->flags & QUALIFIER_PER_VIEW && type->kind & KIND_ARRAY) type = type->element;
    uint32_t first = qualifiers->location, count = MIN(measure_of(m, type).locations, LOCATION_LIMIT);
    if (claims->entry->stage & ~STAGES_MESH && !check_type(m, variable, member, type)) return;
    if (first >= LOCATION_LIMIT || !count) return;
    LocationRun run_of_locations = {
        .type = type,
        .count = count,
        .element_count = type->kind & KIND_ARRAY ? measure_of(m, type->element).locations : 0,
        .is_member = member != ABSENT,
        .has_patch_members = has_patch_members(variable) && claims->entry->stage & STAGES_TESSELLATION};
    Claim claim = {.space = space_of(m, claims->entry, variable),
                   .first = first,
                   .end = first + count,
                   .components = {0xf, 0xf},
                   .by_spirv_val = spirv_val_seen_locations(run_of_locations),
                   .member = member,
                   .qualifiers = qualifiers->flags | variable->qualifiers.flags,
                   .variable = variable};
    const Type *leaf = type->innermost;
    if (leaf->kind & KIND_SCALARS) {
        uint32_t words = MIN(leaf->count, 4) * (leaf->width == 64 ? 2 : 1);
        uint32_t bits = ((1u << words) - 1)
                        << (qualifiers->component == ABSENT ? 0 : qualifiers->component & 3);
        claim.components[0] = bits & 0xf;
        claim.components[1] = (words > 4 ? bits >> 4 : bits) & 0xf;
    }
    uint64_t run = count < 64 ? (1ull << count) - 1 : UINT64_MAX, shift = first % 64;
    uint64_t locations = run << shift | run >> (-shift & 63);
    claims->may_share |= (claims->taken[claim.space % SPACE_COUNT] & locations) != 0;
    claims->taken[claim.space % SPACE_COUNT] |= locations;
    ARRAY_PUSH(m->arena, claims->list, claim);
}

static COLD void report_no_location(Module *m, const Entry *entry, const Variable *variable, uint32_t member,
                                    uint32_t number) {
    if (m->is_incomplete) return;
    bool is_mesh = entry->stage & STAGES_MESH;
    report(m,
           AT_OFFSET(declaration_offset(m, variable),
                     is_mesh ? &rule_mesh_location_missing : &rule_location_missing,
                     .vuid = is_mesh ? 4916 : number, .once = true),
           "%s has no Location", describe_io(m, variable, member));
}

static void claim_locations(Module *m, Claims *claims, const Variable *variable) {
    const Type *type = variable->type;
    if (type->kind == KIND_SIZED_ARRAY && claims->entry->stage & arrayed_stages(variable))
        type = type->element;
    if (is_builtin_struct(type) || type == &no_type || is_misdeclared(m, variable->id) ||
        is_misdeclared(m, type->id))
        return;
    if (variable->qualifiers.location != ABSENT) {
        add_claim(m, claims, variable, ABSENT, type, &variable->qualifiers);
    } else if (type->kind != KIND_STRUCT || !(type->flags & QUALIFIER_BLOCK)) {
        report_no_location(m, claims->entry, variable, ABSENT, type->kind == KIND_STRUCT ? 4917 : 4916);
    } else {
        for (uint32_t index = 0; index < block_member_count(type); index++) {
            const Member *member = &type->members[index];
            if (member->qualifiers.location == ABSENT)
                report_no_location(m, claims->entry, variable, index, 4919);
            else
                add_claim(m, claims, variable, index, member->type, &member->qualifiers);
        }
    }
}

static int compare_claims(const void *left, const void *right) {
    const Claim *a = left, *b = right;
    if (a->space != b->space) return a->space < b->space ? -1 : 1;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    if (a->variable != b->variable) return a->variable < b->variable ? -1 : 1;
    return a->member < b->member ? -1 : 1;
}

static bool is_seen_by_spirv_val(const Claim *claim, uint32_t location) {
    SeenLocations part = claim->by_spirv_val;
    return part.stride <= 1 || (location - claim->first) % part.stride < part.seen;
}

static bool overlap_for_peer(const Claim *earlier, const Claim *claim) {
    if (has_patch_members(earlier->variable) != has_patch_members(claim->variable)) return false;
    for (uint32_t location = claim->first; location < MIN(earlier->end, claim->end); location++)
        if (is_seen_by_spirv_val(earlier, location) && is_seen_by_spirv_val(claim, location)) return true;
    return false;
}

static COLD void report_overlap(Module *m, const Entry *entry, const Claim *earlier, const Claim *claim,
                                uint32_t location, uint32_t component) {
    bool input = is_input(claim->variable);
    uint32_t number = input ? 8721 : 8722;
    const Rule *rule = &rule_location_overlap;
    if (entry->stage & STAGES_MESH || !overlap_for_peer(earlier, claim)) {
        rule = &rule_location_aliased;
        if (input && entry->stage != STAGE_VERTEX)
            number = 10588;
        else if (!input && !(entry->stage & STAGES_MESH))
            number = entry->stage == STAGE_FRAGMENT ? 10587 : 10586;
    }
    report(m,
           AT_OFFSET(declaration_offset(m, claim->variable), rule, .vuid = number, .once = true,
                     .help = earlier->end - earlier->first > 1
                                 ? arena_printf(m->arena, "%s takes locations %u to %u",
                                                describe_io(m, earlier->variable, earlier->member),
                                                earlier->first, earlier->end - 1)
                                 : NULL),
           "%s and %s both take location %u, component %u",
           describe_io(m, earlier->variable, earlier->member), describe_io(m, claim->variable, claim->member),
           location, component);
}

// For each component of even and of odd locations, the claim so far that reaches furthest.
typedef const Claim *Reach[2][4];

static void check_claim(Module *m, const Entry *entry, Reach reach, const Claim *claim) {
    enum { ALIKE = INTERPOLATION_QUALIFIERS | QUALIFIER_PER_VERTEX };
    const Claim *unlike = NULL;
    for (uint32_t location = claim->first; location < MIN(claim->end, claim->first + 2); location++) {
        for (uint32_t component = 0; component < 4; component++) {
            const Claim *earlier = reach[location % 2][component];
            if (!earlier || earlier->space != claim->space || earlier->end <= location) continue;
            if (claim->components[location - claim->first] >> component & 1) {
                report_overlap(m, entry, earlier, claim, location, component);
                return;
            }
            if ((earlier->qualifiers ^ claim->qualifiers) & ALIKE) unlike = earlier;
        }
    }
    if (unlike && entry->stage == STAGE_FRAGMENT && is_input(claim->variable))
        report(m,
               AT_OFFSET(declaration_offset(m, claim->variable), &rule_location_interpolation_mixed,
                         .vuid = 10604, .once = true),
               "%s and %s share location %u, but are interpolated differently",
               describe_io(m, unlike->variable, unlike->member),
               describe_io(m, claim->variable, claim->member), claim->first);
}

static void extend_reach(Reach reach, const Claim *claim) {
    for (uint32_t step = 0; step < MIN(claim->end - claim->first, 2); step++) {
        for (uint32_t bits = claim->components[step]; bits; bits &= bits - 1) {
            const Claim **furthest = &reach[(claim->first + step) % 2][lowest_set_bit(bits)];
            if (!*furthest || (*furthest)->space != claim->space || (*furthest)->end < claim->end)
                *furthest = claim;
        }
    }
}

static bool is_user_defined(const Entry *entry, const Variable *variable) {
    if (variable->qualifiers.builtin != ABSENT) return false;
    return entry->stage & STAGES_MESH ? !is_input(variable) : true;
}

void check_location_claims(Module *m, const Interface *io) {
    const Entry *entry = io->entry;
    if (!(entry->stage & (STAGES_VERTEX_PIPELINE | STAGE_FRAGMENT | STAGES_MESH))) return;
    Claims claims = {entry};
    ARRAY_EACH (const Variable *const, variable, io->variables)
        if (is_user_defined(entry, *variable)) claim_locations(m, &claims, *variable);
    if (!claims.may_share) return;
    qsort(claims.list.items, claims.list.count, sizeof(Claim), compare_claims);
    Reach reach = {0};
    ARRAY_EACH (const Claim, claim, claims.list) {
        check_claim(m, entry, reach, claim);
        extend_reach(reach, claim);
    }
}
