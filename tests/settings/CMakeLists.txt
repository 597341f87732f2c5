grid_test(settings effects_settings)
