grid_test(missions harness)
