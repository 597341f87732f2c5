grid_test(prompts effects_prompts effects_work)
