// The user's names and source lines. They are indexed on first use, so a clean module pays nothing.
#pragma once

#include "shader_val/module/operands.h"

// As the author wrote them, so not yet printable; NULL if there is none or it is empty.
const char *debug_name(Module *m, uint32_t id);
const char *debug_member_name(Module *m, uint32_t type_id, uint32_t member);
// A printable copy in that arena. NULL for NULL.
const char *kept_name(Module *m, Arena *arena, const char *name);

// Where the instruction at that offset came from. The strings are printable and in the module's arena.
SourceLine source_line_at(Module *m, uint32_t offset);

struct Lookups {
    WordMap reported; // faults that are said once
    // How far the names have been read; findings may ask before the decoder has reached them.
    uint32_t names_end;
    uint32_t *name_offsets; // by id
    WordMap member_name_offsets;
    struct SourceIndex *source;
    struct ScratchTypes *types;
    OperandList operands; // for messages, which may be written while the decoder's list is in use
};

Lookups *module_lookups(Module *m);
