# One CTest test for each test_<command>.py.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(stem ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${stem})
  tenon_add_test(${name} ${CMAKE_COMMAND} -E env TENON=$<TARGET_FILE:tenon> GLSLANG=${TENON_GLSLANG}
                 SPIRV_AS=${TENON_SPIRV_AS} CC=${CMAKE_C_COMPILER} ${Python3_EXECUTABLE} -B ${script})
endforeach()

tenon_case_program(test_link_and_layer link_and_layer_test.c)
target_compile_definitions(test_link_and_layer_cases PRIVATE TENON_PROGRAM="$<TARGET_FILE:tenon>")
tenon_add_test(link_and_layer test_link_and_layer --gtest_brief=1)
