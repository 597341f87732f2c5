grid_library(effects_notify PUBLIC effects_work
             PRIVATE absl::strings absl::time network_proxy deps::re2 deps::tls fmt::fmt)
