#include "bench/meters.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

double cpu_seconds(void) {
    struct timespec used;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    return (double)used.tv_sec + (double)used.tv_nsec / 1e9;
}

void cool_heap(void) {
    prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0); // a huge page would count as one small one
    malloc_trim(0);
}

size_t touched_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_minflt * (size_t)sysconf(_SC_PAGESIZE);
}
