cmake_minimum_required(VERSION 3.22)
project(Tenon VERSION 0.1.0 LANGUAGES C DESCRIPTION "A Vulkan validation layer for shaders and pipelines")

option(TENON_BUILD_TESTS "Build the tests, the demo and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TENON_WARNINGS_AS_ERRORS "Treat warnings in the source (not the tests) as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree is laid out like an install prefix.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wno-missing-field-initializers)
add_compile_definitions(_POSIX_C_SOURCE=200809L)

include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

add_subdirectory(base)
add_subdirectory(shader_val)
add_subdirectory(interface_match)
add_subdirectory(layer)
add_subdirectory(manifest)
add_subdirectory(cli)
if(TENON_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(examples)
  add_subdirectory(bench)
endif()
