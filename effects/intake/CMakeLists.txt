grid_library(effects_intake PUBLIC effects_work PRIVATE fmt::fmt)
