grid_test(sandbox harness)
