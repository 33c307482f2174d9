tenon_library(tenon_base)
set_source_files_properties(os_posix.c PROPERTIES COMPILE_DEFINITIONS _GNU_SOURCE)
target_link_libraries(tenon_base PUBLIC Threads::Threads ${CMAKE_DL_LIBS})

# The C library reads no JSON, so it builds without RapidJSON and a C++ compiler.
if(TENON_BUILD_LAYER)
  target_sources(tenon_base PRIVATE json/parser.cpp)
  target_include_directories(tenon_base SYSTEM PRIVATE ${TENON_RAPIDJSON_INCLUDE})
  set_source_files_properties(json/parser.cpp PROPERTIES COMPILE_OPTIONS "-fno-exceptions;-fno-rtti")
  set_target_properties(tenon_base PROPERTIES CXX_VISIBILITY_PRESET hidden)
  target_link_options(tenon_base INTERFACE $<$<PLATFORM_ID:Linux>:LINKER:--as-needed>)
endif()

file(GLOB all_tables CONFIGURE_DEPENDS ../layer/*.rules ../cli/*.rules)
file(GLOB_RECURSE nested_tables CONFIGURE_DEPENDS ../shader_val/*.rules ../interface_match/*.rules)
list(APPEND all_tables ${nested_tables})
add_library(tenon_catalog STATIC)
tenon_generate(tenon_catalog generate_rules.py OUTPUTS rule_catalog.c ARGUMENTS --catalog INPUTS ${all_tables})
target_link_libraries(tenon_catalog PUBLIC tenon_base)
