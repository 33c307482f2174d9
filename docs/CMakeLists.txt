set(generate Python3::Interpreter -B ${PROJECT_SOURCE_DIR}/scripts/generate_docs.py
             ${TENON_VULKAN_REGISTRY}/validusage.json)
if(PROJECT_IS_TOP_LEVEL)
  add_custom_target(docs COMMAND ${generate} VERBATIM)
  add_custom_target(check-docs COMMAND ${generate} --check VERBATIM)
endif()
