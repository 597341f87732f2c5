grid_test(own_code effects_git effects_testing)
