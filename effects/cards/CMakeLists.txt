grid_library(effects_cards PUBLIC events
             PRIVATE deps::cmark deps::re2 deps::yaml fmt::fmt nlohmann_json::nlohmann_json)
