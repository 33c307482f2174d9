#include "base/os.h"
#include "tests/support/test.h"

#ifndef _WIN32
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FORK_COUNT = 40, BUSY_THREAD_COUNT = 2, SECONDS_UNTIL_HUNG = 20 };

typedef struct Forking {
    OsLock outer, inner;
    volatile uint32_t left, right; // equal whenever the locks are free
    atomic_uint arrivals;
    atomic_bool is_over;
    uint32_t healthy_count;
} Forking;

static void change_under_both_locks(Forking *forking) {
    os_lock(&forking->outer);
    forking->left++;
    os_lock(&forking->inner);
    forking->right++;
    os_unlock(&forking->inner);
    os_unlock(&forking->outer);
}

static bool is_child_healthy(Forking *forking) {
    pid_t child = fork();
    if (!child) {
        alarm(SECONDS_UNTIL_HUNG);
        change_under_both_locks(forking);
        _exit(forking->left != forking->right);
    }
    int status = 1;
    return waitpid(child, &status, 0) == child && status == 0;
}

static void fork_or_keep_busy(void *context) {
    Forking *forking = context;
    if (atomic_fetch_add(&forking->arrivals, 1) < BUSY_THREAD_COUNT) {
        while (!atomic_load(&forking->is_over)) change_under_both_locks(forking);
        return;
    }
    while (forking->healthy_count < FORK_COUNT && is_child_healthy(forking)) forking->healthy_count++;
    atomic_store(&forking->is_over, true);
}

TEST(locks, a_child_of_fork_finds_them_free_and_their_data_whole) {
    os_guard_locks_across_fork();
    Forking forking = {0};
    os_run_threads(BUSY_THREAD_COUNT + 1, fork_or_keep_busy, &forking);
    CHECK_EQUAL(forking.healthy_count, FORK_COUNT);
}
#endif
