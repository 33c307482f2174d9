# Contexts, objects and pipelines through the real loader. The benchmarks use it too.
add_library(tenon_test_vulkan STATIC vulkan/context.c vulkan/features.c vulkan/objects.c vulkan/pipelines.c
            vulkan/resources.c vulkan/commands.c)
tenon_generate(tenon_test_vulkan generate_test_features.py OUTPUTS test_features.c
               INPUTS ${TENON_VULKAN_REGISTRY}/vk.xml)
target_link_libraries(tenon_test_vulkan PUBLIC tenon_base Vulkan::Headers Vulkan::Loader)

add_library(tenon_test_harness OBJECT harness/case.c harness/comparison.c harness/messages.c harness/shaders.c)
target_link_libraries(tenon_test_harness PUBLIC tenon_test_vulkan tenon_test_main tenon_catalog)

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(embed_shaders embed_shaders.c)
  target_link_libraries(embed_shaders PRIVATE tenon_test_shaders Vulkan::Headers)
endif()

# A program of the cases in the C files ARGN, with their shaders embedded. The files are compiled by the
# target <target>_cases.
function(tenon_case_program target)
  add_library(${target}_cases OBJECT ${ARGN})
  target_link_libraries(${target}_cases PUBLIC tenon_test_harness)
  # embed_shaders reads the shaders' text from the object files.
  target_compile_options(${target}_cases PRIVATE -fno-lto)
  set(table ${CMAKE_CURRENT_BINARY_DIR}/${target}_shaders.c)
  add_custom_command(
    OUTPUT ${table}
    COMMAND embed_shaders ${table} $<TARGET_OBJECTS:${target}_cases>
    DEPENDS ${target}_cases $<TARGET_OBJECTS:${target}_cases> ${PROJECT_SOURCE_DIR}/tests/support/compile.c
            ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed_shaders.c
    COMMENT "Compiling the shaders of ${target}"
    COMMAND_EXPAND_LISTS VERBATIM)
  add_executable(${target} ${table})
  target_link_libraries(${target} PRIVATE ${target}_cases tenon_test_harness)
endfunction()

file(GLOB_RECURSE cases CONFIGURE_DEPENDS cases/*.c)
tenon_case_program(tenon-conformance ${cases})
set_target_properties(tenon-conformance PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Its cases need a device with real limits, which a cross build lacks.
if(NOT CMAKE_CROSSCOMPILING)
  tenon_add_test(conformance tenon-conformance --gtest_brief=1)
endif()
