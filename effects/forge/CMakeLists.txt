grid_library(effects_forge PUBLIC effects_git PRIVATE deps::re2 fmt::fmt nlohmann_json::nlohmann_json)
