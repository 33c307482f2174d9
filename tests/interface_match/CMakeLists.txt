tenon_test_program(interface_match tenon_interface_match tenon_test_shaders)
tenon_save_seeds(interface_match)
set(runner ../shader_val/runner)
target_sources(test_interface_match PRIVATE ${runner}/snippet.c ${runner}/snippet_options.c ${runner}/implied_ids.c)
