#include "cli/command.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

int exit_status_of_trouble = EXIT_TROUBLE;

typedef struct Complaint {
    Arena arena;
    const char *format;
    va_list arguments;
} Complaint;

static void print_complaint(void *context) {
    Complaint *complaint = context;
    Text text = {.arena = &complaint->arena};
    text_vprintf(&text, complaint->format, complaint->arguments);
    fprintf(stderr, "tenon: %s\n", printable(text.arena, text_string(&text)));
}

static void complain_with(const char *format, va_list arguments) {
    Complaint complaint = {.format = format};
    va_copy(complaint.arguments, arguments);
    if (!arena_try(&complaint.arena, print_complaint, &complaint)) fputs("tenon: out of memory\n", stderr);
    va_end(complaint.arguments);
    arena_free(&complaint.arena);
}

void complain(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
}

void give_up(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    complain_with(format, arguments);
    va_end(arguments);
    exit(exit_status_of_trouble);
}

void exit_with_version(void) {
    puts("tenon " TENON_VERSION);
    exit(EXIT_VALID);
}
