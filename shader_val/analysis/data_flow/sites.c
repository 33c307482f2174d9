// The words in which messages speak of scalar code, and the copy of it that outlives its module.
#include "shader_val/analysis/data_flow/lowering.h"
#include "shader_val/module/debug_info.h"
#include "shader_val/module/report.h"

// A block's variable often has no name, and its type has one. So it is with a struct around an array.
static const char *subject_name(Module *m, uint32_t id) {
    if (!id) return NULL;
    const Type *block = m->ids[id].type->element->innermost;
    if (!debug_name(m, id) && m->ids[id].flags & ID_GLOBAL_VARIABLE && block->kind &&
        debug_name(m, block->id))
        id = block->id;
    return id_name(m, id);
}

// Such as "`light.colour.z`".
static const char *part_name(Lowering *l, uint32_t variable, uint32_t scalar) {
    Module *m = l->m;
    const char *name = debug_name(m, variable);
    Text text = {.arena = m->arena};
    text_printf(&text, "`%s", name ? printable(m->arena, name) : id_name(m, variable));
    for (const Type *type = m->ids[variable].type->element; size_of(l, type) > 1;) {
        uint32_t part = 0;
        if (l->shapes[type->index].is_collapsed) {
            text_append(&text, "[]");
            type = type->element;
            continue;
        }
        for (; scalar >= size_of(l, type_of_part(type, part)) && part + 1 < type->count; part++)
            scalar -= size_of(l, type_of_part(type, part));
        name = type->kind == KIND_STRUCT ? debug_member_name(m, type->id, part) : NULL;
        if (name)
            text_printf(&text, ".%s", printable(m->arena, name));
        else if (type->kind & KIND_VECTOR && type->count <= 4)
            text_printf(&text, ".%c", "xyzw"[part]);
        else
            text_printf(&text, type->kind == KIND_STRUCT ? ".%u" : "[%u]", part);
        type = type_of_part(type, part);
    }
    text_append(&text, "`");
    return text_string(&text);
}

void describe_sites(Lowering *l, ScalarCode *code) {
    Module *m = l->m;
    SiteText *texts = ARENA_NEW(m->arena, SiteText, code->site_count);
    for (uint32_t i = 1; i < code->site_count; i++)
        texts[i] = (SiteText){.name = subject_name(m, code->sites[i].subject),
                              .source = source_line_at(m, code->sites[i].offset)};
    EACH (const Term, term, code->terms, code->term_count) {
        if (!has_site(term)) continue;
        const Site *site = &code->sites[term->detail];
        if (term->kind == TERM_READ && site->whole)
            texts[term->detail].aside = part_name(l, site->whole, site->scalar);
        if (term->kind == TERM_ADDRESS && debug_name(m, site->holder) &&
            m->ids[site->holder].type->element->kind & KIND_POINTER)
            texts[term->detail].aside = id_name(m, site->holder);
    }
    code->texts = texts;
    code->source_language = m->source_language;
}

// Neighbouring sites mostly share their strings.
static const char *copy_string(Arena *arena, const char *string, const char *previous) {
    return !string                                     ? NULL
           : previous && strcmp(string, previous) == 0 ? previous
                                                       : arena_string(arena, string);
}

ScalarCode copy_code(Arena *arena, const ScalarCode *code) {
    ScalarCode copy = *code;
    copy.terms = ARENA_COPY(arena, code->terms, code->term_count);
    copy.regions = ARENA_COPY(arena, code->regions, code->region_count + 1);
    copy.edges = ARENA_COPY(arena, code->edges, code->edge_count);
    copy.joined = ARENA_COPY(arena, code->joined, code->joined_count);
    copy.sites = ARENA_COPY(arena, code->sites, code->site_count);
    SiteText *texts = ARENA_COPY(arena, code->texts, code->site_count);
    for (uint32_t i = 1; i < code->site_count; i++) {
        texts[i].name = copy_string(arena, texts[i].name, texts[i - 1].name);
        texts[i].aside = copy_string(arena, texts[i].aside, texts[i - 1].aside);
        texts[i].source.file = copy_string(arena, texts[i].source.file, texts[i - 1].source.file);
        texts[i].source.text = copy_string(arena, texts[i].source.text, texts[i - 1].source.text);
    }
    copy.texts = texts;
    return copy;
}
