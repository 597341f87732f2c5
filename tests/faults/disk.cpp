#include "tests/faults/disk.hpp"

#include <rocksdb/env.h>
#include <rocksdb/file_system.h>

#include <algorithm>
#include <functional>
#include <thread>
#include <utility>

#include "tests/faults/volume.hpp"

namespace grid::test {
namespace {

using rocksdb::FileOptions;
using rocksdb::IOStatus;
using rocksdb::Slice;
using Options = const rocksdb::IOOptions&;
using Debug = rocksdb::IODebugContext*;
using Path = const std::string&;

/// One process's way to the volume. Every fault strikes here.
class Access {
 public:
  enum class Change { in_place, growth, syncing };

  explicit Access(Volume& volume) : volume_(volume), process_(volume.process) {}

  IOStatus change(Change kind, const std::function<void(Volume&)>& make) const {
    const std::lock_guard lock(volume_.mutex);
    if (process_ != volume_.process) return IOStatus::IOError("the process is gone");
    if (volume_.changes_left == 0U) {
      volume_.has_died = true;
      return IOStatus::IOError("the process has died");
    }
    if (volume_.changes_left) --*volume_.changes_left;
    if (volume_.is_full && kind != Change::in_place) return IOStatus::NoSpace();
    if (volume_.fails_syncs && kind == Change::syncing) return IOStatus::IOError("the sync failed");
    if (!volume_.ignores_syncs || kind != Change::syncing) make(volume_);
    return IOStatus::OK();
  }

  template <class Look>
  auto look(Look at) const {
    const std::lock_guard lock(volume_.mutex);
    return at(std::as_const(volume_));
  }

  std::shared_ptr<Node> find(Path path) const {
    return look([&](const Volume& volume) { return volume.find(path); });
  }

 private:
  Volume& volume_;
  std::size_t process_;
};

using enum Access::Change;

struct OpenFile {
  IOStatus read(std::uint64_t offset, std::size_t most, Slice* result, char* buffer) const {
    *result = access.look([&](const Volume& /*volume*/) {
      const std::string& bytes = node->bytes;
      return Slice(buffer, bytes.copy(buffer, most, std::min<std::size_t>(offset, bytes.size())));
    });
    return IOStatus::OK();
  }

  std::uint64_t size() const {
    return access.look([&](const Volume& /*volume*/) { return node->bytes.size(); });
  }

  IOStatus make_durable() const {
    return access.change(syncing, [&](Volume& /*volume*/) { node->sync(); });
  }

  Access access;
  std::shared_ptr<Node> node;
};

class SequentialFile final : public rocksdb::FSSequentialFile {
 public:
  explicit SequentialFile(OpenFile file) : file_(std::move(file)) {}

  IOStatus Read(std::size_t most, Options, Slice* result, char* buffer, Debug) override {
    IOStatus status = file_.read(offset_, most, result, buffer);
    offset_ += result->size();
    return status;
  }

  IOStatus Skip(std::uint64_t bytes) override {
    offset_ += bytes;
    return IOStatus::OK();
  }

 private:
  OpenFile file_;
  std::uint64_t offset_ = 0;
};

class RandomAccessFile final : public rocksdb::FSRandomAccessFile {
 public:
  explicit RandomAccessFile(OpenFile file) : file_(std::move(file)) {}

  IOStatus Read(std::uint64_t offset, std::size_t most, Options, Slice* result, char* buffer,
                Debug) const override {
    return file_.read(offset, most, result, buffer);
  }

 private:
  OpenFile file_;
};

class AppendedFile final : public rocksdb::FSWritableFile {
 public:
  explicit AppendedFile(OpenFile file) : file_(std::move(file)) {}

  using FSWritableFile::Append;
  IOStatus Append(const Slice& bytes, Options, Debug) override {
    return file_.access.change(
        growth, [&](Volume& /*volume*/) { file_.node->bytes += bytes.ToStringView(); });
  }

