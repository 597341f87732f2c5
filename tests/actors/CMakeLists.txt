grid_test(actors test_fakes)
