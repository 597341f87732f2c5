grid_library(effects_import PUBLIC events
             PRIVATE effects_cards deps::re2 fmt::fmt nlohmann_json::nlohmann_json)
