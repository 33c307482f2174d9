tenon_test_program(shader_val tenon_test_shaders)
tenon_save_seeds(shader_val)
target_compile_definitions(test_shader_val PRIVATE CASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/cases")
