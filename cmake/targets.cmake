# The few kinds of target that Tenon's folders are made of.

set(TENON_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${TENON_GENERATED})

# Runs `scripts/<script> <generated folder> ARGUMENTS INPUTS`, and adds OUTPUTS to the target.
function(tenon_generate target script)
  cmake_parse_arguments(PARSE_ARGV 2 given "" "" "OUTPUTS;ARGUMENTS;INPUTS;DEPENDS")
  list(TRANSFORM given_OUTPUTS PREPEND ${TENON_GENERATED}/)
  set(scripts ${PROJECT_SOURCE_DIR}/scripts)
  add_custom_command(
    OUTPUT ${given_OUTPUTS}
    COMMAND Python3::Interpreter -B -X utf8 ${scripts}/${script} ${TENON_GENERATED} ${given_ARGUMENTS} ${given_INPUTS}
    DEPENDS ${scripts}/${script} ${scripts}/c_source.py ${given_INPUTS} ${given_DEPENDS}
    COMMENT "Generating with ${script}"
    VERBATIM)
  target_sources(${target} PRIVATE ${given_OUTPUTS})
endfunction()

# Gives a target every C file and rule table in and below the current folder, but those of other systems.
function(tenon_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
  list(FILTER sources EXCLUDE REGEX "/(${TENON_OTHER_SYSTEMS})[^/]*$")
  target_sources(${target} PRIVATE ${sources})
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
                                              $<BUILD_INTERFACE:${TENON_GENERATED}>)
  if(TENON_WARNINGS_AS_ERRORS)
    target_compile_options(${target} PRIVATE ${TENON_STRICT_OPTIONS})
  endif()

  if(TENON_SANITIZE)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  endif()

  file(GLOB_RECURSE tables CONFIGURE_DEPENDS *.rules)
  if(tables)
    set(outputs ${target}_rules.c)
    foreach(table ${tables})
      get_filename_component(stem ${table} NAME_WE)
      list(APPEND outputs ${stem}_rules.h)
    endforeach()
    tenon_generate(${target} generate_rules.py OUTPUTS ${outputs} ARGUMENTS --definitions ${target}_rules.c
                   INPUTS ${tables} DEPENDS ${PROJECT_SOURCE_DIR}/scripts/rule_tables.py)
  endif()
endfunction()

function(tenon_library target)
  add_library(${target} STATIC)
  tenon_sources(${target})
endfunction()
