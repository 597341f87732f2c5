grid_test(gitea harness)
add_dependencies(gitea_test killer)
set_source_files_properties(gitea_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRID_KILLER="$<TARGET_FILE:killer>")
# ctest starts the program through this, so that Gitea has a network of its own.
set_target_properties(gitea_test PROPERTIES
                      CROSSCOMPILING_EMULATOR ${PROJECT_SOURCE_DIR}/tests/real_agents/isolate.sh)
