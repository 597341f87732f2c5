grid_library(effects_views PUBLIC effects_work PRIVATE fmt::fmt nlohmann_json::nlohmann_json)
