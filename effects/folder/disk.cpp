#include "effects/folder/disk.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "effects/platform/paths.hpp"
#include "events/support/digest.hpp"
#include "events/support/encoding.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// The most that the limits allow, in UTF-16 and with CRLF.
constexpr std::size_t most_bytes = 4 * (limits::text_bytes + limits::block_bytes);

Sight unreadable(std::string why) {
  return {.kind = Sight::Kind::unreadable, .why_unreadable = std::move(why)};
}

/// The kernel grants a lease only on a file that nobody has open for writing.
bool is_open_for_writing(const Fd& file) {
  ::fcntl(file.get(), F_SETSIG, SIGURG);  // Which is ignored, should someone open it meanwhile.
  if (::fcntl(file.get(), F_SETLEASE, F_RDLCK) != 0) return errno == EAGAIN;
  ::fcntl(file.get(), F_SETLEASE, F_UNLCK);
  return false;
}

/// A link stays a link.
fs::path target_of(const fs::path& path) {
  std::error_code dangling;
  const fs::path target = fs::is_symlink(path, dangling) ? fs::canonical(path, dangling) : path;
  return target.empty() ? path : target;
}

fs::path draft_for(const fs::path& target) {
  return target.parent_path() / fmt::format(".{}.grid", target.filename().string());
}

Result<> write_draft(const fs::path& draft, const fs::path& target, std::string_view bytes) {
  const Fd file = GRID_TRY(open_file(draft, O_WRONLY | O_CREAT | O_EXCL));
  struct stat old {};
  if (::stat(target.c_str(), &old) == 0) ::fchmod(file.get(), old.st_mode);
  if (write_all(file.get(), bytes)) return {};
  Failure failure = system_failure("write " + target.string());
  ::unlink(draft.c_str());
  return failure;
}

/// By its name and not by its bytes, so that whoever is still writing it loses nothing.
Result<> set_aside(const fs::path& draft, const fs::path& path) {
  const std::string wanted =
      fmt::format("{}.edited-{}", path.string(), digest_of(look_at(draft).bytes).substr(0, 8));
  // Drafts that cannot be read all have one digest.
  std::string name = wanted;
  for (int number = 2; !move_file(draft, name); ++number) {
    if (errno != EEXIST) return system_failure("write " + name);
    name = fmt::format("{}-{}", wanted, number);
  }
  return {};
}

Result<bool> remove_if_unchanged(const fs::path& path, const Sight& seen) {
  const fs::path draft = draft_for(path);
  if (!move_file(path, draft))
    return errno == ENOENT ? Result<bool>(true) : system_failure("remove " + path.string());
  if (look_at(draft) == seen) return ::unlink(draft.c_str()) == 0;
  if (!move_file(draft, path)) GRID_TRY(set_aside(draft, path));
  return false;
}

/// Where the two cannot be exchanged: the file is missing, or its file system has no such call.
Result<bool> put_in_place(const fs::path& draft, const fs::path& target, const Sight& seen) {
  const bool is_unchanged = look_at(target) == seen;
  if (is_unchanged &&
      (is_there(target) ? ::rename(draft.c_str(), target.c_str()) == 0 : move_file(draft, target)))
    return true;
  const Result<bool> outcome = is_unchanged && errno != EEXIST
                                   ? system_failure("write " + target.string())
                                   : Result<bool>(false);
  ::unlink(draft.c_str());
  return outcome;
}

}  // namespace

bool Sight::is_blank() const {
  constexpr std::size_t longest = 64;
  if (kind != Kind::present || bytes.size() > longest) return kind == Kind::missing;
  return trim(to_utf8(bytes)).empty();
}

Sight look_at(const fs::path& path) {
  const Fd file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
  if (!file && errno == ENOENT) return {};
  struct stat status {};
  if (!file || ::fstat(file.get(), &status) != 0)
    return unreadable(system_failure("open it").value().message);
  if (!S_ISREG(status.st_mode)) return unreadable("it is not a plain file; take it away");
  if (is_open_for_writing(file)) return {Sight::Kind::being_written};
  auto bytes = read_all(file.get(), most_bytes + 1);
  if (!bytes) return unreadable(system_failure("read it").value().message);
  if (bytes->size() > most_bytes)
    return unreadable("it is far longer than the limit of 1 MiB for a body");
  return {Sight::Kind::present, std::move(*bytes)};
}

Result<bool> replace_if_unchanged(const fs::path& path, const Sight& seen,
                                  const std::optional<std::string>& bytes) {
  if (!bytes) return remove_if_unchanged(path, seen);
  const fs::path target = target_of(path);
  const fs::path draft = draft_for(target);
  // Nobody should get to see a version that has to be taken back, if that can be known before.
  if (look_at(target) != seen) return false;
  GRID_TRY(write_draft(draft, target, *bytes));
  if (seen.kind == Sight::Kind::missing || !os::exchange_names(draft, target))
    return put_in_place(draft, target, seen);
  if (look_at(draft) == seen) {
    ::unlink(draft.c_str());
    return true;
  }
  // A save came in between, so it goes back. Yet another may have come since.
  if (os::exchange_names(draft, target) && look_at(draft) == Sight{Sight::Kind::present, *bytes}) {
    ::unlink(draft.c_str());
  } else {
    GRID_TRY(set_aside(draft, path));
  }
  return false;
}

Result<> clear_up_after_crash(const fs::path& path,
                              const std::function<bool(const std::string&)>& is_known) {
  const fs::path draft = draft_for(target_of(path));
  const Sight left = look_at(draft);
  if (left.kind == Sight::Kind::missing) return {};
  if (!left.is_blank() && !is_known(left.bytes)) return set_aside(draft, path);
  ::unlink(draft.c_str());
  return {};
}

Result<std::string> keep_beside(const fs::path& path, std::string_view bytes) {
  const fs::path copy = fmt::format("{}.edited-{}", path.string(), digest_of(bytes).substr(0, 8));
  GRID_TRY(replace_file(copy, bytes, Durability::synced));
  return copy.filename().string();
}

bool move_file(const fs::path& from, const fs::path& to) {
  if (os::rename_unless_taken(from, to)) return true;
  if (errno != EINVAL) return false;
  if (!is_there(to)) return ::rename(from.c_str(), to.c_str()) == 0;
  errno = EEXIST;
  return false;
}

std::string digest_of(std::string_view bytes) {
  return hex(sha256({bytes}));
}

}  // namespace grid
