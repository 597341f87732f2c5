grid_test(git effects_git)
