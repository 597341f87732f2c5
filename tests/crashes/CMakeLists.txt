# gridctl loads it too, and it must come before any sanitizer's runtime.
add_library(killer MODULE killer/killer.cpp)
target_compile_options(killer PRIVATE -fno-sanitize=all)
target_link_options(killer PRIVATE -fno-sanitize=all)

grid_test(crashes harness)
add_dependencies(crashes_test killer)
set_source_files_properties(kills_test.cpp PROPERTIES
                            COMPILE_DEFINITIONS GRID_KILLER="$<TARGET_FILE:killer>")
