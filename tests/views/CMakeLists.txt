grid_test(views harness)
