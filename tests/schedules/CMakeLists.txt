grid_test(schedules effects_work date::date)
