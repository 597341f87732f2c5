#include "effects/settings/file_cache.hpp"

#include <sys/stat.h>

#include <cerrno>

#include "effects/settings/resolve.hpp"
#include "events/digest.hpp"

namespace grid::settings {
namespace {

Result<std::string> content_of(const fs::path& path) {
  struct stat status {};
  if (::stat(path.c_str(), &status) != 0) {
    if (errno == ENOENT || errno == ENOTDIR) return "";
    return system_failure("read " + path.string());
  }
  // Opening a pipe or a device could block for ever.
  if (!S_ISREG(status.st_mode)) {
    return bad_input("bad_settings", path.string() + " is not a regular file", "move it away");
  }
  return read_file(path, file_bytes + 1);
}

FilePointer parse(std::string bytes, const fs::path& path, FileKind kind) {
  File file{.digest = sha256({bytes}), .reading = read_settings(bytes, path, kind)};
  file.bytes = std::move(bytes);
  if (file.reading && kind == FileKind::workspace) {
    file.alone = resolve(with_defaults(file.reading->top, *file.reading));
  }
  return std::make_shared<const File>(std::move(file));
}

}  // namespace

Result<FilePointer> FileCache::read(const fs::path& path, FileKind kind) {
  const std::lock_guard lock(mutex_);
  Result<std::string> content = content_of(path);
  if (!content && kind != FileKind::claude) return Failure(std::move(content.error()));
  std::string bytes = std::move(content).value_or("");

  Versions& versions = files_[path.native()];
  if (!versions.latest || versions.latest->bytes != bytes) {
    versions.latest = parse(std::move(bytes), path, kind);
  }
  if (!versions.latest->reading) return Failure(versions.latest->reading.error());
  versions.good = versions.latest;
  return versions.good;
}

FilePointer FileCache::last_good(const fs::path& path) {
  const std::lock_guard lock(mutex_);
  return files_[path.native()].good;
}

}  // namespace grid::settings
