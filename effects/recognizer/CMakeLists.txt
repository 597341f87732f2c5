grid_library(effects_recognizer PUBLIC effects_cards effects_git
             PRIVATE deps::re2 fmt::fmt nlohmann_json::nlohmann_json)
