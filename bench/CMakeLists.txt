add_executable(grid-bench-log history/main.cpp)
target_link_libraries(grid-bench-log PRIVATE replay fmt::fmt)