  IOStatus Sync(Options, Debug) override { return file_.make_durable(); }
  IOStatus Flush(Options, Debug) override { return IOStatus::OK(); }
  IOStatus Close(Options, Debug) override { return IOStatus::OK(); }
  bool IsSyncThreadSafe() const override { return true; }
  std::uint64_t GetFileSize(Options, Debug) override { return file_.size(); }

 private:
  OpenFile file_;
};

class OverwrittenFile final : public rocksdb::FSRandomRWFile {
 public:
  explicit OverwrittenFile(OpenFile file) : file_(std::move(file)) {}

  IOStatus Write(std::uint64_t offset, const Slice& bytes, Options, Debug) override {
    return file_.access.change(in_place, [&](Volume& /*volume*/) {
      file_.node->overwritten.push_back(file_.node->bytes);
      file_.node->bytes.replace(offset, bytes.size(), bytes.ToStringView());
    });
  }

  IOStatus Read(std::uint64_t offset, std::size_t most, Options, Slice* result, char* buffer,
                Debug) const override {
    return file_.read(offset, most, result, buffer);
  }

  IOStatus Sync(Options, Debug) override { return file_.make_durable(); }
  IOStatus Flush(Options, Debug) override { return IOStatus::OK(); }
  IOStatus Close(Options, Debug) override { return IOStatus::OK(); }

 private:
  OpenFile file_;
};

class Folder final : public rocksdb::FSDirectory {
 public:
  Folder(Access access, std::string path) : access_(access), path_(std::move(path)) {}

  IOStatus Fsync(Options, Debug) override {
    return access_.change(syncing, [&](Volume& volume) { volume.sync_folder(path_); });
  }

  IOStatus Close(Options, Debug) override { return IOStatus::OK(); }

 private:
  Access access_;
  std::string path_;
};

class FileSystem final : public rocksdb::FileSystem {
 public:
  explicit FileSystem(Volume& volume) : access_(volume) {}

  const char* Name() const override { return "FaultyDisk"; }

  IOStatus NewSequentialFile(Path path, const FileOptions&,
                             std::unique_ptr<rocksdb::FSSequentialFile>* file, Debug) override {
    return open<SequentialFile>(path, *file);
  }

  IOStatus NewRandomAccessFile(Path path, const FileOptions&,
                               std::unique_ptr<rocksdb::FSRandomAccessFile>* file, Debug) override {
    return open<RandomAccessFile>(path, *file);
  }

  IOStatus NewRandomRWFile(Path path, const FileOptions&,
                           std::unique_ptr<rocksdb::FSRandomRWFile>* file, Debug) override {
    return open<OverwrittenFile>(path, *file);
  }

  IOStatus NewWritableFile(Path path, const FileOptions&,
                           std::unique_ptr<rocksdb::FSWritableFile>* file, Debug) override {
    return access_.change(growth, [&](Volume& volume) {
      *file = std::make_unique<AppendedFile>(OpenFile{access_, volume.create(path)});
    });
  }

  IOStatus NewDirectory(Path path, Options, std::unique_ptr<rocksdb::FSDirectory>* folder,
                        Debug) override {
    *folder = std::make_unique<Folder>(access_, path == "/" ? "" : path);
    return IOStatus::OK();
  }

  IOStatus FileExists(Path path, Options, Debug) override {
    return access_.find(path) ? IOStatus::OK() : IOStatus::NotFound();
  }

  IOStatus IsDirectory(Path path, Options, bool* is_folder, Debug) override {
    const auto node = access_.find(path);
    if (!node) return IOStatus::PathNotFound(path);
    *is_folder = node->is_folder;
    return IOStatus::OK();
  }

  IOStatus GetChildren(Path path, Options, std::vector<std::string>* names, Debug) override {
    *names = access_.look([&](const Volume& volume) { return volume.names_in(path); });
    return IOStatus::OK();
  }

  IOStatus GetFileSize(Path path, Options, std::uint64_t* size, Debug) override {
    const OpenFile file{access_, access_.find(path)};
    if (!file.node) return IOStatus::PathNotFound(path);
    *size = file.size();
    return IOStatus::OK();
  }

