grid_library(effects_memory PUBLIC rules digest PRIVATE fmt::fmt)
