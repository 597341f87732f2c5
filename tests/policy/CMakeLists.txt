grid_test(policy rules)
