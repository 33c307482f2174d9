// Locks, and the gate that keeps `fork` from copying one that is held.
#include "base/os.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#ifdef __APPLE__
#define acquire_exclusive os_unfair_lock_lock
#define acquire_shared os_unfair_lock_lock
#define release os_unfair_lock_unlock
#else
#define acquire_exclusive pthread_rwlock_wrlock
#define acquire_shared pthread_rwlock_rdlock
#define release pthread_rwlock_unlock
#endif

enum { STRIPE_BITS = 6, CACHE_LINE = 64, POLLS_IN_A_ROW = 20 };

// A signal handler may fork while its own thread holds a lock, so the wait has an end.
static const double longest_wait = 5;

// How many locks are held or awaited. Threads count apart, so that they do not contend.
static struct Stripe { _Alignas(CACHE_LINE) atomic_uint count; } stripes[1 << STRIPE_BITS];

static atomic_uint forking_count;

static atomic_uint *own_count(void) {
    uint64_t thread = (uintptr_t)pthread_self();
    return &stripes[thread * 0x9e3779b97f4a7c15U >> (64 - STRIPE_BITS)].count;
}

static void pause_briefly(void) {
    nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
}

static void pass_gate(void) {
    atomic_uint *count = own_count();
    atomic_fetch_add(count, 1);
    while (UNLIKELY(atomic_load(&forking_count))) {
        atomic_fetch_sub(count, 1);
        pause_briefly();
        atomic_fetch_add(count, 1);
    }
}

void os_lock(OsLock *lock) {
    pass_gate();
    acquire_exclusive(&lock->system);
}

void os_lock_shared(OsLock *lock) {
    pass_gate();
    acquire_shared(&lock->system);
}

void os_unlock(OsLock *lock) {
    release(&lock->system);
    atomic_fetch_sub(own_count(), 1);
}

void os_unlock_shared(OsLock *lock) {
    os_unlock(lock);
}

static bool do_locks_come_free(void) {
    size_t stripe = 0;
    for (uint32_t poll = 0; poll < POLLS_IN_A_ROW; poll++) {
        while (stripe < COUNT_OF(stripes) && !atomic_load(&stripes[stripe].count)) stripe++;
        if (stripe == COUNT_OF(stripes)) return true;
        pause_briefly();
    }
    return false;
}

static void close_gate(void) {
    double deadline = os_seconds() + longest_wait;
    atomic_fetch_add(&forking_count, 1);
    while (!do_locks_come_free() && os_seconds() < deadline) {
        // A thread that holds one lock may be at the gate for a second.
        atomic_fetch_sub(&forking_count, 1);
        pause_briefly();
        atomic_fetch_add(&forking_count, 1);
    }
}

static void open_gate(void) {
    atomic_fetch_sub(&forking_count, 1);
}

// The other threads are gone, and with them the counts of those that were at the gate.
static void open_gate_in_child(void) {
    EACH (struct Stripe, stripe, stripes, COUNT_OF(stripes)) atomic_store(&stripe->count, 0);
    atomic_store(&forking_count, 0);
}

static void install_gate(void) {
    pthread_atfork(close_gate, open_gate, open_gate_in_child);
}

void os_guard_locks_across_fork(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_gate);
}
