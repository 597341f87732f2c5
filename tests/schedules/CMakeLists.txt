grid_test(schedules effects_work absl::time)
