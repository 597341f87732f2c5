grid_test(events)
