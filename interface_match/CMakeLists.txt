tenon_library(tenon_interface_match)
target_link_libraries(tenon_interface_match PUBLIC tenon_shader_val Vulkan::Headers PRIVATE tenon_xxhash)

tenon_generate(tenon_interface_match generate_device.py OUTPUTS device_members.h device_tables.c
               INPUTS ${TENON_VULKAN_REGISTRY}/vk.xml ${TENON_SPIRV_GRAMMARS}/spirv.core.grammar.json
               DEPENDS ${PROJECT_SOURCE_DIR}/scripts/vulkan_registry.py)
tenon_generate(tenon_interface_match generate_profile.py OUTPUTS profile_tables.c
               INPUTS ${TENON_VULKAN_REGISTRY}/vk.xml
               DEPENDS ${PROJECT_SOURCE_DIR}/scripts/vulkan_registry.py
                       ${PROJECT_SOURCE_DIR}/scripts/generate_device.py)
