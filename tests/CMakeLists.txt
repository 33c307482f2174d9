set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
set(TENON_FIRED_DIR ${PROJECT_BINARY_DIR}/tests/fired)
set(TENON_SEED_DIR ${PROJECT_BINARY_DIR}/tests/seeds)

add_library(tenon_test_random STATIC support/random.c)
target_link_libraries(tenon_test_random PRIVATE tenon_base tenon_xxhash)

add_library(tenon_test_main STATIC support/gtest_shim.cpp support/test.c support/expect.c)
target_link_libraries(tenon_test_main PUBLIC tenon_base tenon_test_random $<$<PLATFORM_ID:Windows>:pthread>
                      PRIVATE GTest::gtest)

add_library(tenon_test_shaders STATIC support/reflect_code.c support/seeds.c)
target_link_libraries(tenon_test_shaders PUBLIC tenon_test_main tenon_shader_val PRIVATE tenon_xxhash)

if(CMAKE_CROSSCOMPILING)
  include(cross/stand_ins.cmake)
  target_sources(tenon_test_shaders PRIVATE cross/tool_client.c)
else()
  set(TENON_COMMAND $<TARGET_FILE:tenon>)
  # A packaged GoogleTest may need the newer C++ library that lies beside it.
  get_target_property(gtest_library GTest::gtest LOCATION)
  get_filename_component(gtest_folder ${gtest_library} DIRECTORY)
  target_link_directories(tenon_test_main PUBLIC ${gtest_folder})

  target_sources(tenon_test_shaders PRIVATE support/compile.c support/oracle.c)
  target_link_libraries(tenon_test_shaders PUBLIC SPIRV-Tools
                        PRIVATE SPIRV-Tools-opt glslang::glslang glslang::glslang-default-resource-limits)
endif()

# Runs a program as one CTest test whose asserted findings count towards every_rule_is_tested.
function(tenon_add_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT TENON_FIRED_DIR=${TENON_FIRED_DIR}
                       FIXTURES_REQUIRED empty_notes)
  set_property(GLOBAL APPEND PROPERTY tenon_tests ${name})
endfunction()

# A test program `test_<name>` from the C files in and below the current folder, linked with ARGN.
function(tenon_test_program name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE tenon_test_main ${ARGN})
  tenon_add_test(${name} test_${name} --gtest_brief=1)
endfunction()

# Makes the modules that a test compiles or assembles the seeds of the tests in fuzz/.
function(tenon_save_seeds name)
  set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT TENON_SEED_FILE=${TENON_SEED_DIR}/${name}.seeds)
  set_tests_properties(${name} PROPERTIES FIXTURES_SETUP seeds)
endfunction()

add_subdirectory(cross)
add_subdirectory(base)
add_subdirectory(shader_val)
add_subdirectory(interface_match)
add_subdirectory(fuzz)
add_subdirectory(limits)
add_subdirectory(conformance)
add_subdirectory(layer)
add_subdirectory(cli)
add_subdirectory(library)
if(NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(install)
endif()

add_test(NAME empty_notes COMMAND ${CMAKE_COMMAND} -E rm -rf ${TENON_FIRED_DIR} ${TENON_SEED_DIR})
set_tests_properties(empty_notes PROPERTIES FIXTURES_SETUP empty_notes)
if(CMAKE_CROSSCOMPILING)
  return()
endif()
add_test(NAME every_rule_is_tested
         COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/check_rules_tested.py ${TENON_FIRED_DIR})
get_property(all_tests GLOBAL PROPERTY tenon_tests)
set_tests_properties(every_rule_is_tested PROPERTIES DEPENDS "${all_tests}")
