#include "cli/link/gathering.h"

#include "cli/command.h"

#include <xxhash.h>

typedef struct Arrival {
    Gathering *gathering;
    const Verdict *verdict;
} Arrival;

static uint64_t hash_of(const char *text, uint64_t seed) {
    return text ? XXH3_64bits_withSeed(text, strlen(text), seed) | 1 : seed;
}

static uint64_t key_of(const Finding *finding, uint32_t file_position) {
    const char *const parts[] = {finding->rule->name, finding->id, finding->message, finding->detail,
                                 finding->linked_with};
    uint64_t key = pair_key(file_position, finding->word_offset);
    EACH (const char *const, part, parts, COUNT_OF(parts)) key = hash_of(*part, key);
    return key;
}

static void add_arrival(void *context) {
    Gathering *gathering = ((Arrival *)context)->gathering;
    const Verdict *verdict = ((Arrival *)context)->verdict;
    Arena *arena = &gathering->arena;
    uint32_t *position = word_map_at(arena, &gathering->file_positions, hash_of(verdict->path, 0));
    if (!*position) {
        ARRAY_PUSH(arena, gathering->files, (GatheredFile){.path = verdict->path, .findings.arena = arena});
        *position = gathering->files.count;
    }
    GatheredFile *file = &gathering->files.items[*position - 1];
    if (verdict->trouble && !file->trouble) file->trouble = arena_string(arena, verdict->trouble);
    file->findings.is_cut_short |= verdict->findings->is_cut_short;
    if (!file->findings.dropped_count)
        findings_count_dropped(&file->findings, verdict->findings->dropped_count);
    ARRAY_EACH (const Finding *const, finding, verdict->findings->list) {
        if ((*word_map_at(arena, &gathering->seen_findings, key_of(*finding, *position)))++) continue;
        Finding copy = finding_copy(arena, *finding);
        findings_append(&file->findings, ARENA_COPY(arena, &copy, 1));
    }
}

void gather_verdict(Gathering *gathering, const Verdict *verdict) {
    if (!arena_try(&gathering->arena, add_arrival, &(Arrival){.gathering = gathering, .verdict = verdict}))
        give_up("out of memory");
}

void output_gathering(Gathering *gathering, Output *output) {
    ARRAY_EACH (GatheredFile, file, gathering->files) {
        findings_sort(&file->findings);
        output_partial_findings(output, file->path, &file->findings, file->trouble);
    }
    arena_free(&gathering->arena);
}
