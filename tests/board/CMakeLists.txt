grid_test(board harness)
target_sources(board_test PRIVATE ../missions/shop.cpp)
