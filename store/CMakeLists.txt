grid_library(store PUBLIC digest PRIVATE RocksDB::rocksdb fmt::fmt)
