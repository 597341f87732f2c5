grid_library(effects_work
  PUBLIC rules digest effects_agents effects_cards effects_folder
         effects_forge effects_git effects_process effects_settings
  PRIVATE effects_prompts effects_recognizer date::date-tz fmt::fmt)
grid_precompile(effects_work chrono filesystem fmt/core.h functional map memory mutex stop_token
                tl/expected.hpp variant vector)
