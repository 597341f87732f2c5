grid_library(cli PUBLIC events PRIVATE cxxopts::cxxopts deps::utf8proc fmt::fmt-header-only
                                       nlohmann_json::nlohmann_json)

add_executable(gridctl main.cpp)
target_link_libraries(gridctl PRIVATE cli)
grid_link_statically(gridctl)
