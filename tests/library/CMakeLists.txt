tenon_test_program(library tenon::tenon tenon_test_shaders)
