#include "effects/process/beneath.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <functional>

#include "events/home.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

enum class Missing { fails, is_made };

Result<Fd> folder_of(const fs::path& top, const fs::path& inner, Missing missing) {
  Fd folder = GRID_TRY(open_file(top, O_RDONLY | O_DIRECTORY));
  for (const fs::path& name : inner.parent_path()) {
    if (name == "..") return bad_input("bad_path", inner.string() + " leaves its folder");
    if (missing == Missing::is_made) ::mkdirat(folder.get(), name.c_str(), ACCESSPERMS);
    Fd next(::openat(folder.get(), name.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    if (!next) return system_failure("reach " + (top / inner).string());
    folder = std::move(next);
  }
  return folder;
}

/// `make` is to create an entry of that name in that folder.
Result<> put(const fs::path& top, const fs::path& inner,
             const std::function<bool(int folder, const char* name)>& make) {
  const Fd folder = GRID_TRY(folder_of(top, inner, Missing::is_made));
  const std::string draft = ".grid-draft-" + hex(random_bytes(8));
  if (make(folder.get(), draft.c_str()) &&
      ::renameat(folder.get(), draft.c_str(), folder.get(), inner.filename().c_str()) == 0) {
    return {};
  }
  Failure failure = system_failure("write " + (top / inner).string());
  ::unlinkat(folder.get(), draft.c_str(), 0);
  return failure;
}

Fd create(int folder, const char* name, mode_t mode) {
  return Fd(::openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

bool copy_bytes(const Fd& from, const Fd& to) {
  while (const auto piece = read_all(from.get(), limits::mib)) {
    if (piece->empty()) return true;
    if (!write_all(to.get(), *piece)) break;
  }
  return false;
}

}  // namespace

std::optional<std::string> read_beneath(const fs::path& top, const fs::path& inner,
                                        std::size_t most) {
  const Result<Fd> folder = folder_of(top, inner, Missing::fails);
  if (!folder) return std::nullopt;
  const Fd file(::openat(folder->get(), inner.filename().c_str(),
                         O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode) ||
      static_cast<std::size_t>(status.st_size) > most) {
    return std::nullopt;
  }
  return read_all(file.get(), most);
}

Result<> copy_beneath(const fs::path& file, const fs::path& top, const fs::path& inner) {
  const Fd source = GRID_TRY(open_file(file, O_RDONLY));
  struct stat status {};
  if (::fstat(source.get(), &status) != 0) return system_failure("read " + file.string());
  return put(top, inner, [&](int folder, const char* name) {
    const Fd copy = create(folder, name, status.st_mode & ACCESSPERMS);
    if (!copy || !copy_bytes(source, copy)) return false;
    ::futimens(copy.get(), std::array{status.st_atim, status.st_mtim}.data());
    return true;
  });
}

Result<> write_beneath(const fs::path& top, const fs::path& inner, std::string_view text) {
  return put(top, inner, [&](int folder, const char* name) {
    const Fd file = create(folder, name, S_IRUSR | S_IWUSR);
    return file && write_all(file.get(), text);
  });
}

Result<> link_beneath(const fs::path& top, const fs::path& inner, const std::string& target) {
  return put(top, inner, [&](int folder, const char* name) {
    return ::symlinkat(target.c_str(), folder, name) == 0;
  });
}

void remove_beneath(const fs::path& top, fs::path inner) {
  for (int flags = 0; !inner.empty(); inner = inner.parent_path(), flags = AT_REMOVEDIR) {
    const Result<Fd> folder = folder_of(top, inner, Missing::fails);
    if (!folder || ::unlinkat(folder->get(), inner.filename().c_str(), flags) != 0) return;
  }
}

}  // namespace grid
