# tenon_check_shaders(<target> [[SHADERS] <file>...] [PIPELINE] [WERROR] [BASELINE <file>] [LAYOUT <file>]
#                     [TARGET_ENV <environment>] [PROFILE <file>...] [PROFILE_NAME <name>...] [OPTIONS <option>...])
#
# Runs `tenon link` as a part of building <target>, whenever one of the files has changed. See docs/ci.md.

function(_tenon_absolute_paths result)
  set(paths)
  foreach(path IN LISTS ARGN)
    # As CMake finds a source: a generated file is in the binary folder.
    if(NOT IS_ABSOLUTE "${path}" AND NOT path MATCHES "^\\$<")
      if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${path}")
        set(path "${CMAKE_CURRENT_SOURCE_DIR}/${path}")
      else()
        set(path "${CMAKE_CURRENT_BINARY_DIR}/${path}")
      endif()
    endif()
    list(APPEND paths "${path}")
  endforeach()
  set(${result} "${paths}" PARENT_SCOPE)
endfunction()

function(tenon_check_shaders target)
  cmake_parse_arguments(PARSE_ARGV 1 given "PIPELINE;WERROR" "BASELINE;LAYOUT;TARGET_ENV"
                        "SHADERS;PROFILE;PROFILE_NAME;OPTIONS")
  if(NOT TARGET tenon::cli)
    message(FATAL_ERROR "tenon_check_shaders needs the tenon program, which TENON_BUILD_LAYER=OFF leaves out")
  endif()
  get_target_property(home ${target} BINARY_DIR)
  if(NOT home STREQUAL CMAKE_CURRENT_BINARY_DIR)
    message(FATAL_ERROR "call tenon_check_shaders in the folder that creates ${target}")
  endif()
  set(shaders ${given_UNPARSED_ARGUMENTS} ${given_SHADERS})
  if(NOT shaders)
    get_target_property(shaders ${target} SOURCES)
    list(FILTER shaders INCLUDE REGEX "\\.([sS][pP][vV]|layout\\.json)$")
  endif()
  if(NOT shaders)
    message(FATAL_ERROR "${target} has no .spv file among its sources; name the modules after SHADERS")
  endif()
  _tenon_absolute_paths(shaders ${shaders})

  set(options --format short ${given_OPTIONS})
  set(inputs ${shaders})
  if(NOT given_PIPELINE)
    list(APPEND options --by-name --jobs 0)
  endif()
  if(given_TARGET_ENV)
    list(APPEND options --target-env ${given_TARGET_ENV})
  endif()
  foreach(option layout profile)
    string(TOUPPER ${option} keyword)
    _tenon_absolute_paths(files ${given_${keyword}})
    foreach(file IN LISTS files)
      list(APPEND options --${option} "${file}")
      list(APPEND inputs "${file}")
    endforeach()
  endforeach()
  foreach(name IN LISTS given_PROFILE_NAME)
    list(APPEND options --profile-name "${name}")
  endforeach()

  get_property(earlier_calls TARGET ${target} PROPERTY TENON_CHECKS)
  set_property(TARGET ${target} APPEND PROPERTY TENON_CHECKS check)
  list(LENGTH earlier_calls number)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${target}.tenon/$<CONFIG>${number}")
  # In a file, as a command line has a limit. It holds the options too, so that changing one checks again.
  list(JOIN shaders "\" \"" line)
  file(GENERATE OUTPUT "${stem}.txt" CONTENT "# ${options} ${given_WERROR} ${given_BASELINE}\n\"${line}\"\n")
  list(APPEND options --list "${stem}.txt")

  if(given_BASELINE)
    get_filename_component(baseline "${given_BASELINE}" ABSOLUTE)
    string(REGEX REPLACE "^_0$" "" suffix _${number})
    add_custom_target(${target}_write_baseline${suffix} COMMAND tenon::cli link ${options} --write-baseline "${baseline}"
                      DEPENDS ${inputs} VERBATIM)
    list(APPEND options --baseline "${baseline}")
    list(APPEND inputs "${baseline}")
  endif()
  if(given_WERROR)
    list(APPEND options --werror)
  endif()
  add_custom_command(
    OUTPUT "${stem}.checked"
    COMMAND tenon::cli link ${options}
    COMMAND "${CMAKE_COMMAND}" -E touch "${stem}.checked"
    DEPENDS ${inputs} "${stem}.txt" "$<TARGET_FILE:tenon::cli>"
    COMMENT "Checking the shaders of ${target}"
    VERBATIM)
  target_sources(${target} PRIVATE "${stem}.checked")
endfunction()
