grid_test(capture rules harness)
