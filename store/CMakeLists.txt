grid_library(store PUBLIC digest PRIVATE RocksDB::rocksdb-shared fmt::fmt)
