add_executable(grid-codegen codegen/main.cpp)
target_include_directories(grid-codegen PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(grid-codegen PRIVATE deps::capnp)
set_target_properties(grid-codegen PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(generated_root ${PROJECT_BINARY_DIR}/generated)
set(generated ${generated_root}/events/schema)
file(MAKE_DIRECTORY ${generated})
set(schemas common mission settings work results events commands record rpc transport)
foreach(schema IN LISTS schemas)
  list(APPEND inputs ${CMAKE_CURRENT_SOURCE_DIR}/schema/${schema}.capnp)
  foreach(ending capnp.h capnp.c++ hpp codec.hpp codec.cpp)
    list(APPEND names ${schema}.${ending})
  endforeach()
endforeach()
list(TRANSFORM names PREPEND ${generated}/ OUTPUT_VARIABLE outputs)

# A file that comes out the same keeps its time, so that what uses it is not rebuilt.
set(drafts ${CMAKE_CURRENT_BINARY_DIR}/drafts)
file(MAKE_DIRECTORY ${drafts})
add_custom_command(
  OUTPUT ${outputs}
  COMMAND ${CAPNP} compile --src-prefix=${CMAKE_CURRENT_SOURCE_DIR}/schema
          -o ${CAPNPC_CXX}:${drafts} -o $<TARGET_FILE:grid-codegen>:${drafts} ${inputs}
  COMMAND ${CMAKE_COMMAND} -E copy_if_different ${names} ${generated}
  WORKING_DIRECTORY ${drafts}
  DEPENDS grid-codegen ${inputs}
  COMMENT "Generating code from the schemas")

file(GLOB sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.cpp support/*.cpp)
list(REMOVE_ITEM sources support/digest.cpp blobs.cpp)
add_library(events STATIC ${sources} ${outputs})
target_include_directories(events PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(events SYSTEM PUBLIC ${generated_root})
target_link_libraries(events PUBLIC tl::expected deps::capnp PRIVATE deps::utf8proc
                             nlohmann_json::nlohmann_json)
grid_compile_by_folder(events)
foreach(ending capnp.c++ codec.cpp)
  list(TRANSFORM schemas REPLACE "(.+)" "${generated}/\\1.${ending}" OUTPUT_VARIABLE files)
  string(MAKE_C_IDENTIFIER ${ending} group)
  set_source_files_properties(${files} PROPERTIES UNITY_GROUP ${group})
endforeach()
# Apart, since a program that has them must load all the schemas when it starts.
set_source_files_properties(support/json.cpp support/json_in.cpp PROPERTIES UNITY_GROUP json)

# The first digit keeps it apart from the small numbers that the first release counted by.
set(release ${PROJECT_VERSION})
foreach(input IN LISTS inputs)
  file(SHA256 ${input} digest)
  string(SHA256 release "${release} ${digest}")
endforeach()
string(SUBSTRING ${release} 0 7 release)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
set_source_files_properties(home.cpp PROPERTIES COMPILE_DEFINITIONS
                            "GRID_VERSION=\"${PROJECT_VERSION}\";GRID_PROTOCOL=\"f${release}\"")

# Apart from the rest, which needs no fmt. Its headers alone, since gridctl is linked statically.
add_library(sentences STATIC sentences/news.cpp sentences/phrases.cpp sentences/sentence.cpp)
target_link_libraries(sentences PUBLIC events PRIVATE fmt::fmt-header-only)

# Apart from the rest, so that gridctl does not load libcrypto.
add_library(digest STATIC support/digest.cpp blobs.cpp)
target_link_libraries(digest PUBLIC events PRIVATE fmt::fmt OpenSSL::Crypto)
grid_precompile(digest)  # The libraries of the other folders use it too.

