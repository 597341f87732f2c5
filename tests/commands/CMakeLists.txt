grid_test(commands harness)
target_sources(commands_test PRIVATE ../missions/shop.cpp)
