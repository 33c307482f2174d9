// What the os_posix*.c files share.
#pragma once

#include "base/os.h"

// A library on macOS has no `environ`.
#ifdef __APPLE__
#include <crt_externs.h>
#define ENVIRONMENT (*_NSGetEnviron())
#else
#include <unistd.h>
#define ENVIRONMENT environ
#endif
