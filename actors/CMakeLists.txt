file(GLOB actor_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER actor_sources EXCLUDE REGEX "/main\\.cpp$")
add_library(actors STATIC ${actor_sources})
target_link_libraries(actors PUBLIC replay effects_work deps::caf fmt::fmt)
grid_precompile(actors caf/all.hpp filesystem fmt/core.h stop_token tl/expected.hpp variant)

# The doors know the actors only through engine.hpp, and so need nothing of CAF.
file(GLOB door_sources CONFIGURE_DEPENDS desk/*.cpp server/*.cpp)
add_executable(gridd main.cpp ${door_sources})
target_link_libraries(gridd PRIVATE actors)
grid_precompile(gridd chrono filesystem fmt/core.h functional map memory mutex set stop_token
                tl/expected.hpp variant vector)
