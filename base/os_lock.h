// A readers-writer lock. Zero is an unlocked one, and it needs no destruction. A thread that holds it, in
// either mode, must not take it again.
#pragma once

#if defined _WIN32
typedef void *SystemLock; // an SRWLOCK, without <windows.h>
#elif defined __APPLE__
// A zeroed pthread_rwlock_t is invalid there, so readers take turns.
#include <os/lock.h>
typedef os_unfair_lock SystemLock;
#else
#include <pthread.h>
typedef pthread_rwlock_t SystemLock;
#endif

typedef struct OsLock {
    SystemLock system;
} OsLock;

void os_lock(OsLock *lock);
void os_unlock(OsLock *lock);
void os_lock_shared(OsLock *lock);
void os_unlock_shared(OsLock *lock);

// From now on `fork` waits until no thread holds an OsLock, so that a child finds each one free and what it
// guards whole. Call it any number of times.
void os_guard_locks_across_fork(void);
