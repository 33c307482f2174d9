# In a cross build, takes the place of the tests' packages, which exist for the host alone.

set(googletest /usr/src/googletest/googletest CACHE PATH "GoogleTest's sources")
add_library(tenon_gtest STATIC ${googletest}/src/gtest-all.cc)
target_include_directories(tenon_gtest SYSTEM PUBLIC ${googletest}/include PRIVATE ${googletest})
target_compile_options(tenon_gtest PRIVATE -O0)
if(WIN32)
  target_compile_options(tenon_gtest PUBLIC
                         $<$<COMPILE_LANGUAGE:CXX>:-include${CMAKE_CURRENT_LIST_DIR}/gtest_notification.hpp>)
endif()
add_library(GTest::gtest ALIAS tenon_gtest)

add_executable(embed_shaders IMPORTED GLOBAL)
set_target_properties(embed_shaders PROPERTIES IMPORTED_LOCATION ${TENON_HOST_BUILD}/tests/embed_shaders)

configure_file(cross/emulate.in emulate @ONLY FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
set(CMAKE_CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_BINARY_DIR}/emulate)
# For the tests that start the program by its path.
set(TENON_COMMAND ${CMAKE_CURRENT_BINARY_DIR}/tenon)
file(GENERATE OUTPUT ${TENON_COMMAND} CONTENT [[#!/bin/sh
program='$<TARGET_FILE:tenon>'
emulate=$(dirname "$(realpath "$0")")/emulate
# Under a link's name, as the program looks at its own.
if [ -L "$0" ]; then cp "$program" "$0.exe" && program=$0.exe; fi
exec "$emulate" "$program" "$@"
]] FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)
