# Objects, so that tests can build the same layer around an allocator that fails.
add_library(tenon_layer_objects OBJECT)
tenon_sources(tenon_layer_objects)
tenon_generate(tenon_layer_objects generate_draw_commands.py OUTPUTS draw_commands.h
               INPUTS ${TENON_VULKAN_REGISTRY}/vk.xml ${TENON_VULKAN_REGISTRY}/validusage.json
               DEPENDS ${PROJECT_SOURCE_DIR}/scripts/vulkan_registry.py ${PROJECT_SOURCE_DIR}/scripts/valid_usage.py)
target_link_libraries(tenon_layer_objects PUBLIC tenon_interface_match tenon_catalog tenon_xxhash)
target_compile_definitions(tenon_layer_objects PRIVATE VK_NO_PROTOTYPES TENON_VERSION="${PROJECT_VERSION}"
                           TENON_DESCRIPTION="${PROJECT_DESCRIPTION}")

add_library(VkLayer_tenon_validation MODULE)
target_link_libraries(VkLayer_tenon_validation PRIVATE tenon_layer_objects)
set_target_properties(VkLayer_tenon_validation PROPERTIES SKIP_BUILD_RPATH ON INSTALL_RPATH "")
if(WIN32)
  target_sources(VkLayer_tenon_validation PRIVATE exports.def)
elseif(NOT APPLE)
  target_link_options(VkLayer_tenon_validation PRIVATE LINKER:--as-needed,--exclude-libs,ALL)
endif()
