// What the observers of a run share.
#pragma once

#include "base/render.h"
#include "bugs_rules.h"
#include "shader_val/checks/bugs/bugs.h"
#include "shader_val/module/source_language.h"

// An access to shared memory, by one invocation.
typedef struct SharedAccess {
    uint32_t site, invocation;
    uint32_t context, subgroup_interval, rounds;
    uint32_t witness; // the hash of what is stored; 0 if nothing is known of it
    uint32_t next;    // to the same location in the same interval
    uint16_t reach_flags;
    bool is_exact; // the witness can be compared with that of another instruction
    bool follows_barrier;
    bool is_same_for_all; // a store whose place and value are not known to differ
} SharedAccess;

// An access through a device address, whose symbol it shares with others.
typedef struct AddressAccess {
    uint32_t site, invocation, workgroup, context, next;
    bool is_guarded;
    uint64_t offset;
} AddressAccess;

// What the runs have seen at a use of values that may be undefined.
typedef struct UseRecord {
    Value undefined;               // the first; zero if there was none
    bool was_defined, was_reached; // the last in the first workgroup
} UseRecord;

// Accesses by which the invocations go over an array, each by its id.
typedef struct Sweep {
    SharedAccess first;       // to the first element
    bool has_other, is_whole; // further elements are accessed; all that matter are
} Sweep;

// What happens to one array in one interval.
typedef struct Filling {
    Sweep stores, loads;
    SharedAccess gather, scatter; // at an index from data: one that reads, and one that changes
    uint32_t barrier;
} Filling;

// The first invocation's latest store at a known index.
typedef struct LatestStore {
    uint32_t place, interval, position;
} LatestStore;

typedef struct Search {
    Arena *arena;
    ScalarCode code;
    const PipelineFacts *facts;
    Lowering *lowering;
    Run run;
    BugArray bugs;
    WordMap causes; // that have been reported

    UseRecord *uses; // by term
    ARRAY(SharedAccess) shared;
    ARRAY(AddressAccess) addresses;
    ARRAY(Filling) fillings;
    WordMap filling_indexes, stored_places;
    bool has_gathers;
    LatestStore latest_store;
    uint32_t hint;                             // an invocation that may store what the first one reads, or 0
    WordMap latest_accesses, latest_addresses; // counted from 1
} Search;

// Each is written out at length, and a few show the way.
enum { MOST_BUGS = 20 };

// search.c
// True the first time.
bool is_new_cause(Search *search, const Rule *rule, uint32_t first, uint32_t second);
const SiteText *site_text(Search *search, uint32_t site);
// Of the bug, give the rule, the detail and the help.
void add_bug(Search *search, Bug bug, uint32_t site, const char *format, ...) PRINTF_LIKE(4);
Table start_evidence(const Search *search);
void add_evidence(Search *search, Table *table, uint32_t site, const char *format, ...) PRINTF_LIKE(4);
// Such as "invocation 5" or "invocation (1, 2, 0)".
const char *invocation_name(const Search *search, uint32_t invocation);
// Such as " with subgroups of 8", or "" if the code does not depend on their size.
const char *subgroup_clause(const Search *search);

// samples.c: the invocations that are most likely to show a bug, the likeliest first. Returns their number.
enum { MOST_SAMPLES = 24 };
uint32_t sample_invocations(const Run *run, bool wants_neighbours, uint32_t samples[MOST_SAMPLES]);

// races.c
bool accesses_collide(const Search *search, const SharedAccess *a, const SharedAccess *b);
// `key` is NULL if the index of one comes from data.
void report_race(Search *search, SharedAccess first, SharedAccess second, const Value *key, uint32_t barrier);

// gathers.c
void observe_gather(Search *search, const Term *event, const SharedAccess *access, const Reach *reach);
void judge_gathers(Search *search);

// The observers, in undefined.c, races.c, indexes.c and addresses.c.
void observe_use(Search *search, const Term *event, const Reach *reach);
// After all invocations have run.
void judge_doubtful_uses(Search *search);
void observe_shared(Search *search, const Term *event, const Reach *reach);
void observe_index(Search *search, const Term *event, const Reach *reach);
void observe_address(Search *search, const Term *event, const Reach *reach);

// What a slice depends on besides itself.
enum { NEEDS_SPECIALIZATION = 1, NEEDS_SUBGROUP_SIZE = 2, NEEDS_LAYOUT = 4 };
uint32_t needs_of_code(const ScalarCode *code);
