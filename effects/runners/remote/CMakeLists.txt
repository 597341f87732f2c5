# The supervisor needs it, and so it can load no shared library.
grid_library(remote_jobs PUBLIC network_proxy process_core
             PRIVATE nlohmann_json::nlohmann_json test_trees)
