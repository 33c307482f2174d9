// What C11 leaves to the compiler, in the forms of GCC and Clang and of MSVC. With bits.h, the only place
// that names an extension.
#pragma once

// MSVC has it from Visual Studio 17.9 on.
#define TYPE_OF(type_or_value) __typeof__(type_or_value)

#ifdef __GNUC__
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define COLD __attribute__((cold, noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NOINLINE __attribute__((noinline))
#define FLATTEN __attribute__((flatten))
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define LIKELY(condition) (!!(condition))
#define UNLIKELY(condition) (!!(condition))
#define COLD
#define ALWAYS_INLINE __forceinline
#define NOINLINE __declspec(noinline)
#define FLATTEN
#define PREFETCH(address) (void)(address)
#endif

// To MinGW's GCC, plain `printf` means the old Windows dialect, without %zu.
#if defined __MINGW32__ && !defined __clang__
#define PRINTF_LIKE(format_index) __attribute__((format(gnu_printf, format_index, (format_index) + 1)))
#elif defined __GNUC__
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

// Seen from outside the shared library that defines it. A DLL lists such names in a .def file instead, as
// MSVC refuses `dllexport` on a function that the Vulkan headers have declared without it.
#ifdef _WIN32
#define ENTRY_OF_LIBRARY
#else
#define ENTRY_OF_LIBRARY __attribute__((visibility("default")))
#endif
