# It knows the actors only through engine.hpp, and so needs nothing of CAF.
grid_library(server PUBLIC actors effects_notify effects_views effects_import effects_intake web_page
                           deps::http OpenSSL::Crypto)
# GCC 12 takes the empty half of KJ's own optional for one that is read.
target_compile_options(server PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

add_executable(gridd main.cpp)
target_link_libraries(gridd PRIVATE server)
grid_reuse_header(gridd digest)
