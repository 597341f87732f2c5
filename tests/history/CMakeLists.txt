grid_test(history harness)
target_sources(history_test PRIVATE ../missions/shop.cpp ../commands/terminal.cpp)
