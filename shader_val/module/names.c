#include "shader_val/module/author_names.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/decoder.h"
#include "shader_val/module/source_language.h"

Lookups *module_lookups(Module *m) {
    if (!m->lookups) m->lookups = ARENA_NEW(m->arena, Lookups, 1);
    return m->lookups;
}

static Lookups *indexed_names(Module *m) {
    Lookups *lookups = module_lookups(m);
    if (!lookups->name_offsets) {
        lookups->name_offsets = ARENA_NEW(m->arena, uint32_t, m->bound);
        lookups->names_end = HEADER_WORDS;
    }
    uint32_t at = lookups->names_end;
    for (; at < m->decoder->offset; at += word_count_of(m->words + at)) {
        const uint32_t *words = m->words + at;
        Section section = opcode_info(opcode_of(words))->section;
        if (section == SECTION_ANNOTATION || section == SECTION_GLOBAL) break;
        if (section != SECTION_NAME || !is_readable_instruction(m, at)) continue;
        if (opcode_of(words) == SpvOpName)
            lookups->name_offsets[words[1]] = at + 2;
        else
            *word_map_at(m->arena, &lookups->member_name_offsets, pair_key(words[1], words[2])) = at + 3;
    }
    lookups->names_end = at;
    return lookups;
}

static const char *string_at(const Module *m, uint32_t offset) {
    const char *string = (const char *)&m->words[offset];
    return offset && *string ? string : NULL;
}

const char *debug_name(Module *m, uint32_t id) {
    const char *name = id < m->bound ? string_at(m, indexed_names(m)->name_offsets[id]) : NULL;
    if (!name) return NULL;
    // A tool that links or reassembles modules can lose their language, but few others put a dot in a name.
    bool may_be_hlsl = m->source_language == SpvSourceLanguageUnknown && strchr(name, '.');
    return may_be_hlsl || speaks_hlsl(m->source_language) ? author_name(m, id, name) : name;
}

const char *debug_member_name(Module *m, uint32_t type_id, uint32_t member) {
    const char *name =
        string_at(m, word_map_get(&indexed_names(m)->member_name_offsets, pair_key(type_id, member)));
    return name && speaks_hlsl(m->source_language) ? author_member_name(name) : name;
}

const char *kept_name(Module *m, Arena *arena, const char *name) {
    if (!name) return NULL;
    const char *end = name;
    while (*end >= ' ' && *end <= '~') end++;
    return *end ? arena_string(arena, printable(m->arena, name))
                : arena_copy(arena, name, (size_t)(end - name) + 1);
}
