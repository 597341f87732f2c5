grid_test(rules rules)
