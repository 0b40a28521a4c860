archpolicy_add_build_test(surface_0_1 0.1)
