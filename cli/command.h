// The commands of the `tenon` program. Each has its own file and a row in main.c.
#pragma once

#include "base/arena.h"

// The worse outcome has the larger status.
enum { EXIT_VALID, EXIT_FINDINGS, EXIT_TROUBLE };

// Runs under arena_try, and returns the exit status. The first argument is the command's name.
typedef int Command(Arena *arena, int argument_count, char **arguments);

Command validate_command, explain_command, run_command;

Command link_command, reflect_command, spirv_val_command;

// What give_up exits with: EXIT_TROUBLE, except under the name of spirv-val.
extern int exit_status_of_trouble;

// One line on standard error. The whole text is made printable, so pass users' strings as they are.
void complain(const char *format, ...) PRINTF_LIKE(1);
// Complains, and exits.
_Noreturn void give_up(const char *format, ...) PRINTF_LIKE(1);
// Prints the version and exits.
_Noreturn void exit_with_version(void);
