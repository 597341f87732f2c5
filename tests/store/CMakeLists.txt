grid_test(store replay test_faults RocksDB::rocksdb)
