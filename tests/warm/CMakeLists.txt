grid_test(warm harness effects_work)
