file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(workers_test ${sources} ../real_agents/real_agent.cpp)
target_link_libraries(workers_test PRIVATE test_support harness remote_jobs)
target_precompile_headers(workers_test REUSE_FROM test_support)
grid_compile_by_folder(workers_test)

grid_add_test(workers workers_test --run_test=links,pods,runner_settings)
# Podman and the cluster each get a network of their own.
grid_add_test(containers ${PROJECT_SOURCE_DIR}/tests/real_agents/isolate.sh
              $<TARGET_FILE:workers_test> --run_test=containers)
grid_add_test(kubernetes ${CMAKE_CURRENT_SOURCE_DIR}/one-node.sh $<TARGET_FILE:workers_test>
              --run_test=kubernetes)
