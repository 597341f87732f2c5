grid_test(cli cli)
