#include "store/head.hpp"

#include <fmt/core.h>
#include <kj/encoding.h>

#include "events/support/digest.hpp"
#include "events/support/text.hpp"
#include "store/disk.hpp"

namespace grid::store {
namespace {

constexpr std::string_view magic = "grid-log ";

}  // namespace

Result<> check_format(std::string_view version) {
  const auto number = parse_count(version);
  if (!number || *number == 0) return log_damage("its format version cannot be read");
  if (*number <= format_version) return {};
  return failed(
      "newer_format",
      fmt::format("the log has format {}, and this Grid reads up to {}", *number, format_version),
      "use the newer Grid that wrote it; nothing was changed");
}

std::string leaf_hash(std::string_view record) {
  return sha256({std::string_view("\0", 1), record});
}

std::string format_head(const Head& head) {
  return fmt::format("{}{}\n{:020}\n{}\n", magic, format_version, head.seq, hex(head.hash));
}

Result<std::optional<Head>> read_head(const fs::path& path, rocksdb::Env* env) {
  const Disk disk(env);
  if (!disk.has(path)) return std::nullopt;
  const std::string text = GRID_TRY(disk.read(path, 4096));
  const auto lines = lines_of(text);
  if (text.starts_with(magic)) GRID_TRY(check_format(lines[0].substr(magic.size())));
  if (lines.size() == 3) {
    const auto hash = kj::decodeHex(kj::arrayPtr(lines[2].data(), lines[2].size()));
    Head head{parse_count(lines[1]).value_or(0), std::string(hash.begin(), hash.end())};
    if (head.hash.size() == 32 && format_head(head) == text) return head;
  }
  return log_damage(path.string() + " cannot be read");
}

Failure log_damage(const std::string& what) {
  return damaged("the log is damaged: " + what,
                 "restore the workspace's log/ folder from a backup, or keep what is sound with "
                 "`gridctl doctor --repair`; the work itself is in git, under refs/grid/");
}

}  // namespace grid::store
