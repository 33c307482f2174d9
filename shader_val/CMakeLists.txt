tenon_library(tenon_shader_val)
target_link_libraries(tenon_shader_val PUBLIC tenon_base SPIRV-Headers::SPIRV-Headers PRIVATE tenon_xxhash)

set(grammar_inputs spirv_grammar.py known_tokens.py rule_tables.py operand_positions.py header_differences.py)
list(TRANSFORM grammar_inputs PREPEND ${PROJECT_SOURCE_DIR}/scripts/)
list(APPEND grammar_inputs ${CMAKE_CURRENT_SOURCE_DIR}/grammar/known_tokens.txt
     ${TENON_SPIRV_GRAMMARS}/spirv.core.grammar.json)
tenon_generate(tenon_shader_val generate_grammar.py
               OUTPUTS grammar_tables.c grammar_enums.h operand_positions.h
               ARGUMENTS ${TENON_SPIRV_GRAMMARS} DEPENDS ${grammar_inputs})

file(GLOB_RECURSE tables CONFIGURE_DEPENDS *.signatures)
set(outputs signatures.c)
foreach(table ${tables})
  get_filename_component(stem ${table} NAME_WE)
  list(APPEND outputs ${stem}_hooks.h)
endforeach()
tenon_generate(tenon_shader_val generate_signatures.py OUTPUTS ${outputs} ARGUMENTS ${TENON_SPIRV_GRAMMARS}
               INPUTS ${tables} DEPENDS ${grammar_inputs} ${PROJECT_SOURCE_DIR}/scripts/signature_terms.py
               ${PROJECT_SOURCE_DIR}/scripts/generate_grammar.py ${PROJECT_SOURCE_DIR}/scripts/opcode_decoders.py)
