add_library(tenon_library_c SHARED)
add_library(tenon::tenon ALIAS tenon_library_c)
tenon_sources(tenon_library_c)
# Users see the public header alone.
set_target_properties(tenon_library_c PROPERTIES OUTPUT_NAME tenon EXPORT_NAME tenon
                      VERSION ${PROJECT_VERSION} SOVERSION 0 INTERFACE_INCLUDE_DIRECTORIES "")
# With the prefix, its files on Windows do not share their names with the program's.
set_target_properties(tenon_library_c PROPERTIES PREFIX lib DEFINE_SYMBOL TENON_BUILDING_LIBRARY
                      ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_include_directories(tenon_library_c PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_compile_definitions(tenon_library_c PRIVATE TENON_VERSION="${PROJECT_VERSION}")
target_link_libraries(tenon_library_c PRIVATE tenon_interface_match)
