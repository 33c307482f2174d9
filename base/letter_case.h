// Comparing text whatever its letter case, which ISO C has no function for. The results are those of strcmp
// and strncmp.
#pragma once

#ifdef _WIN32
#include <string.h>
#define compare_ignoring_case _stricmp
#define compare_start_ignoring_case _strnicmp
#else
#include <strings.h>
#define compare_ignoring_case strcasecmp
#define compare_start_ignoring_case strncasecmp
#endif
