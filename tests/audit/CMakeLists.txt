grid_test(audit harness replay RocksDB::rocksdb)
# Apart from the rest, since it needs a package from npm.
add_test(NAME cloudevents COMMAND audit_test --run_test=cloudevents)
