grid_test(control harness)
target_sources(control_test PRIVATE ../missions/shop.cpp ../commands/terminal.cpp)
