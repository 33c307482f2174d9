# What differs between compilers and between operating systems.

if(MSVC)
  # 17.9 brought __typeof__, and 17.5 the atomics.
  if(MSVC_VERSION LESS 1939 AND CMAKE_C_COMPILER_ID STREQUAL MSVC)
    message(FATAL_ERROR "Tenon needs Visual Studio 2022 17.9 or newer.")
  endif()
  add_compile_options(/utf-8 $<$<COMPILE_LANG_AND_ID:C,MSVC>:/experimental:c11atomics>)
  add_compile_definitions(_CRT_SECURE_NO_WARNINGS)
  # The layer must load into a process that has the system's libraries alone.
  set(CMAKE_MSVC_RUNTIME_LIBRARY MultiThreaded$<$<CONFIG:Debug>:Debug>)
  set(TENON_STRICT_OPTIONS /WX)
  set(TENON_BARE_CXX_OPTIONS /GR-)
else()
  add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers)
  set(TENON_STRICT_OPTIONS -Werror -pedantic-errors)
  set(TENON_BARE_CXX_OPTIONS -fno-exceptions -fno-rtti)
endif()

# GCC clears a struct with `rep stos`, which takes longer to start than memset takes to finish.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-mstringop-strategy=libcall)
endif()

if(WIN32)
  add_compile_definitions(_WIN32_WINNT=0x0A00 NOMINMAX)
  # Windows looks for a program's DLLs beside it.
  set(TENON_LIBRARY_FOLDER bin)
  set(TENON_OTHER_SYSTEMS "os_posix|os_android|android")
elseif(APPLE)
  add_compile_definitions(_DARWIN_C_SOURCE)
  set(CMAKE_SHARED_MODULE_SUFFIX .dylib)
  set(TENON_LIBRARY_FOLDER lib)
  set(TENON_OTHER_SYSTEMS "os_windows|os_android|android")
else()
  add_compile_definitions(_POSIX_C_SOURCE=200809L)
  set(TENON_LIBRARY_FOLDER lib)
  set(TENON_OTHER_SYSTEMS "os_windows")
  if(NOT ANDROID)
    string(APPEND TENON_OTHER_SYSTEMS "|os_android|android")
  endif()
endif()

if(MINGW)
  add_compile_definitions(__USE_MINGW_ANSI_STDIO=1)
  add_link_options(-static)
  set(CMAKE_SHARED_MODULE_PREFIX "")
endif()
