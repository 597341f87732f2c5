grid_library(effects_folder PUBLIC rules digest effects_cards PRIVATE fmt::fmt)
grid_precompile(effects_folder chrono filesystem fmt/core.h functional map memory mutex
                tl/expected.hpp variant vector)
