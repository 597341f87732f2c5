#pragma once
// Settings files as they are now, read and parsed again only when they have changed.

#include <memory>
#include <mutex>

#include "effects/settings/reading.hpp"
#include "effects/settings/stamp.hpp"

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
  Result<FilePointer> read(const std::string& path, FileKind kind);
  /// The latest that `read` gave for `path`, or nullptr.
  FilePointer last_good(const std::string& path);

 private:
  struct Versions {
    std::optional<Stamp> stamp;  // Of the latest, if it can be relied on.
    FilePointer latest;
    FilePointer good;
  };

  std::mutex mutex_;
  std::map<std::string, Versions> files_;
};

}  // namespace grid::settings
