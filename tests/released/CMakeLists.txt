grid_test(released harness)
