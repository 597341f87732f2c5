grid_library(effects_settings PUBLIC absl::time events effects_git
             PRIVATE digest effects_recognizer network_proxy deps::re2 fmt::fmt
                     nlohmann_json::nlohmann_json)
