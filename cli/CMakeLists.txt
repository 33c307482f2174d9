add_executable(tenon)
add_executable(tenon::cli ALIAS tenon)
tenon_sources(tenon)
target_compile_definitions(tenon PRIVATE TENON_VERSION="${PROJECT_VERSION}")
target_link_libraries(tenon PRIVATE tenon_interface_match tenon_catalog tenon_xxhash)
tenon_generate(tenon generate_vuid_texts.py OUTPUTS vuid_texts.c INPUTS ${TENON_VULKAN_REGISTRY}/validusage.json
               DEPENDS ${PROJECT_SOURCE_DIR}/scripts/valid_usage.py)
