grid_library(rules PUBLIC events PRIVATE fmt::fmt)
grid_precompile(rules chrono fmt/core.h functional map memory tl/expected.hpp variant vector)
