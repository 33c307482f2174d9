// The passes that decode and check a module.
#pragma once

#include "shader_val/module/decoder.h"

// passes.c
Module unread_module(const ValidatorOptions *options, Findings *findings, Decoder *decoder);
// False if the module could not be read to its end.
bool run_passes(Module *m, const void *code, size_t size);

// decode.c: the pass itself. False if the framing is broken or the module cannot be checked.
bool decode_module(Module *m);
// Checks the instructions that had to wait for later ids.
void check_deferred_instructions(Module *m);
