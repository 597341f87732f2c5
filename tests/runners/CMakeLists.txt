grid_test(runners effects_testing)
# Apart from the rest, since it needs packages from npm.
add_test(NAME npm_runners COMMAND runners_test --run_test=npm_runners)
