// The declarations of ids whose names say what they are, such as %f32x3_Private_var.
#pragma once

typedef struct ImpliedId {
    const char *definition; // what follows "%name = "; NULL if the name says nothing
    const char *capability; // may be NULL
} ImpliedId;

ImpliedId implied_id(const char *name);
