grid_test(proof rules)
