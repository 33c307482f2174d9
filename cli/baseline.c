#include "cli/baseline.h"

#include "base/os.h"
#include "cli/baseline_file.h"
#include "cli/command.h"
#include "cli/paths.h"

#include <xxhash.h>

struct KnownEntry {
    BaselineEntry entry; // its count is what is left
    // Its shader, as seen from the working folder and from the baseline's.
    const char *paths[2];
    uint32_t next;
};

static uint64_t hash_of(const char *text, uint64_t seed) {
    return XXH3_64bits_withSeed(text, strlen(text), seed) | 1;
}

static uint64_t key_of(const BaselineEntry *entry) {
    const char *const parts[] = {
        file_name_of(entry->shader), entry->rule,  entry->severity, entry->subject, entry->names,
        entry->linked_with,          entry->opcode};
    uint64_t key = 0;
    EACH (const char *const, part, parts, COUNT_OF(parts)) key = hash_of(*part, key);
    return key;
}

void baseline_open(Baseline *baseline) {
    Arena *arena = &baseline->arena;
    const char *folder = os_working_directory(arena);
    baseline->working_folder = folder ? folder : "";
    if (baseline->write_path)
        baseline->written_folder =
            joined_path(arena, baseline->working_folder, folder_of(arena, baseline->write_path));
    if (!baseline->read_path) return;
    const char *own_folder =
        joined_path(arena, baseline->working_folder, folder_of(arena, baseline->read_path));
    BaselineEntries entries = read_baseline_file(arena, baseline->read_path);
    ARRAY_EACH (const BaselineEntry, entry, entries) {
        uint32_t *chain = word_map_at(arena, &baseline->chains, key_of(entry));
        ARRAY_PUSH(arena, baseline->known,
                   (KnownEntry){.entry = *entry,
                                .paths = {joined_path(arena, baseline->working_folder, entry->shader),
                                          joined_path(arena, own_folder, entry->shader)},
                                .next = *chain});
        *chain = baseline->known.count;
    }
}

void baseline_note_shader(Baseline *baseline, Arena *scratch, const char *shader) {
    uint64_t key = hash_of(joined_path(scratch, baseline->working_folder, shader), 0);
    *word_map_at(&baseline->arena, &baseline->seen_shaders, key) = true;
}

// Relative where it can be, so that the file serves a checkout anywhere.
static const char *portable_path(Arena *arena, const Baseline *baseline, const char *shader) {
    const char *path = joined_path(arena, baseline->working_folder, shader);
    const char *const roots[] = {baseline->working_folder, baseline->written_folder};
    EACH (const char *const, root, roots, COUNT_OF(roots)) {
        size_t length = *root ? strlen(*root) : 0;
        if (length && strncmp(path, *root, length) == 0 && path[length] == '/') return path + length + 1;
    }
    return joined_path(arena, "", shader);
}

static Novelty take_entry(Baseline *baseline, const BaselineEntry *wanted, const char *path) {
    Novelty novelty = FINDING_IS_NEW;
    BaselineEntry *best = NULL;
    for (uint32_t at = word_map_get(&baseline->chains, key_of(wanted)); at;) {
        KnownEntry *known = &baseline->known.items[at - 1];
        at = known->next;
        if (strcmp(known->paths[0], path) != 0 && strcmp(known->paths[1], path) != 0) continue;
        // Either may come from a build without debug information.
        bool is_exact = is_same_source(known->entry.source, wanted->source);
        if (!is_exact && *known->entry.source && *wanted->source) continue;
        novelty = FINDING_IS_SURPLUS;
        if (known->entry.count && (is_exact || !best)) best = &known->entry;
    }
    if (!best) return novelty;
    best->count--;
    baseline->accepted_count++;
    return FINDING_IS_KNOWN;
}

Novelty baseline_judge(Baseline *baseline, Arena *scratch, const char *shader, const Finding *finding) {
    if (finding->severity == SEVERITY_INFO) return FINDING_IS_NEW;
    Arena *arena = baseline->write_path ? &baseline->arena : scratch;
    BaselineEntry entry = entry_of_finding(arena, portable_path(arena, baseline, shader), finding);
    if (baseline->write_path) ARRAY_PUSH(arena, baseline->found, entry);
    if (!baseline->read_path) return FINDING_IS_KNOWN;
    return take_entry(baseline, &entry, joined_path(scratch, baseline->working_folder, shader));
}

// Of a shader that exists and was not checked this time, nothing is known. A run names no shader as checked,
// and is taken to have met them all.
static bool was_checked_or_is_gone(const Baseline *baseline, const KnownEntry *known) {
    bool exists = false;
    EACH (const char *const, path, known->paths, COUNT_OF(known->paths)) {
        if (!baseline->seen_shaders.count || word_map_get(&baseline->seen_shaders, hash_of(*path, 0)))
            return true;
        exists |= os_exists(*path);
    }
    return !exists;
}

static void print_totals(const Baseline *baseline, bool is_complete) {
    uint32_t gone = 0, accepted = baseline->accepted_count;
    ARRAY_EACH (const KnownEntry, known, baseline->known)
        if (is_complete && known->entry.count && was_checked_or_is_gone(baseline, known))
            gone = saturate((uint64_t)gone + known->entry.count);
    if (gone)
        complain("%u known finding%s left out; %u in `%s` no longer occur%s, which --write-baseline removes",
                 accepted, plural(accepted), gone, baseline->read_path, gone == 1 ? "s" : "");
    else if (accepted)
        complain("%u known finding%s left out, as listed in `%s`", accepted, plural(accepted),
                 baseline->read_path);
}

void baseline_close(Baseline *baseline, bool is_complete) {
    print_totals(baseline, is_complete);
    if (!baseline->write_path) return;
    if (!is_complete) {
        complain("`%s` is not written, since not everything was checked", baseline->write_path);
        return;
    }
    write_baseline_file(&baseline->arena, baseline->write_path, baseline->found);
    complain("wrote %u finding%s to `%s`", baseline->found.count, plural(baseline->found.count),
             baseline->write_path);
}
