tenon_library(tenon_shader_val)
target_link_libraries(tenon_shader_val PUBLIC tenon_base SPIRV-Headers::SPIRV-Headers)
