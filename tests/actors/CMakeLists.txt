grid_test(actors actors)
