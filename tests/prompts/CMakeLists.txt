grid_test(prompts effects_prompts)
