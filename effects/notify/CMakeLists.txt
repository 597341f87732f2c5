grid_library(effects_notify PUBLIC effects_work PRIVATE deps::tls fmt::fmt)
