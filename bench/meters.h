// What the operating system counts for this process. Linux and glibc only.
#pragma once

#include <stddef.h>

// Of all threads.
double cpu_seconds(void);
// Gives all free heap back to the system, so that the next work starts as in a new process.
void cool_heap(void);
// Grows by a page for each that is touched for the first time.
size_t touched_bytes(void);
