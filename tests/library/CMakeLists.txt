tenon_test_program(library tenon::tenon tenon_test_shaders)
set_target_properties(test_library PROPERTIES EXCLUDE_FROM_ALL ON)
