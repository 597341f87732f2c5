grid_library(process_core PUBLIC events)

add_executable(grid-supervisor supervisor/main.cpp)
# The archive alone, which holds the ACP client: that needs none of its shared libraries.
target_link_libraries(grid-supervisor PRIVATE $<TARGET_FILE:effects_agents> process_core)
add_dependencies(grid-supervisor effects_agents)
grid_link_statically(grid-supervisor)

# Whatever starts jobs needs the supervisor built beside it.
add_library(effects_process INTERFACE)
target_link_libraries(effects_process INTERFACE process_core)
add_dependencies(effects_process grid-supervisor)
