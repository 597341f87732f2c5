grid_library(replay PUBLIC rules store)
