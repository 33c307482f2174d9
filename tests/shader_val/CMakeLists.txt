tenon_test_program(shader_val tenon_test_shaders)
tenon_save_seeds(shader_val)
target_compile_definitions(test_shader_val PRIVATE CASES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/cases")

add_test(NAME other_headers
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_other_headers.py ${TENON_SPIRV_GRAMMARS})
# Other headers may have more, which Tenon then says that it does not check.
if(TENON_SPIRV_GRAMMARS MATCHES "/\\.env/")
  add_test(NAME every_token_is_known
           COMMAND Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/check_known_tokens.py ${TENON_SPIRV_GRAMMARS})
endif()
