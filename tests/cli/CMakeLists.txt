set(host_compiler $<IF:$<BOOL:${CMAKE_CROSSCOMPILING}>,cc,${CMAKE_C_COMPILER}>)

# One CTest test for each test_<command>.py.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  get_filename_component(stem ${script} NAME_WE)
  string(REPLACE test_ cli_ name ${stem})
  tenon_add_test(${name} ${CMAKE_COMMAND} -E env TENON=${TENON_COMMAND} SYSTEM=${CMAKE_SYSTEM_NAME}
                 GLSLANG=${TENON_GLSLANG} SPIRV_AS=${TENON_SPIRV_AS} CC=${host_compiler} ${Python3_EXECUTABLE} -B ${script})
endforeach()

# It needs a POSIX shell.
if(WIN32)
  return()
endif()
tenon_case_program(test_link_and_layer link_and_layer_test.c)
target_compile_definitions(test_link_and_layer_cases PRIVATE TENON_PROGRAM="${TENON_COMMAND}")
tenon_add_test(link_and_layer test_link_and_layer --gtest_brief=1)
