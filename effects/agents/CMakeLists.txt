grid_library(effects_agents PUBLIC events process_core
             PRIVATE deps::re2 fmt::fmt nlohmann_json::nlohmann_json)
