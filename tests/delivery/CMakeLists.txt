grid_test(delivery harness)
