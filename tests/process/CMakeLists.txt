grid_test(process effects_process)
