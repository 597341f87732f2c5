foreach(subject platform process agents sandbox git forge cards recognizer settings memory prompts
                folder import intake views notify testing runners/remote)
  add_subdirectory(${subject})
endforeach()

# What carries out runs and steps. These folders use each other.
grid_library(effects_work FOLDERS context runs steps upkeep
  PUBLIC rules digest effects_agents effects_cards effects_folder effects_forge effects_git
         effects_memory effects_process effects_sandbox effects_settings effects_testing remote_jobs
  PRIVATE effects_prompts effects_recognizer absl::time deps::re2 fmt::fmt
          nlohmann_json::nlohmann_json)
