tenon_test_program(base)
