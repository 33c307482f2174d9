# What `cmake --install` and CPack put in a prefix. Its parts find each other by relative paths, so it can be
# moved, and the folders have fixed names.

# For a project that adds this one as a subdirectory.
include(cmake/tenon-check-shaders.cmake)

install(TARGETS tenon_library_c EXPORT tenon LIBRARY DESTINATION lib ARCHIVE DESTINATION lib RUNTIME DESTINATION bin
        INCLUDES DESTINATION include)
install(DIRECTORY include/tenon DESTINATION include)
install(EXPORT tenon NAMESPACE tenon:: FILE tenon-targets.cmake DESTINATION lib/cmake/tenon)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(tenon-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/tenon-config.cmake cmake/tenon-check-shaders.cmake
              ${PROJECT_BINARY_DIR}/tenon-config-version.cmake DESTINATION lib/cmake/tenon)
configure_file(cmake/tenon.pc.in tenon.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tenon.pc DESTINATION lib/pkgconfig)
install(FILES LICENSE DESTINATION share/doc/tenon)

if(NOT TENON_BUILD_LAYER)
  return()
endif()

install(TARGETS VkLayer_tenon_validation LIBRARY DESTINATION ${TENON_LIBRARY_FOLDER})
foreach(folder share/vulkan/implicit_layer.d share/vulkan/explicit_layer.d)
  install(FILES ${PROJECT_BINARY_DIR}/${folder}/VkLayer_tenon_validation.json DESTINATION ${folder})
endforeach()
install(DIRECTORY docs DESTINATION share/doc/tenon PATTERN CMakeLists.txt EXCLUDE)
install(FILES README.md DESTINATION share/doc/tenon)

set(programs tenon)
if(TENON_BUILD_TESTS)
  list(APPEND programs tenon-conformance)
endif()
if(CMAKE_SYSTEM_NAME STREQUAL Linux AND NOT CMAKE_CROSSCOMPILING)
  set_target_properties(${programs} PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/tenon")
  install(TARGETS ${programs} RUNTIME_DEPENDENCY_SET needed RUNTIME DESTINATION bin)
  # Libraries that came from an SDK or from ./dev's environment go along. The loader is always the system's.
  install(RUNTIME_DEPENDENCY_SET needed PRE_EXCLUDE_REGEXES "^libvulkan\\." POST_EXCLUDE_REGEXES "^(/usr)?/lib"
          DESTINATION lib/tenon)
  # CMake strips only its own targets, and a packaged C++ library may be ten times its stripped size.
  install(CODE "set(strip \"${CMAKE_STRIP}\")" CODE [[
    file(GLOB copies "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/tenon/*")
    if(CMAKE_INSTALL_DO_STRIP AND copies)
      execute_process(COMMAND ${strip} --strip-unneeded ${copies})
    endif()]])
else()
  install(TARGETS ${programs} RUNTIME DESTINATION bin)
endif()

file(GENERATE OUTPUT tenon-cli.cmake CONTENT [[
if(NOT TARGET tenon::cli)
  get_filename_component(_tenon_program "${CMAKE_CURRENT_LIST_DIR}/../../../bin/$<TARGET_FILE_NAME:tenon>" ABSOLUTE)
  add_executable(tenon::cli IMPORTED)
  set_target_properties(tenon::cli PROPERTIES IMPORTED_LOCATION "${_tenon_program}")
endif()
]])
install(FILES ${PROJECT_BINARY_DIR}/tenon-cli.cmake DESTINATION lib/cmake/tenon)

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/package.cmake)
endif()
