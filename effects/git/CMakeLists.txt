grid_library(effects_git PUBLIC effects_process PRIVATE fmt::fmt)
