#include "bench/validation.h"

#include "base/os.h"
#include "tests/support/oracle.h"

#include <errno.h>
#include <stdio.h>

enum { SMALL_MODULE = 2 << 10, LARGE_MODULE = 8 << 10, TURN_BYTES = 2 << 20 };
enum { WANTED_FACTOR = 60, WANTED_FACTOR_OF_SMALL = 40 };

void require_accepted(TenonResult *result) {
    if (!result) abandon("out of memory");
    for (size_t i = 0; i < tenon_result_finding_count(result); i++) {
        const TenonFinding *finding = tenon_result_finding(result, i);
        if (tenon_finding_severity(finding) == TENON_SEVERITY_ERROR)
            abandon("a generated module is invalid: %s", tenon_finding_text(finding, TENON_FINDING_MESSAGE));
    }
    if (!tenon_result_is_checked(result)) abandon("a generated module was not fully checked");
    tenon_result_destroy(result);
}

void require_valid(const Bench *bench, Code code) {
    require_accepted(tenon_validate(code.words, code.size, bench->options));
    const char *objection = oracle_objection(code, &bench->peer_options);
    if (objection) abandon("SPIRV-Tools rejects a generated module: %s", objection);
}

static bool is_accepted(const Bench *bench, Code code) {
    TenonResult *result = tenon_validate(code.words, code.size, bench->options);
    bool is_valid = result && tenon_result_is_valid(result);
    tenon_result_destroy(result);
    return is_valid;
}

Corpus read_folder(const Bench *bench, const char *folder) {
    PathArray paths = {0};
    Corpus corpus = {"folder", folder};
    Arena scratch = {0};
    if (!os_find_files(bench->arena, folder, ".spv", &paths)) abandon("%s: %s", folder, strerror(errno));
    ARRAY_EACH (const char *, path, paths) {
        FileContents file;
        if (!os_read_file(&scratch, *path, MODULE_SIZE_LIMIT, &file))
            abandon("%s: %s", *path, strerror(errno));
        if (is_accepted(bench, (Code){(uint32_t *)file.bytes, file.size}))
            ARRAY_PUSH(bench->arena, corpus.modules,
                       (Code){arena_copy(bench->arena, file.bytes, file.size), file.size});
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    if (!corpus.modules.count) abandon("%s holds no .spv file that is valid for Vulkan", folder);
    fprintf(stderr, "%u of the folder's %u modules are valid for Vulkan\n", corpus.modules.count,
            paths.count);
    return corpus;
}

size_t total_size(CodeArray modules) {
    size_t size = 0;
    ARRAY_EACH (const Code, code, modules) size += code->size;
    return size;
}

// One round. The two take turns every few megabytes, so that a slow spell of the machine hits both.
static Race run_both(const Bench *bench, Oracle oracle, CodeArray modules) {
    Race race = {0};
    for (uint32_t first = 0, end = 0; first < modules.count; first = end) {
        for (size_t bytes = 0; end < modules.count && bytes < TURN_BYTES; end++)
            bytes += modules.items[end].size;
        double start = cpu_seconds();
        EACH (const Code, code, modules.items + first, end - first) is_accepted(bench, *code);
        double middle = cpu_seconds();
        EACH (const Code, code, modules.items + first, end - first) oracle_ask(oracle, *code);
        race.own_seconds += middle - start;
        race.peer_seconds += cpu_seconds() - middle;
    }
    return race;
}

// Some of a corpus's modules, and the best times for them.
typedef struct Part {
    CodeArray modules;
    Best own, peer;
} Part;

static void time_part(const Bench *bench, Part *part) {
    Oracle oracle = oracle_open(&bench->peer_options);
    spvValidatorOptionsSetFriendlyNames(oracle.options, false);
    while (wants_round(bench, part->peer)) {
        Race race = run_both(bench, oracle, part->modules);
        note_time(&part->own, race.own_seconds);
        note_time(&part->peer, race.peer_seconds);
    }
    oracle_close(oracle);
}

static void add_throughput(Bench *bench, const char *name, const Part *parts, uint32_t part_count,
                           uint32_t factor) {
    Race race = {.peer = "SPIRV-Tools"};
    uint32_t count = 0;
    double size = 0;
    EACH (const Part, part, parts, part_count) {
        count += part->modules.count;
        size += (double)total_size(part->modules);
        race.own_seconds += part->own.seconds;
        race.peer_seconds += part->peer.seconds;
    }
    if (!count) return;
    race.work = arena_printf(bench->arena, "Validation, %s: %u module%s, %s", name, count, plural(count),
                             spell_bytes(bench->arena, size));
    add_race(&bench->results, race, factor,
             arena_printf(bench->arena, "%.0f against %.1f MB/s", size / 1e6 / race.own_seconds,
                          size / 1e6 / race.peer_seconds));
}

void measure_validation(Bench *bench) {
    enum { SMALL, MEDIUM, LARGE, PART_COUNT };
    ARRAY_EACH (const Corpus, corpus, bench->corpora) {
        Part parts[PART_COUNT] = {0};
        ARRAY_EACH (const Code, code, corpus->modules) {
            Part *part = &parts[code->size < SMALL_MODULE   ? SMALL
                                : code->size < LARGE_MODULE ? MEDIUM
                                                            : LARGE];
            ARRAY_PUSH(bench->arena, part->modules, *code);
        }
        EACH (Part, part, parts, PART_COUNT) time_part(bench, part);
        add_throughput(bench, corpus->name, parts, PART_COUNT, WANTED_FACTOR);
        if (!corpus->folder) continue;
        add_throughput(bench, "folder, under 2 KB", &parts[SMALL], 1, WANTED_FACTOR_OF_SMALL);
        add_throughput(bench, "folder, 8 KB and up", &parts[LARGE], 1, WANTED_FACTOR);
    }
}
