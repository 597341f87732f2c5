grid_test(remotes harness effects_forge)
add_dependencies(remotes_test killer)
set_source_files_properties(pull_requests_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRID_KILLER="$<TARGET_FILE:killer>")
# ctest starts the program through this, so that gh can reach nothing but the stand-in.
set_target_properties(remotes_test PROPERTIES
                      CROSSCOMPILING_EMULATOR ${PROJECT_SOURCE_DIR}/tests/real_agents/isolate.sh)
