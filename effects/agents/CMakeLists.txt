# What the supervisor needs, apart from the rest: it can load no shared library.
set(client acp/client.cpp acp/connection.cpp acp/listener.cpp acp/permissions.cpp)
add_library(acp_client STATIC ${client})
target_link_libraries(acp_client PUBLIC process_core PRIVATE nlohmann_json::nlohmann_json)
grid_compile_by_folder(acp_client)
# The fuzz target has a connection of its own in its place.
set_source_files_properties(acp/connection.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
grid_reuse_header(acp_client digest)

grid_library(effects_agents EXCEPT ${client} PUBLIC acp_client events process_core
             PRIVATE network_proxy deps::re2 fmt::fmt nlohmann_json::nlohmann_json
                     tomlplusplus::tomlplusplus)
