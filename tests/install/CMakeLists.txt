get_target_property(loader Vulkan::Loader LOCATION)
add_test(NAME installed_prefix COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_prefix.py)
set(tools BUILD=${PROJECT_BINARY_DIR} CMAKE=${CMAKE_COMMAND} CC=${CMAKE_C_COMPILER} READELF=${CMAKE_READELF}
          GLSLANG=${TENON_GLSLANG} LOADER=${loader})
set_tests_properties(installed_prefix PROPERTIES ENVIRONMENT "${tools}")
# A sanitizer's runtime is a dependency that a release does not have.
if(CMAKE_C_FLAGS MATCHES -fsanitize)
  set_tests_properties(installed_prefix PROPERTIES DISABLED ON)
endif()
