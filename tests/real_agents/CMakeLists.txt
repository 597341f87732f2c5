grid_test(real_agents harness)
add_test(NAME real_agents_sandboxed COMMAND real_agents_test --run_test=sandboxed)
# ctest starts the program through this. CMake 3.29 calls it TEST_LAUNCHER.
set_target_properties(real_agents_test PROPERTIES
                      CROSSCOMPILING_EMULATOR ${CMAKE_CURRENT_SOURCE_DIR}/isolate.sh)
