add_executable(tenon-bench)
tenon_sources(tenon-bench)
target_link_libraries(tenon-bench PRIVATE tenon::tenon tenon_test_shaders tenon_test_vulkan)
target_compile_definitions(
  tenon-bench PRIVATE BUILD_FOLDER="${PROJECT_BINARY_DIR}" SDK_LAYERS="${TENON_VULKAN_REGISTRY}/../explicit_layer.d"
                      BUILD_DESCRIPTION="${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}, $<CONFIG> build")
add_dependencies(tenon-bench tenon VkLayer_tenon_validation tenon_counted_layer tenon_test_driver)

add_test(NAME bench COMMAND ${CMAKE_COMMAND} -E env BENCH=$<TARGET_FILE:tenon-bench> GLSLANG=${TENON_GLSLANG}
                            ${Python3_EXECUTABLE} -B ${PROJECT_SOURCE_DIR}/tests/bench/test_smoke.py)
