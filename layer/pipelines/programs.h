// Programs as records, which the pipelines of a device share.
#pragma once

#include "interface_match/program/check.h"
#include "layer/check.h"

// Checks the program, and has the new object tracked as it. The program holds all that the check has
// borrowed, and all that it has put in keep_arena.
void keep_program(Check *check, const ProgramInfo *info);
