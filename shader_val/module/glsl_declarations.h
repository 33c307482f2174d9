// Where GLSL text declares a global variable, which compilers often do not record.
#pragma once

#include "shader_val/module/source_text.h"

// Zero is an empty one.
typedef struct GlslDeclarations {
    ARRAY(struct GlslDeclaration) list;
    WordMap latest_named; // from the hash of a name, counted from 1
    uint32_t scanned_lines;
} GlslDeclarations;

// The text is not preprocessed, so a name may be declared in several branches. This gives the one declaration
// that agrees with the variable's storage class and decorations, or `recorded` if that is among them.
// Otherwise it gives `recorded` too, which may be no position, and never a guess.
SourcePosition find_glsl_declaration(Module *m, SourceText *source, GlslDeclarations *declarations,
                                     const Variable *variable, SourcePosition recorded);
