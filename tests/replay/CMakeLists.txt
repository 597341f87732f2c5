grid_test(replay test_fakes)
