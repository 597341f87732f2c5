# The page, as a library of three strings. Only this is made again when web/src changes.
find_program(NODE node REQUIRED)
find_program(NPM npm REQUIRED)

add_executable(grid-codegen-typescript ${PROJECT_SOURCE_DIR}/events/codegen/typescript.cpp)
target_include_directories(grid-codegen-typescript PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(grid-codegen-typescript PRIVATE deps::capnp)
set_target_properties(grid-codegen-typescript PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Beside the sources, like node_modules, where tsc and an editor find it whatever the preset.
set(types ${CMAKE_CURRENT_SOURCE_DIR}/generated)
file(GLOB schemas CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/events/schema/*.capnp)
list(FILTER schemas EXCLUDE REGEX "/transport\\.capnp$")
add_custom_command(
  OUTPUT ${types}/schema.ts
  COMMAND ${CMAKE_COMMAND} -E make_directory ${types}
  COMMAND ${CAPNP} compile --src-prefix=${PROJECT_SOURCE_DIR}/events/schema
          -o $<TARGET_FILE:grid-codegen-typescript>:${types} ${schemas}
  DEPENDS grid-codegen-typescript ${schemas}
  COMMENT "Generating the page's types from the schemas")

file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS src/*)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -DNODE=${NODE} -DNPM=${NPM} -DWEB=${CMAKE_CURRENT_SOURCE_DIR}
          -DOUTPUT=${embedded} -DKEEP_LAST_GOOD=$<CONFIG:Dev>
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
  DEPENDS ${page_sources} ${types}/schema.ts build.mjs package-lock.json
          ${PROJECT_SOURCE_DIR}/cmake/embed_page.cmake
  COMMENT "Bundling the web board"
  VERBATIM)

add_library(web_page STATIC ${embedded})
target_include_directories(web_page PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_options(web_page PRIVATE -w)
