#pragma once
// Settings files as they are now, parsed again only when their content has changed.

#include <memory>
#include <mutex>

#include "effects/settings/reading.hpp"

namespace grid::settings {

struct File {
  std::string bytes;  // Empty if there is no such file.
  std::string digest;
  Result<Reading> reading;
  Resolved alone;  // Of the workspace's file: what it gives with no other layer.
};

using FilePointer = std::shared_ptr<const File>;

/// Thread-safe.
class FileCache {
 public:
  /// Fails if the file is broken, so the result's `reading` has a value.
  Result<FilePointer> read(const fs::path& path, FileKind kind);
  /// The latest that `read` gave for `path`, or nullptr.
  FilePointer last_good(const fs::path& path);

 private:
  struct Versions {
    FilePointer latest;
    FilePointer good;
  };

  std::mutex mutex_;
  std::map<std::string, Versions> files_;
};

}  // namespace grid::settings
