grid_test(upkeep harness replay RocksDB::rocksdb)
