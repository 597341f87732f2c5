file(GLOB actor_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER actor_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(actors STATIC ${actor_sources})
target_link_libraries(actors PUBLIC replay effects_work deps::caf fmt::fmt)
grid_precompile(actors caf/all.hpp events/schema/rpc.hpp)

# The doors know the actors only through engine.hpp, and so need nothing of CAF.
file(GLOB door_sources CONFIGURE_DEPENDS desk/*.cpp http/*.cpp server/*.cpp)
add_executable(gridd main.cpp ${door_sources})
target_link_libraries(gridd PRIVATE actors effects_notify effects_views
                                    effects_import web_page deps::http OpenSSL::Crypto)
grid_precompile(gridd events/schema/rpc.hpp)
# GCC 12 takes the empty half of KJ's own optional for one that is read.
set_source_files_properties(http/connection.cpp server/rpc_server.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
