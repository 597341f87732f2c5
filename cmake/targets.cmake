# Most of a source's time goes on its headers. So the sources of one folder are compiled as one unit,
# and no two of them may declare the same private name.
function(grid_compile_by_folder target)
  # Each source is then an included file, where GCC takes a private type for a mistake.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(MAKE_C_IDENTIFIER ${folder} group)
    cmake_path(IS_PREFIX PROJECT_BINARY_DIR ${source} is_generated)
    if(NOT is_generated)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

# No schema's header is precompiled, so that an edit of one rebuilds only what uses it.
set(usual_headers algorithm array chrono deque filesystem functional map memory mutex set stop_token
    thread variant vector fmt/core.h tl/expected.hpp)

# Gives `target` a precompiled header of its own: the usual one, and the further headers given.
function(grid_precompile target)
  set(headers ${usual_headers} ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Has `target` use the precompiled header of `owner`.
function(grid_reuse_header target owner)
  target_precompile_headers(${target} REUSE_FROM ${owner})
  target_compile_definitions(${target} PRIVATE FMT_SHARED)  # They must be the same.
endfunction()

# A static library of every source in this folder and below, or in FOLDERS, but for any main.cpp and
# those that EXCEPT names, compiled as one unit. OWN_HEADER is for one that cannot load fmt's shared library.
function(grid_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG OWN_HEADER "" "PUBLIC;PRIVATE;FOLDERS;EXCEPT")
  if(NOT ARG_FOLDERS)
    set(ARG_FOLDERS .)
  endif()
  list(TRANSFORM ARG_FOLDERS APPEND /*.cpp)
  file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS ${ARG_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "(^|/)main\\.cpp$")
  list(REMOVE_ITEM sources ${ARG_EXCEPT})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  grid_compile_by_folder(${name})
  if(NOT GRID_QUICK_EDITS)
    # Each unit compiles the same templates again, which is a third of a build from nothing.
    set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${name})
  endif()
  if(ARG_OWN_HEADER)
    grid_precompile(${name} fmt/format.h)
  else()
    grid_reuse_header(${name} digest)
  endif()
endfunction()

# Loading shared libraries takes longer than all the rest of a short process.
function(grid_link_statically target)
  if(NOT GRID_SANITIZE)
    target_link_options(${target} PRIVATE -static)
  endif()
endfunction()
