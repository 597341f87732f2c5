grid_test(agents effects_agents)
