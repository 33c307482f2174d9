file(GLOB targets CONFIGURE_DEPENDS targets/*.c)
add_library(tenon_fuzz_targets OBJECT input.c mutation.c ${targets})
target_link_libraries(tenon_fuzz_targets PUBLIC tenon_layer_objects tenon_test_random)

add_executable(test_fuzz quick_test.c mutants_test.c)
target_link_libraries(test_fuzz PRIVATE tenon_fuzz_targets tenon_layer_objects tenon_test_shaders)
target_compile_definitions(test_fuzz PRIVATE SEED_FOLDER="${TENON_SEED_DIR}")

foreach(suite fuzz mutants)
  add_test(NAME ${suite} COMMAND test_fuzz --gtest_brief=1 --gtest_filter=${suite}.*)
  set_tests_properties(${suite} PROPERTIES FIXTURES_REQUIRED seeds)
endforeach()

# The rest needs the host's libraries.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_executable(test_equivalence decoding_test.c freezing_test.c)
target_link_libraries(test_equivalence PRIVATE tenon_fuzz_targets tenon_layer_objects tenon_test_shaders SPIRV-Tools-opt)
target_compile_definitions(test_equivalence PRIVATE SEED_FOLDER="${TENON_SEED_DIR}")
foreach(suite decoding freezing)
  add_test(NAME ${suite} COMMAND test_equivalence --gtest_brief=1 --gtest_filter=${suite}.*)
  set_tests_properties(${suite} PROPERTIES FIXTURES_REQUIRED seeds)
endforeach()

# Compiled in every build, so that it is linted.
add_library(tenon_libfuzzer_entry OBJECT libfuzzer.c)
target_link_libraries(tenon_libfuzzer_entry PRIVATE tenon_base)
if(TENON_SANITIZE)
  add_executable(fuzzer)
  target_link_libraries(fuzzer PRIVATE tenon_libfuzzer_entry tenon_fuzz_targets tenon_layer_objects)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
endif()
