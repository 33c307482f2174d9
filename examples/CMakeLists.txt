add_executable(tenon-demo demo/main.c demo/gpu.c demo/scene.c)
target_link_libraries(tenon-demo PRIVATE Vulkan::Headers Vulkan::Loader)
target_include_directories(tenon-demo PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(tenon-demo VkLayer_tenon_validation)

# With -g the modules carry their source, which Tenon quotes.
foreach(shader scene.vert faulty.frag corrected.frag)
  string(MAKE_C_IDENTIFIER ${shader} name)
  set(header ${CMAKE_CURRENT_BINARY_DIR}/${name}.h)
  add_custom_command(
    OUTPUT ${header}
    COMMAND ${TENON_GLSLANG} --quiet -V -g --vn ${name} -o ${header} ${shader}
    DEPENDS demo/${shader}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/demo
    VERBATIM)
  target_sources(tenon-demo PRIVATE ${header})
endforeach()

add_subdirectory(library)

# A cross build has no driver that draws.
if(CMAKE_CROSSCOMPILING)
  return()
endif()
add_test(NAME demo COMMAND tenon-demo)
set_tests_properties(demo PROPERTIES ENVIRONMENT VK_ADD_LAYER_PATH=${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d)
