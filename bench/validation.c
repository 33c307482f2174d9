#include "bench/validation.h"

#include "base/os.h"
#include "tests/support/oracle.h"

#include <errno.h>
#include <stdio.h>

enum { LARGE_MODULE = 8 << 10, WANTED_FACTOR = 40 };

typedef struct Validation {
    const ValidatorOptions *options;
    Code code;
    Arena *keep;
    Findings findings;
} Validation;

static void validate(void *context) {
    Validation *job = context;
    validate_module(job->code.words, job->code.size, job->options, &job->findings, job->keep);
}

const char *validate_once(const Bench *bench, Code code, Arena *scratch, Arena *keep) {
    Validation job = {&bench->options, code, keep, {.arena = scratch}};
    if (!arena_try(scratch, validate, &job)) return "out of memory";
    ARRAY_EACH (const Finding *const, finding, job.findings.list)
        if ((*finding)->severity == SEVERITY_ERROR) return (*finding)->message;
    return NULL;
}

void require_valid(const Bench *bench, Code code) {
    Arena scratch = {0};
    const char *objection = validate_once(bench, code, &scratch, NULL);
    if (!objection) objection = oracle_objection(code, &bench->options);
    if (objection) abandon("a generated module is invalid: %s", objection);
    arena_free(&scratch);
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
        if (!validate_once(bench, (Code){(uint32_t *)file.bytes, file.size}, &scratch, NULL))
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

static double time_tenon(const Bench *bench, CodeArray modules, Arena *scratch) {
    double start = cpu_seconds();
    ARRAY_EACH (const Code, code, modules) {
        validate_once(bench, *code, scratch, NULL);
        arena_reset(scratch);
    }
    return cpu_seconds() - start;
}

static double time_oracle(Oracle oracle, CodeArray modules) {
    double start = cpu_seconds();
    ARRAY_EACH (const Code, code, modules) oracle_ask(oracle, *code);
    return cpu_seconds() - start;
}

static Race race_validators(const Bench *bench, CodeArray modules) {
    Oracle oracle = oracle_open(&bench->options);
    spvValidatorOptionsSetFriendlyNames(oracle.options, false);
    Arena scratch = {0};
    Best own = {0}, peer = {0};
    for (uint32_t round = 0; round < bench->rounds; round++) {
        if (wants_round(bench, peer)) note_time(&peer, time_oracle(oracle, modules));
        note_time(&own, time_tenon(bench, modules, &scratch));
    }
    arena_free(&scratch);
    oracle_close(oracle);
    return (Race){NULL, "SPIRV-Tools", own.seconds, peer.seconds};
}

static void add_throughput(Bench *bench, Race race, const char *name, const char *part, CodeArray modules) {
    double size = (double)total_size(modules);
    race.work = arena_printf(bench->arena, "Validation, %s%s: %u module%s, %s", name, part, modules.count,
                             plural(modules.count), spell_bytes(bench->arena, size));
    add_race(&bench->results, race, WANTED_FACTOR,
             arena_printf(bench->arena, "%.0f against %.1f MB/s", size / 1e6 / race.own_seconds,
                          size / 1e6 / race.peer_seconds));
}

void measure_validation(Bench *bench) {
    ARRAY_EACH (const Corpus, corpus, bench->corpora) {
        CodeArray small = {0}, large = {0};
        ARRAY_EACH (const Code, code, corpus->modules) {
            CodeArray *part = code->size < LARGE_MODULE ? &small : &large;
            ARRAY_PUSH(bench->arena, *part, *code);
        }
        Race of_large = race_validators(bench, large), of_all = race_validators(bench, small);
        of_all.own_seconds += of_large.own_seconds;
        of_all.peer_seconds += of_large.peer_seconds;
        add_throughput(bench, of_all, corpus->name, "", corpus->modules);
        if (corpus->folder && large.count)
            add_throughput(bench, of_large, corpus->name, ", 8 KB and up", large);
    }
}
