// Hashes of what a shader declares, whatever its code does. The variants of a shader mostly declare the same,
// so one check of two stages against each other passes for all their variants.
#pragma once

#include "interface_match/stage.h"

// All are zero unless the module has one entry point, of a graphics stage.
InterfaceKeys hash_interface(Arena *arena, const Reflection *reflection);
