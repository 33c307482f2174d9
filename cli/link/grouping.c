// Pipelines by the names of their files, as in terrain.vert.spv, terrain_ps.spv and TerrainVS.spv.
#include "base/letter_case.h"
#include "base/word_map.h"
#include "cli/command.h"
#include "cli/link/plan.h"
#include "cli/paths.h"

#include <ctype.h>
#include <errno.h>
#include <xxhash.h>

#define LAYOUT_ENDING ".layout.json"
#define WORD_BREAKS "._- "

// Vertex and mesh stages of one name are two pipelines, which share the rest.
typedef enum Family {
    NO_STAGE,
    VERTEX_FAMILY = 1 << 0,
    MIDDLE_FAMILY = 1 << 1,
    MESH_FAMILY = 1 << 2,
    SHARED_FAMILY = 1 << 3
} Family;

enum { MOST_LOOSE_GROUPS = 16 };

static Family family_of(const char *word, size_t length) {
    static const struct Row {
        Family family;
        const char *words;
    } rows[] = {
        {VERTEX_FAMILY, "vert vertex vs vsh"},
        {MIDDLE_FAMILY, "tesc tcs hull hs tese tes domain ds geom geometry gs"},
        {MESH_FAMILY, "mesh ms task amplification as"},
        {SHARED_FAMILY,
         "frag fragment pixel fs fsh ps comp compute cs rgen raygen rint intersection rahit anyhit "
         "rchit closesthit rmiss miss rcall callable"},
    };
    EACH (const struct Row, row, rows, COUNT_OF(rows))
        for (const char *known = row->words; *known; known += strspn(known, " ")) {
            size_t known_length = strcspn(known, " ");
            if (known_length == length && compare_start_ignoring_case(known, word, length) == 0)
                return row->family;
            known += known_length;
        }
    return NO_STAGE;
}

typedef struct NamedFile {
    const char *path;
    const char *pipeline; // the path without its ending and its stage
    Family family;
    uint32_t next; // of the same pipeline, counted from 1
} NamedFile;

static bool starts_word(const char *name, const char *at) {
    return at == name || strchr(WORD_BREAKS, at[-1]) ||
           (isupper((unsigned char)*at) && !isupper((unsigned char)at[-1]));
}

// The last word for a stage counts, since an earlier one may be part of the name, as in mesh.vert.spv.
static NamedFile name_module(Arena *arena, const char *path) {
    const char *name = file_name_of(path), *stop = name + strlen(name);
    if (has_ending(name, strlen(name), ".spv")) stop -= strlen(".spv");
    for (const char *end = stop, *word = stop; word-- > name;) {
        if (strchr(WORD_BREAKS, *word)) end = word;
        if (word == end || !starts_word(name, word)) continue;
        Family family = family_of(word, (size_t)(end - word));
        if (family != NO_STAGE) {
            if (word > name && strchr(WORD_BREAKS, word[-1])) word--;
            const char *pipeline =
                arena_printf(arena, "%.*s%.*s", (int)(word - path), path, (int)(stop - end), end);
            return (NamedFile){.path = path, .pipeline = pipeline, .family = family};
        }
        end = word;
    }
    return (NamedFile){.path = path, .pipeline = arena_printf(arena, "%.*s", (int)(stop - path), path)};
}

static uint64_t key_of(const char *pipeline, size_t length) {
    return XXH3_64bits(pipeline, length) | 1;
}

static bool is_layout(const char *path) {
    return has_ending(path, strlen(path), LAYOUT_ENDING);
}

void find_pipeline_files(Arena *arena, const char *folder, PathArray *files) {
    PathArray all = {0};
    if (!os_find_files(arena, folder, "", &all))
        give_up("cannot list `%s` or a folder below it: %s", folder, strerror(errno));
    bool has_module = false;
    ARRAY_EACH (const char *, path, all) {
        bool is_module = has_ending(*path, strlen(*path), ".spv");
        has_module |= is_module;
        if (is_module || is_layout(*path)) ARRAY_PUSH(arena, *files, *path);
    }
    if (!has_module) give_up("the folder `%s` holds no .spv file", folder);
}

typedef struct Group {
    uint32_t first, last; // positions of its files
    uint32_t families;
} Group;

static PathArray modules_of(Arena *arena, const NamedFile *files, const Group *group, uint32_t left_out) {
    PathArray modules = {0};
    for (const NamedFile *file = &files[group->first]; file;
         file = file->next ? &files[file->next - 1] : NULL)
        if (!(file->family & left_out)) ARRAY_PUSH(arena, modules, file->path);
    return modules;
}

// A pipeline with no modules for each folder, to hold its loose stages.
typedef struct Folders {
    Plan list;
    WordMap positions; // counted from 1
} Folders;

static PlannedPipeline *folder_for(Arena *arena, Folders *folders, const char *path) {
    uint32_t *position =
        word_map_at(arena, &folders->positions, key_of(path, (size_t)(file_name_of(path) - path)));
    if (!*position) {
        ARRAY_PUSH(arena, folders->list, (PlannedPipeline){0});
        *position = folders->list.count;
    }
    return &folders->list.items[*position - 1];
}

void plan_by_name(Arena *arena, PathArray paths, Plan *plan) {
    NamedFile *files = ARENA_NEW(arena, NamedFile, paths.count);
    ARRAY(Group) groups = {0};
    WordMap group_positions = {0}, layout_positions = {0}; // counted from 1
    for (uint32_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (is_layout(path)) {
            *word_map_at(arena, &layout_positions, key_of(path, strlen(path) - strlen(LAYOUT_ENDING))) =
                i + 1;
            continue;
        }
        files[i] = name_module(arena, path);
        // One with no stage in its name holds all of its pipeline.
        const char *key = files[i].family == NO_STAGE ? path : files[i].pipeline;
        uint32_t *position = word_map_at(arena, &group_positions, key_of(key, strlen(key)));
        if (!*position) {
            ARRAY_PUSH(arena, groups, (Group){.first = i, .last = i});
            *position = groups.count;
        }
        Group *group = &groups.items[*position - 1];
        if (group->last != i) files[group->last].next = i + 1;
        group->last = i;
        group->families |= files[i].family;
    }
    Folders folders = {0};
    ARRAY_EACH (const Group, group, groups) {
        PlannedPipeline *folder = folder_for(arena, &folders, files[group->first].path);
        if (group->families == MIDDLE_FAMILY && folder->loose_stages.count < MOST_LOOSE_GROUPS)
            ARRAY_PUSH(arena, folder->loose_stages, modules_of(arena, files, group, NO_STAGE));
    }
    ARRAY_EACH (const Group, group, groups) {
        const NamedFile *first = &files[group->first];
        uint32_t layout = word_map_get(&layout_positions, key_of(first->pipeline, strlen(first->pipeline)));
        bool has_vertex = group->families & VERTEX_FAMILY,
             has_both = has_vertex && group->families & MESH_FAMILY;
        PlannedPipeline pipeline =
            has_vertex ? *folder_for(arena, &folders, first->path) : (PlannedPipeline){0};
        pipeline.layout_path = layout ? paths.items[layout - 1] : NULL;
        pipeline.modules = modules_of(arena, files, group, has_both ? MESH_FAMILY : NO_STAGE);
        ARRAY_PUSH(arena, *plan, pipeline);
        if (has_both)
            ARRAY_PUSH(
                arena, *plan,
                (PlannedPipeline){.modules = modules_of(arena, files, group, VERTEX_FAMILY | MIDDLE_FAMILY),
                                  .layout_path = pipeline.layout_path});
    }
}
