grid_test(pipelines harness)
