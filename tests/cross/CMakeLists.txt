add_library(tenon_test_loader SHARED EXCLUDE_FROM_ALL loader.c)
tenon_generate(tenon_test_loader generate_trampolines.py OUTPUTS trampolines.c INPUTS ${TENON_VULKAN_REGISTRY}/vk.xml)
target_link_libraries(tenon_test_loader PRIVATE tenon_base Vulkan::Headers)
# Named as the real one, so that the same programs run with either.
set(folder ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/loader)
set_target_properties(tenon_test_loader PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder} LIBRARY_OUTPUT_DIRECTORY ${folder})
if(WIN32)
  set_target_properties(tenon_test_loader PROPERTIES PREFIX "" OUTPUT_NAME vulkan-1)
  target_link_options(tenon_test_loader PRIVATE LINKER:--exclude-libs,ALL)
else()
  set_target_properties(tenon_test_loader PROPERTIES OUTPUT_NAME vulkan SOVERSION 1)
endif()

if(NOT CMAKE_CROSSCOMPILING)
  add_executable(tool_server EXCLUDE_FROM_ALL tool_server.c)
  target_link_libraries(tool_server PRIVATE tenon_test_shaders)
  # So that it is linted.
  add_library(tenon_tool_client OBJECT EXCLUDE_FROM_ALL tool_client.c)
  target_link_libraries(tenon_tool_client PRIVATE tenon_test_shaders)
  return()
endif()

add_library(Vulkan::Loader INTERFACE IMPORTED GLOBAL)
target_link_libraries(Vulkan::Loader INTERFACE tenon_test_loader)

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
add_test(NAME ${system}_programs COMMAND ${Python3_EXECUTABLE} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_${system}.py)
set(tools TENON=${TENON_COMMAND} GLSLANG=${TENON_GLSLANG} OBJDUMP=${CMAKE_OBJDUMP} CPACK=${CMAKE_CPACK_COMMAND}
          PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
# It changes Wine's registry, which all tests share.
set_tests_properties(${system}_programs PROPERTIES ENVIRONMENT "${tools}" RUN_SERIAL ON)
