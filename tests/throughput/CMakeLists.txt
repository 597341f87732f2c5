grid_test(throughput harness)
