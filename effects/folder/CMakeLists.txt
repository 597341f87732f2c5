grid_library(effects_folder PUBLIC rules digest effects_cards PRIVATE fmt::fmt)
