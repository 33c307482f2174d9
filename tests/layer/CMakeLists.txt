add_library(tenon_test_driver MODULE driver/instance.c driver/device.c driver/recording.c)
target_link_libraries(tenon_test_driver PRIVATE tenon_interface_match tenon_xxhash)
target_compile_definitions(tenon_test_driver PRIVATE VK_NO_PROTOTYPES)
target_compile_options(tenon_test_driver PRIVATE -Wno-unused-parameter)
set_target_properties(tenon_test_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
# For VK_DRIVER_FILES.
set(driver ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/test_driver.json)
file(GENERATE OUTPUT ${driver} CONTENT [[{"file_format_version": "1.0.0",
  "ICD": {"library_path": ".$<IF:$<PLATFORM_ID:Windows>,\\,/>$<TARGET_FILE_NAME:tenon_test_driver>", "api_version": "1.4.0"}}
]])

# A second prefix, whose layer counts its allocations and fails them on request.
set(counted ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/counted)
# It takes every object of the libraries, so that a name that two of them define fails to link.
add_library(tenon_counted_layer MODULE counted_heap.c $<TARGET_OBJECTS:tenon_interface_match>
            $<TARGET_OBJECTS:tenon_shader_val> $<TARGET_OBJECTS:tenon_base>)
target_link_libraries(tenon_counted_layer PRIVATE tenon_layer_objects)
target_link_options(tenon_counted_layer PRIVATE LINKER:--wrap=malloc,--wrap=free)
set_target_properties(tenon_counted_layer PROPERTIES OUTPUT_NAME VkLayer_tenon_validation
                      LIBRARY_OUTPUT_DIRECTORY ${counted}/${TENON_LIBRARY_FOLDER})
file(COPY ${PROJECT_BINARY_DIR}/share/vulkan/explicit_layer.d DESTINATION ${counted}/share/vulkan)

file(GLOB cases CONFIGURE_DEPENDS cases/*.c)
tenon_case_program(test_layer ${cases})
target_compile_definitions(test_layer_cases PRIVATE TEST_DRIVER="${driver}" COUNTED_PREFIX="${counted}"
                           COUNTED_LAYER="$<TARGET_FILE:tenon_counted_layer>")
add_dependencies(test_layer tenon_test_driver tenon_counted_layer)
tenon_add_test(layer test_layer --gtest_brief=1)

# Some cases need a format to lack a feature that every format of lavapipe has.
tenon_add_test(conformance_on_test_driver tenon-conformance --gtest_brief=1 --gtest_filter=draw_*)
set_property(TEST conformance_on_test_driver APPEND PROPERTY ENVIRONMENT VK_DRIVER_FILES=${driver})

add_executable(test_settings settings_test.c repeats_test.c)
target_link_libraries(test_settings PRIVATE tenon_test_main tenon_layer_objects)
tenon_add_test(settings test_settings --gtest_brief=1)

add_executable(test_android android_test.c ${PROJECT_SOURCE_DIR}/layer/android.c)
target_link_libraries(test_android PRIVATE tenon_test_main tenon_layer_objects)
target_compile_definitions(test_android PRIVATE TENON_DESCRIPTION="${PROJECT_DESCRIPTION}")
tenon_add_test(android test_android --gtest_brief=1)

add_executable(sample_application sample_application.c)
target_link_libraries(sample_application PRIVATE tenon_base Vulkan::Headers Vulkan::Loader)

# The rest needs SPIRV-Tools or the real loader.
if(CMAKE_CROSSCOMPILING)
  return()
endif()

add_library(tenon_contrary_validator MODULE contrary_validator.c)
target_link_libraries(tenon_contrary_validator PRIVATE SPIRV-Tools-shared)
target_link_options(tenon_contrary_validator PRIVATE LINKER:--no-as-needed)
set_target_properties(tenon_contrary_validator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_compile_definitions(test_layer_cases PRIVATE SPIRV_TOOLS_LIBRARY="$<TARGET_FILE:SPIRV-Tools-shared>"
                           CONTRARY_LIBRARY="$<TARGET_FILE:tenon_contrary_validator>")
add_dependencies(test_layer tenon_contrary_validator)

# These start the sample application as a user would.
foreach(name loader run)
  tenon_add_test(layer_${name} ${CMAKE_COMMAND} -E env TENON=$<TARGET_FILE:tenon> GLSLANG=${TENON_GLSLANG}
                 SPIRV_AS=${TENON_SPIRV_AS}
                 PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli ${Python3_EXECUTABLE} -B
                 ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
endforeach()
