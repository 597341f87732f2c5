grid_library(effects_sandbox PUBLIC effects_agents PRIVATE fmt::fmt)
