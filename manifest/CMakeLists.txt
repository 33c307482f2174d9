set(library_path ../../../${TENON_LIBRARY_FOLDER}/)
string(APPEND library_path ${CMAKE_SHARED_MODULE_PREFIX}VkLayer_tenon_validation${CMAKE_SHARED_MODULE_SUFFIX})
set(spirv_tools_library ${CMAKE_SHARED_MODULE_PREFIX}SPIRV-Tools-shared${CMAKE_SHARED_LIBRARY_SUFFIX})
if(WIN32)
  # The loader takes a path with no backslash for a bare name.
  string(REPLACE / [[\\]] library_path ${library_path})
endif()

# Older loaders ignore an implicit layer in VK_INSTANCE_LAYERS, so there is an explicit manifest too.
set(manifests ${PROJECT_BINARY_DIR}/share/vulkan)

set(activation "")
configure_file(layer.json.in ${manifests}/explicit_layer.d/VkLayer_tenon_validation.json @ONLY)

set(activation [[

        "enable_environment": {"VK_TENON_VALIDATION_ENABLE": "1"},
        "disable_environment": {"VK_TENON_VALIDATION_DISABLE": "1"},]])
configure_file(layer.json.in ${manifests}/implicit_layer.d/VkLayer_tenon_validation.json @ONLY)
