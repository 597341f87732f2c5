grid_library(rules PUBLIC events PRIVATE fmt::fmt)
