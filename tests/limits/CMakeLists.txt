grid_test(limits harness)
