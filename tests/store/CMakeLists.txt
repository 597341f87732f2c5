grid_test(store replay RocksDB::rocksdb-shared)
