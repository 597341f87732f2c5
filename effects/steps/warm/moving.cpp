#include "effects/steps/warm/moving.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <cctype>

#include "events/support/limits.hpp"

namespace grid::warm {
namespace {

constexpr std::size_t largest_rewritten = 16 * limits::mib;
constexpr std::uint64_t block_bytes = 512;

bool holds_text(std::string_view bytes, std::string_view text) {
  return bytes.find(text) != std::string_view::npos;
}

Failure immovable(const fs::path& path) {
  return failed("immovable", fmt::format("{} would not work in another tree", path.string()));
}

std::string target_of_link(const fs::path& link) {
  std::error_code gone;
  return fs::read_symlink(link, gone);
}

enum class Mention { none, in_text, fixed };

/// The tree's path, with its links resolved and as Grid spells it. Only the first is rewritten.
struct Spellings {
  std::string real;
  std::string given;

  Mention mention_in(std::string_view bytes) const {
    if (given != real && holds_text(bytes, given)) return Mention::fixed;
    if (!holds_text(bytes, real)) return Mention::none;
    return bytes.find('\0') == std::string_view::npos ? Mention::in_text : Mention::fixed;
  }
};

Result<Mention> mention_in_file(const fs::path& path, const Spellings& source) {
  const Fd file = GRID_TRY(open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
  std::optional<std::string> bytes = read_all(file.get(), largest_rewritten);
  if (bytes && bytes->size() < largest_rewritten) return source.mention_in(*bytes);
  std::string window;
  for (; bytes && !bytes->empty(); bytes = read_all(file.get(), largest_rewritten)) {
    window += *bytes;
    if (source.mention_in(window) != Mention::none) return Mention::fixed;
    window.erase(0, window.size() - source.real.size() - source.given.size());
  }
  if (!bytes) return system_failure("read " + path.string());
  return Mention::none;
}

Result<Mention> mention_at(const Part& part, const std::string& path, mode_t mode,
                           const Spellings& source) {
  if (S_ISREG(mode)) return mention_in_file(part.root / path, source);
  if (S_ISLNK(mode)) {
    const Mention mention = source.mention_in(target_of_link(part.root / path));
    // A home serves several trees, and only its files are written again for each.
    return mention != Mention::none && part.name != tree_part ? Mention::fixed : mention;
  }
  // A socket or a pipe belongs to a service. A layer has a device for each file that was deleted.
  return S_ISDIR(mode) || S_ISCHR(mode) ? Mention::none : Mention::fixed;
}

bool is_python_cache(const fs::path& path) {
  return path.extension() == ".pyc" && path.parent_path().filename() == "__pycache__";
}

/// "worktrees/1" is also how "worktrees/12" and "worktrees/1-check" begin.
bool continues_a_name(std::string_view rest) {
  return !rest.empty() &&
         (std::isalnum(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '-');
}

std::string with_tree_moved(std::string_view text, const std::string& from, const std::string& to) {
  std::string moved;
  for (std::size_t at = 0; (at = text.find(from)) != std::string_view::npos;) {
    moved += text.substr(0, at);
    text.remove_prefix(at + from.size());
    moved += continues_a_name(text) ? from : to;
  }
  return moved.append(text);
}

}  // namespace

Result<Findings> examine(const std::vector<Part>& parts, const fs::path& source) {
  const Spellings spellings{real_path(source), source};
  Findings found;
  for (const Part& part : parts) {
    const auto visit = [&](const std::string& path, const struct stat& status) -> Result<Onward> {
      found.bytes += static_cast<std::uint64_t>(status.st_blocks) * block_bytes;
      const Mention mention = GRID_TRY(mention_at(part, path, status.st_mode, spellings));
      if (mention == Mention::none) return Onward::enter;
      if (mention == Mention::fixed && !is_python_cache(path)) return immovable(part.root / path);
      (mention == Mention::fixed ? found.left_out : found.naming_source)
          .push_back(fmt::format("{}/{}", part.name, path));
      return Onward::skip;
    };
    GRID_TRY(walk(part.root, part.paths, visit));
  }
  return found;
}

Result<> move_mentions(const fs::path& file, const std::string& from, const std::string& to) {
  if (kind_of_file(file) == fs::file_type::regular)
    return replace_file(file, with_tree_moved(GRID_TRY(read_file(file)), from, to));
  const std::string target = with_tree_moved(target_of_link(file), from, to);
  std::error_code error;
  if (remove_file(file)) fs::create_symlink(target, file, error);
  if (target_of_link(file) != target) return immovable(file);
  return {};
}

}  // namespace grid::warm
