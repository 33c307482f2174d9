// Types in messages about a module, which also have pointers that no source language spells.
#include "shader_val/module/debug_info.h"
#include "shader_val/module/disassemble.h"
#include "shader_val/module/report.h"
#include "shader_val/module/type_copies.h"
#include "shader_val/module/type_spelling.h"

// Pointers can make a cycle.
enum { MOST_SPELLED_POINTERS = 4 };

static void spell_constant(const void *context, Text *text, Amount length) {
    Module *m = *(Module *const *)context;
    const char *name = debug_name(m, length.constant);
    if (name)
        text_append(text, abridged(m->arena, name));
    else
        text_printf(text, "%%%u", original_id(m, length.constant));
}

const char *type_name(Module *m, const Type *type) {
    Text text = {.arena = m->arena};
    for (uint32_t i = 0; i < MOST_SPELLED_POINTERS && type->kind == KIND_TYPED_POINTER; i++) {
        text_printf(&text, "%s pointer to ", enumerant_name(OPERAND_StorageClass, type->storage_class));
        type = type->element;
    }
    Dialect dialect = {m->source_language, spell_constant, &m};
    if (type->kind == KIND_UNTYPED_POINTER)
        text_printf(&text, "untyped %s pointer", enumerant_name(OPERAND_StorageClass, type->storage_class));
    else if (type == &no_type)
        text_append(&text, "no type");
    else
        text_append(&text, abridged(m->arena, spell_in_dialect(m->arena, &dialect,
                                                               scratch_copy_of_type(m, type), NULL)));
    return text_string(&text);
}
