add_executable(grid-codegen codegen/main.cpp)
target_include_directories(grid-codegen PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(grid-codegen PRIVATE deps::capnp)
set_target_properties(grid-codegen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(generated_root ${PROJECT_BINARY_DIR}/generated)
set(generated ${generated_root}/events/schema)
file(MAKE_DIRECTORY ${generated})
set(schemas common mission settings work results events commands record rpc)
foreach(schema IN LISTS schemas)
  list(APPEND inputs ${CMAKE_CURRENT_SOURCE_DIR}/schema/${schema}.capnp)
  foreach(ending capnp.h capnp.c++ hpp codec.hpp codec.cpp)
    list(APPEND outputs ${generated}/${schema}.${ending})
  endforeach()
endforeach()

add_custom_command(
  OUTPUT ${outputs}
  COMMAND ${CAPNP} compile --src-prefix=${CMAKE_CURRENT_SOURCE_DIR}/schema
          -o ${CAPNPC_CXX}:${generated}
          -o $<TARGET_FILE:grid-codegen>:${generated} ${inputs}
  DEPENDS grid-codegen ${inputs}
  COMMENT "Generating code from the schemas")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(digest|blobs)\\.cpp$")
add_library(events STATIC ${sources} ${outputs})
target_include_directories(events PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(events SYSTEM PUBLIC ${generated_root})
target_link_libraries(events PUBLIC tl::expected deps::capnp PRIVATE deps::utf8proc
                             nlohmann_json::nlohmann_json)
set_source_files_properties(home.cpp PROPERTIES COMPILE_DEFINITIONS GRID_VERSION="${PROJECT_VERSION}")

# Apart from the rest, so that gridctl does not load libcrypto.
add_library(digest STATIC digest.cpp blobs.cpp)
target_link_libraries(digest PUBLIC events PRIVATE fmt::fmt OpenSSL::Crypto)
grid_precompile(digest)  # The libraries of the other folders use it too.
