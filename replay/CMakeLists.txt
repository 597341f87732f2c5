grid_library(replay PUBLIC rules sentences store
             PRIVATE fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto)
# Snapshots are of one build, which is told by this id.
target_link_options(replay INTERFACE LINKER:--build-id)