  IOStatus CreateDirIfMissing(Path path, Options, Debug) override {
    if (access_.find(path)) return IOStatus::OK();
    return access_.change(growth, [&](Volume& volume) { volume.create(path)->is_folder = true; });
  }

  IOStatus CreateDir(Path path, Options options, Debug debug) override {
    return CreateDirIfMissing(path, options, debug);
  }

  IOStatus RenameFile(Path from, Path to, Options, Debug) override {
    if (!access_.find(from)) return IOStatus::PathNotFound(from);
    return access_.change(in_place, [&](Volume& volume) { volume.rename(from, to); });
  }

  IOStatus DeleteFile(Path path, Options, Debug) override {
    if (!access_.find(path)) return IOStatus::PathNotFound(path);
    return access_.change(in_place, [&](Volume& volume) { volume.remove(path); });
  }

  IOStatus DeleteDir(Path path, Options options, Debug debug) override {
    return DeleteFile(path, options, debug);
  }

  IOStatus LockFile(Path, Options, rocksdb::FileLock** lock, Debug) override {
    *lock = &lock_;
    return IOStatus::OK();
  }

  IOStatus UnlockFile(rocksdb::FileLock*, Options, Debug) override { return IOStatus::OK(); }

  IOStatus GetAbsolutePath(Path path, Options, std::string* absolute, Debug) override {
    *absolute = path;
    return IOStatus::OK();
  }

  IOStatus GetFileModificationTime(Path, Options, std::uint64_t*, Debug) override {
    return IOStatus::NotSupported();
  }

  IOStatus GetTestDirectory(Options, std::string*, Debug) override {
    return IOStatus::NotSupported();
  }

 private:
  template <class File, class Interface>
  IOStatus open(Path path, std::unique_ptr<Interface>& opened) const {
    OpenFile file{access_, access_.find(path)};
    if (!file.node) return IOStatus::PathNotFound(path);
    opened = std::make_unique<File>(std::move(file));
    return IOStatus::OK();
  }

  Access access_;
  rocksdb::FileLock lock_;
};

class Process final : public rocksdb::EnvWrapper {
 public:
  explicit Process(Volume& volume)
      : EnvWrapper(rocksdb::NewCompositeEnv(std::make_shared<FileSystem>(volume))) {
    file_system_ = target()->GetFileSystem();
  }

  /// RocksDB pauses for a second after each failed flush.
  void SleepForMicroseconds(int /*micros*/) override { std::this_thread::yield(); }
};

void end_process(Volume& volume) {
  ++volume.process;
  volume.changes_left.reset();
  volume.has_died = false;
}

}  // namespace

FaultyDisk::FaultyDisk() : volume_(std::make_unique<Volume>()) {}
FaultyDisk::~FaultyDisk() = default;

rocksdb::Env* FaultyDisk::env() {
  const std::lock_guard lock(volume_->mutex);
  envs_.resize(volume_->process + 1);
  if (!envs_.back()) envs_.back() = std::make_unique<Process>(*volume_);
  return envs_.back().get();
}

void FaultyDisk::kill() {
  const std::lock_guard lock(volume_->mutex);
  end_process(*volume_);
}

void FaultyDisk::lose_power(std::uint64_t seed) {
  const std::lock_guard lock(volume_->mutex);
  end_process(*volume_);
  volume_->lose_power(seed);
}

void FaultyDisk::die_after(std::uint64_t changes) {
  const std::lock_guard lock(volume_->mutex);
  volume_->changes_left = changes;
}

bool FaultyDisk::has_died() const {
  const std::lock_guard lock(volume_->mutex);
  return volume_->has_died;
}

void FaultyDisk::fail_syncs(bool on) {
  const std::lock_guard lock(volume_->mutex);
  volume_->fails_syncs = on;
}

void FaultyDisk::fill(bool on) {
  const std::lock_guard lock(volume_->mutex);
  volume_->is_full = on;
}

void FaultyDisk::ignore_syncs(bool on) {
  const std::lock_guard lock(volume_->mutex);
  volume_->ignores_syncs = on;
}

}  // namespace grid::test
