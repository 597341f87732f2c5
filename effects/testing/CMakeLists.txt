# Embeds each file of hooks/ as a raw string.
file(GLOB hooks LIST_DIRECTORIES false CONFIGURE_DEPENDS hooks/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${hooks})
set(entries "")
foreach(hook IN LISTS hooks)
  get_filename_component(name ${hook} NAME)
  file(READ ${hook} text)
  string(APPEND entries "      {\"${name}\", R\"grid_hook(${text})grid_hook\"},\n")
endforeach()
configure_file(hook_files.cpp.in hook_files.cpp @ONLY)

# What the supervisor needs, apart from the rest: it can load no shared library.
add_library(test_trees STATIC tree_scan.cpp)
target_link_libraries(test_trees PUBLIC process_core)

grid_library(effects_testing EXCEPT tree_scan.cpp PUBLIC effects_process
             PRIVATE test_trees digest effects_git fmt::fmt nlohmann_json::nlohmann_json deps::expat deps::re2)
target_sources(effects_testing PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/hook_files.cpp)
# Debian 13's expat deprecates a call whose successor Debian 12's lacks.
target_compile_options(effects_testing PRIVATE -Wno-error=deprecated-declarations)
