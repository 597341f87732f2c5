#include "store/disk.hpp"

#include <rocksdb/env.h>

#include <memory>

#include "store/database.hpp"

namespace grid::store {

Disk::Disk(rocksdb::Env* env) : env_(env != nullptr ? *env : *rocksdb::Env::Default()) {}

bool Disk::has(const fs::path& path) const {
  return env_.FileExists(path).ok();
}

Result<std::string> Disk::read(const fs::path& path, std::size_t most) const {
  std::unique_ptr<rocksdb::SequentialFile> file;
  GRID_TRY(check(env_.NewSequentialFile(path, &file, {})));
  std::string buffer(most, '\0');
  rocksdb::Slice bytes;
  GRID_TRY(check(file->Read(most, &bytes, buffer.data())));
  return bytes.ToString();
}

Result<> Disk::make_folder(const fs::path& path) const {
  // RocksDB's would let others in.
  const bool is_real = &env_ == rocksdb::Env::Default();
  GRID_TRY(is_real ? grid::make_folder(path) : check(env_.CreateDirIfMissing(path)));
  fs::path parent = path.parent_path();
  GRID_TRY(sync_folder(parent.empty() ? "." : parent));
  while (parent.has_relative_path()) {
    parent = parent.parent_path();
    if (!sync_folder(parent)) break;  // Then it is not one that Grid has made.
  }
  return {};
}

Result<> Disk::sync_folder(const fs::path& path) const {
  std::unique_ptr<rocksdb::Directory> folder;
  GRID_TRY(check(env_.NewDirectory(path, &folder)));
  return check(folder->Fsync());
}

Result<> Disk::replace(const fs::path& path, std::string_view bytes) const {
  const std::string draft = path.string() + ".new";
  GRID_TRY(check(rocksdb::WriteStringToFile(&env_, bytes, draft, /*should_sync=*/true)));
  return check(env_.RenameFile(draft, path));
}

Result<> Disk::overwrite(const fs::path& path, std::string_view bytes) const {
  std::unique_ptr<rocksdb::RandomRWFile> file;
  GRID_TRY(check(env_.NewRandomRWFile(path, &file, {})));
  GRID_TRY(check(file->Write(0, bytes)));
  return check(file->Close());
}

}  // namespace grid::store
