# A project of its own whose build fails on a new finding in its shaders. blur.comp has an old warning, which
# known-findings.json accepts; the target shaders_write_baseline writes that file anew.
cmake_minimum_required(VERSION 3.22)
project(CheckedShaders LANGUAGES C)

find_package(tenon 0.1 REQUIRED)
find_program(GLSLANG NAMES glslang glslangValidator REQUIRED)

foreach(shader sky.vert sky.frag blur.comp)
  add_custom_command(
    OUTPUT ${shader}.spv
    COMMAND ${GLSLANG} --quiet -V -g -o ${shader}.spv ${CMAKE_CURRENT_SOURCE_DIR}/${shader}
    DEPENDS ${shader}
    VERBATIM)
  list(APPEND modules ${shader}.spv)
endforeach()

add_custom_target(shaders ALL SOURCES ${modules})
tenon_check_shaders(shaders WERROR BASELINE known-findings.json)
