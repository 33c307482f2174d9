// tenon-bench: measures speed and memory against their targets. docs/performance.md gives the method.
#include "base/os.h"
#include "bench/shaders.h"
#include "bench/validation.h"
#include "tests/support/oracle.h"
#include "tests/support/test.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <vulkan/vulkan_core.h>

enum { ROUNDS = 11, TRIAL_DIVISOR = 20 };

static const char usage[] =
    "usage: tenon-bench [OPTIONS] [FOLDER]\n\n"
    "Measures Tenon on generated shaders, and on the .spv files below FOLDER.\n\n"
    "  --only GROUP  validation, layer, draws, scaling, memory or threads\n"
    "  --trial       one round at a tiny size; the figures mean nothing\n"
    "  --docs DIR    rewrite the table of DIR/performance.md, and put the chart beside it\n";

static const struct NamedGroup {
    const char *name;
    Group *measure;
} groups[] = {{"validation", measure_validation}, {"layer", measure_layer},   {"draws", measure_draws},
              {"scaling", measure_scaling},       {"memory", measure_memory}, {"threads", measure_threads}};

typedef struct Request {
    const char *only, *docs, *folder;
    bool is_trial;
} Request;

static _Noreturn void leave_with(const char *format, va_list arguments) {
    fputs("tenon-bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\n", stderr);
    exit(2);
}

void abandon(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    leave_with(format, arguments);
}

// The shader compilers report to the test framework, which is not here.
void test_fail(const char *file, int line, const char *format, ...) {
    (void)file, (void)line;
    va_list arguments;
    va_start(arguments, format);
    leave_with(format, arguments);
}

static Request read_request(int count, char **arguments) {
    static const struct option options[] = {{"only", required_argument, NULL, 'o'},
                                            {"docs", required_argument, NULL, 'd'},
                                            {"trial", no_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    Request request = {0};
    for (int code; (code = getopt_long(count, arguments, "h", options, NULL)) != -1;) switch (code) {
        case 'o': request.only = optarg; break;
        case 'd': request.docs = optarg; break;
        case 't': request.is_trial = true; break;
        case 'h': fputs(usage, stdout); exit(0);
        default: abandon("--help lists the options");
        }
    if (count > optind + 1) abandon("name one folder at most");
    request.folder = arguments[optind];
    bool is_known = !request.only;
    EACH (const struct NamedGroup, group, groups, COUNT_OF(groups))
        is_known = is_known || strcmp(request.only, group->name) == 0;
    if (!is_known) abandon("there is no group `%s`; --help lists them", request.only);
    return request;
}

static const char *processor_name(Arena *arena) {
    FileContents info;
    const char *line =
        os_read_file(arena, "/proc/cpuinfo", 16 << 20, &info) ? strstr(info.bytes, "model name") : NULL;
    const char *name = line ? strstr(line, ": ") : NULL;
    return name ? arena_printf(arena, "%.*s", (int)strcspn(name + 2, "\n"), name + 2) : "Unknown processor";
}

static const char *describe_setting(const Bench *bench) {
    uint32_t cores = os_core_count();
    return arena_printf(bench->arena,
                        "%s, %u core%s; " BUILD_DESCRIPTION "; SPIRV-Tools %s; Vulkan SDK 1.%u.%u.",
                        processor_name(bench->arena), cores, plural(cores), spvSoftwareVersionString(),
                        VK_API_VERSION_MINOR(VK_HEADER_VERSION_COMPLETE), VK_HEADER_VERSION);
}

static Corpus generate_corpus(Bench *bench) {
    generate_shaders(bench);
    Corpus corpus = {"generated"};
    const CodeArray stages[] = {bench->compute, bench->vertex, bench->fragment};
    EACH (const CodeArray, stage, stages, COUNT_OF(stages))
        ARRAY_EACH (const Code, code, *stage) {
            require_valid(bench, *code);
            ARRAY_PUSH(bench->arena, corpus.modules, *code);
        }
    return corpus;
}

static void save(const char *path, const char *text) {
    if (!os_write_file(path, text, strlen(text))) abandon("cannot write %s: %s", path, strerror(errno));
}

static void rewrite_page(const Results *results, const char *path) {
    static const char opening[] = "<!-- figures -->\n", closing[] = "<!-- end of figures -->";
    FileContents page;
    if (!os_read_file(results->arena, path, 1 << 20, &page)) abandon("%s: %s", path, strerror(errno));
    const char *start = strstr(page.bytes, opening), *end = start ? strstr(start, closing) : NULL;
    if (!end) abandon("%s lacks the comments that mark its figures", path);
    save(path, arena_printf(results->arena, "%.*s%s%s\n%s", (int)(start - page.bytes), page.bytes, opening,
                            results_as_markdown(results), end));
}

static void run(void *context) {
    const Request *request = context;
    Bench bench = {.arena = test_arena(),
                   .rounds = request->is_trial ? 1 : ROUNDS,
                   .divisor = request->is_trial ? TRIAL_DIVISOR : 1,
                   .options = tenon_options_create("vulkan1.4"),
                   .peer_options = validator_options(VULKAN_1_4)};
    if (!bench.options) abandon("out of memory");
    tenon_options_set_flag(bench.options, TENON_FLAG_SCALAR_BLOCK_LAYOUT, true);
    bench.peer_options.scalar_block_layout = true;
    bench.results = (Results){bench.arena, describe_setting(&bench)};
    Corpus folder = request->folder ? read_folder(&bench, request->folder) : (Corpus){0};
    ARRAY_PUSH(bench.arena, bench.corpora, generate_corpus(&bench));
    if (request->folder) ARRAY_PUSH(bench.arena, bench.corpora, folder);
    EACH (const struct NamedGroup, group, groups, COUNT_OF(groups)) {
        if (request->only && strcmp(request->only, group->name) != 0) continue;
        fprintf(stderr, "measuring: %s\n", group->name);
        group->measure(&bench);
    }
    tenon_options_destroy(bench.options);
    fputs(results_as_text(&bench.results), stdout);
    if (request->docs)
        rewrite_page(&bench.results, arena_printf(bench.arena, "%s/performance.md", request->docs));
    if (!bench.results.races.count) return;
    const char *chart =
        arena_printf(bench.arena, "%s/performance.svg", request->docs ? request->docs : BUILD_FOLDER);
    save(chart, results_as_svg(&bench.results));
    printf("\nThe chart is %s\n", chart);
}

int main(int count, char **arguments) {
    Request request = read_request(count, arguments);
    if (!arena_try(test_arena(), run, &request))
        abandon("out of memory; the modules must fit in %zu MiB", ARENA_LIMIT >> 20);
    test_release_arena();
    return 0;
}
