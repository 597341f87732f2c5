cmake_minimum_required(VERSION 3.25)
# C is enabled because Cap'n Proto's package file probes libatomic with it.
project(grid VERSION 0.1.0 LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ON)
option(GRID_WERROR "Treat compiler warnings as errors" OFF)
option(GRID_QUICK_EDITS "Compile by folder, not by library: quicker after an edit, slower from nothing" OFF)
option(GRID_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(GRID_FUZZ "With GRID_SANITIZE and clang, link the fuzz targets with libFuzzer" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/targets.cmake)

# scripts/layers.py says which folder may use which.
add_subdirectory(events)
add_subdirectory(rules)
add_subdirectory(store)
add_subdirectory(replay)
add_subdirectory(effects)
add_subdirectory(web)
add_subdirectory(actors)
add_subdirectory(server)
add_subdirectory(cli)
add_subdirectory(bench)
add_subdirectory(packaging)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
