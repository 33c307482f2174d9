#include "tests/support/seeds.h"

#include "base/os.h"
#include "base/word_map.h"
#include "tests/support/test.h"

#include <libgen.h>
#include <xxhash.h>

enum { LARGEST_SEED = 16 << 10 };

Code save_seed(Code code) {
    const char *path = os_environment("TENON_SEED_FILE");
    if (!path || !code.size || code.size > LARGEST_SEED) return code;
    CHECK(os_make_directory(dirname(arena_string(test_arena(), path))));
    OsFile file = os_open_for_append(path);
    uint32_t size = (uint32_t)code.size;
    CHECK(os_write(file, &size, sizeof size) && os_write(file, code.words, size));
    os_close(file);
    return code;
}

CodeArray read_seeds(Arena *arena, const char *folder) {
    CodeArray seeds = {0};
    PathArray paths = {0};
    WordMap seen = {0};
    os_find_files(arena, folder, ".seeds", &paths);
    ARRAY_EACH (const char *const, path, paths) {
        FileContents file = {0};
        CHECK(os_read_file(arena, *path, ARENA_LIMIT, &file));
        for (size_t at = 0; at < file.size;) {
            uint32_t *words = (uint32_t *)(file.bytes + at);
            Code code = {words + 1, words[0]};
            if (!(*word_map_at(arena, &seen, XXH64(code.words, code.size, 0)))++)
                ARRAY_PUSH(arena, seeds, code);
            at += sizeof *words + code.size;
        }
    }
    if (!seeds.count) test_fail(__FILE__, __LINE__, "`%s` has no seeds; run this test through ctest", folder);
    return seeds;
}
