# The headers that nearly every source needs, the values of the log among them.
set(usual_headers algorithm array chrono filesystem functional map memory mutex set stop_token
    thread variant vector fmt/core.h tl/expected.hpp events/schema/record.hpp)

# Gives `target` a precompiled header of its own: the usual one, and the further headers given.
function(grid_precompile target)
  set(headers ${usual_headers} ${ARGN})
  list(TRANSFORM headers REPLACE "(.+)" "<\\1>")
  target_precompile_headers(${target} PRIVATE ${headers})
endfunction()

# Has `target` use the precompiled header of `owner`.
function(grid_reuse_header target owner)
  target_precompile_headers(${target} REUSE_FROM ${owner})
  target_link_libraries(${target} PRIVATE fmt::fmt)  # Its definitions must be the same.
endfunction()

# A static library of every source in this folder and below, but for any main.cpp and those that
# EXCEPT names. HEADERS asks for a precompiled header of its own.
function(grid_library name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "PUBLIC;PRIVATE;HEADERS;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  list(TRANSFORM ARG_EXCEPT PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  list(REMOVE_ITEM sources ${ARG_EXCEPT})
  add_library(${name} STATIC ${sources})
  target_link_libraries(${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  if(ARG_HEADERS)
    grid_precompile(${name} ${ARG_HEADERS})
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
