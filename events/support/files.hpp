#pragma once
// Files, with failures as values.

#include <filesystem>
#include <utility>
#include <vector>

#include "events/support/error.hpp"

namespace grid {

namespace fs = std::filesystem;

/// Owns a file descriptor.
class Fd {
 public:
  Fd() = default;
  explicit Fd(int fd) : fd_(fd) {}
  Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  Fd& operator=(Fd&& other) noexcept;
  ~Fd();

  int get() const { return fd_; }
  int release() { return std::exchange(fd_, -1); }
  explicit operator bool() const { return fd_ >= 0; }

 private:
  int fd_ = -1;
};

/// open(2) with O_CLOEXEC. A new file is its owner's alone.
Result<Fd> open_file(const fs::path& path, int flags);
/// False on an error, which is then in errno.
bool write_all(int fd, std::string_view bytes);
/// Up to the end, or `most` bytes. Nothing on an error, which is then in errno.
std::optional<std::string> read_all(int fd, std::size_t most = std::string::npos);

/// Absolute and with links resolved, as far as it exists.
fs::path real_path(const fs::path& path);
/// By their names alone: no link is followed. A folder is within itself.
bool is_within(const fs::path& path, const fs::path& folder);

/// These two follow links.
bool is_file(const fs::path& path);
bool is_folder(const fs::path& path);
/// True for a dangling link too.
bool is_there(const fs::path& path);
/// What the path itself is: a link is not followed.
fs::file_type kind_of_file(const fs::path& path);
/// In no order. Nothing if the folder cannot be listed.
std::vector<fs::path> paths_in(const fs::path& folder);
Result<std::string> read_file(const fs::path& path, std::size_t most = std::string::npos);

enum class Durability { cached, synced };
/// Readers see the old content or the new, never a part. A link is followed, and a mode kept.
Result<> replace_file(const fs::path& path, std::string_view bytes,
                      Durability durability = Durability::cached);
/// With its parents. New folders are their owner's alone.
Result<> make_folder(const fs::path& path);
/// Or a link, or an empty folder. Returns whether it has.
bool remove_file(const fs::path& path);
/// With all that it holds, read-only folders too, as package caches have them. No link is
/// followed. What even then cannot be removed, such as root's files, stays.
void remove_tree(const fs::path& path);

/// Whether the disk that holds `path` has next to no bytes or inodes left.
bool is_disk_full(const fs::path& path);
/// A line on standard error. Unlike fmt::print it never throws, be the disk full.
void complain(std::string_view message);

}  // namespace grid
