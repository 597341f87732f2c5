#include "events/support/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

namespace grid {
namespace {

void make_writable(const fs::path& folder) {
  if (kind_of_file(folder) != fs::file_type::directory) return;
  std::error_code ignored;
  fs::permissions(folder, fs::perms::owner_all, fs::perm_options::add, ignored);
  for (const fs::path& entry : paths_in(folder)) make_writable(entry);
}

}  // namespace

Fd& Fd::operator=(Fd&& other) noexcept {
  std::swap(fd_, other.fd_);
  return *this;
}

Fd::~Fd() {
  if (fd_ >= 0) ::close(fd_);
}

Result<Fd> open_file(const fs::path& path, int flags) {
  Fd fd(::open(path.c_str(), flags | O_CLOEXEC, 0600));
  if (!fd) return system_failure("open " + path.string());
  return fd;
}

bool write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(fd, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

std::optional<std::string> read_all(int fd, std::size_t most) {
  std::string bytes;
  std::array<char, 16384> buffer;
  while (bytes.size() < most) {
    const ssize_t size = ::read(fd, buffer.data(), std::min(buffer.size(), most - bytes.size()));
    if (size == 0) break;
    if (size < 0 && errno != EINTR) return std::nullopt;
    if (size > 0) bytes.append(buffer.data(), static_cast<std::size_t>(size));
  }
  return bytes;
}

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path absolute = fs::absolute(path, error);
  fs::path real = fs::weakly_canonical(absolute, error);
  if (error) real = absolute.lexically_normal();
  return real.has_filename() ? real : real.parent_path();
}

bool is_within(const fs::path& path, const fs::path& folder) {
  const auto parting = std::mismatch(folder.begin(), folder.end(), path.begin(), path.end());
  return parting.first == folder.end();
}

bool is_file(const fs::path& path) {
  std::error_code missing;
  return fs::is_regular_file(path, missing);
}

bool is_folder(const fs::path& path) {
  std::error_code missing;
  return fs::is_directory(path, missing);
}

bool is_there(const fs::path& path) {
  struct stat status {};
  return ::lstat(path.c_str(), &status) == 0;
}

fs::file_type kind_of_file(const fs::path& path) {
  std::error_code missing;
  return fs::symlink_status(path, missing).type();
}

std::vector<fs::path> paths_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator at(folder, error), end; !error && at != end; at.increment(error)) {
    paths.push_back(at->path());
  }
  return paths;
}

Result<std::string> read_file(const fs::path& path, std::size_t most) {
  const Fd fd = GRID_TRY(open_file(path, O_RDONLY));
  auto bytes = read_all(fd.get(), most);
  if (!bytes) return system_failure("read " + path.string());
  return std::move(*bytes);
}

Result<> replace_file(const fs::path& path, std::string_view bytes, Durability durability) {
  std::error_code missing;
  fs::path target = fs::canonical(path, missing);
  if (missing) target = path;

  std::string draft = target.parent_path() / ".grid-draft-XXXXXX";
  const Fd fd(::mkostemp(draft.data(), O_CLOEXEC));
  if (!fd) return system_failure("write " + path.string());
  struct stat old {};
  if (::stat(target.c_str(), &old) == 0) ::fchmod(fd.get(), old.st_mode);

  const bool synced = durability == Durability::synced;
  if (!write_all(fd.get(), bytes) || (synced && ::fsync(fd.get()) != 0) ||
      ::rename(draft.c_str(), target.c_str()) != 0) {
    Failure failure = system_failure("write " + path.string());
    ::unlink(draft.c_str());
    return failure;
  }
  if (synced) ::fsync(GRID_TRY(open_file(target.parent_path(), O_RDONLY)).get());
  return {};
}

Result<> make_folder(const fs::path& path) {
  if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return {};
  if (errno == ENOENT && path.has_parent_path() && path.parent_path() != path) {
    GRID_TRY(make_folder(path.parent_path()));
    if (::mkdir(path.c_str(), 0700) == 0 || errno == EEXIST) return {};
  }
  return system_failure("create " + path.string());
}

bool remove_file(const fs::path& path) {
  std::error_code ignored;
  return fs::remove(path, ignored);
}

void remove_tree(const fs::path& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (!error) return;
  make_writable(path);
  fs::remove_all(path, error);
}

bool is_disk_full(const fs::path& path) {
  constexpr std::uint64_t fewest_bytes = 256 * 1024;
  constexpr std::uint64_t fewest_inodes = 16;
  struct statvfs disk {};
  if (::statvfs(path.c_str(), &disk) != 0) return false;
  // Some file systems count neither, and say 0 of 0.
  return (disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < fewest_bytes) ||
         (disk.f_files > 0 && disk.f_favail < fewest_inodes);
}

void complain(std::string_view message) {
  write_all(STDERR_FILENO, std::string(message) + "\n");
}

}  // namespace grid
