grid_library(effects_forge PUBLIC effects_git PRIVATE absl::time deps::re2 fmt::fmt nlohmann_json::nlohmann_json)
