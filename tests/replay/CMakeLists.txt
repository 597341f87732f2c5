grid_test(replay replay)
