grid_test(replay test_fakes RocksDB::rocksdb)
