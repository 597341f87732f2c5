file(GLOB_RECURSE remote RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ../runners/remote/*.cpp)
grid_library(process_core FOLDERS . ../runners EXCEPT ${remote} PUBLIC effects_platform
             PRIVATE deps::http)

add_executable(grid-supervisor supervisor/main.cpp)
target_link_libraries(grid-supervisor PRIVATE acp_client network_proxy remote_jobs)
grid_link_statically(grid-supervisor)

# Whatever starts jobs needs the supervisor built beside it.
add_library(effects_process INTERFACE)
target_link_libraries(effects_process INTERFACE process_core)
add_dependencies(effects_process grid-supervisor)
