# The page, as a library of three strings. Only this is made again when web/src changes.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DNODE=${NODE} -DNPM=${NPM} -DWEB=${CMAKE_CURRENT_SOURCE_DIR}
          -DOUTPUT=${embedded} -DKEEP_LAST_GOOD=$<CONFIG:Dev>
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
  DEPENDS ${page_sources} build.mjs package-lock.json ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
  COMMENT "Bundling the web board"
  VERBATIM)

add_library(web_page STATIC ${embedded})
target_include_directories(web_page PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(web_page PRIVATE -w)
