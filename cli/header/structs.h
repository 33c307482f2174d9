// C structs that have the layouts of a shader's structs.
#pragma once

#include "cli/header/identifiers.h"
#include "shader_val/specialize/specialize.h"

// The header so far, which several modules may add to.
typedef struct HostHeader {
    Text text;
    Identifiers macros, types;
    WordMap written; // by the hash of a name and what it stands for: a position in `names`, from 1
    ARRAY(const char *) names;
} HostHeader;

// The identifier that has this meaning, and whether it is new. Modules share what they declare alike.
const char *name_once(HostHeader *header, Identifiers *scope, const char *wanted, const char *meaning,
                      bool *is_new);

// Those of its blocks and of what its device addresses point to.
void write_structs(HostHeader *header, const Specialization *specialization);
