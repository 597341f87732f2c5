grid_library(effects_agents PUBLIC events effects_process
             PRIVATE deps::re2 fmt::fmt nlohmann_json::nlohmann_json)
