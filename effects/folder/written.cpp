#include "effects/folder/written.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <utility>

#include "events/support/text.hpp"

namespace grid {
namespace {

fs::path note_for(const fs::path& cards, const rules::Card& card) {
  return cards / written_folder / std::to_string(card.id);
}

/// After a backup has been restored, another card may come by the same number.
std::string identity_of(const rules::Card& card) {
  return std::to_string(card.filed_at.time_since_epoch().count());
}

/// Replacing a file costs many times as much, and holds up the log's syncs. One write within one
/// sector is all or nothing too.
bool overwrite_if_it_fits(const fs::path& path, std::string_view text) {
  constexpr std::size_t sector = 512;
  const auto file = open_file(path, O_WRONLY | O_NONBLOCK | O_NOFOLLOW);
  const bool fits = file && text.size() <= sector &&
                    std::cmp_equal(::lseek(file->get(), 0, SEEK_END), text.size());
  return fits && std::cmp_equal(::pwrite(file->get(), text.data(), text.size(), 0), text.size());
}

}  // namespace

std::optional<Written> read_written(const fs::path& cards, const rules::Card& card) {
  constexpr std::size_t fixed_lines = 5;
  const std::string text = read_file(note_for(cards, card)).value_or("");
  const std::vector<std::string_view> lines = lines_of(text);
  if (lines.size() < fixed_lines || lines[0] != identity_of(card)) return std::nullopt;
  return Written{parse_count(lines[1]).value_or(0),
                 std::string(lines[2]),
                 std::string(lines[3]),
                 std::string(lines[4]),
                 {lines.begin() + fixed_lines, lines.end()}};
}

Result<> note_written(const fs::path& cards, const rules::Card& card, const Written& written) {
  std::string text = fmt::format("{}\n{}\n{}\n{}\n{}\n", identity_of(card), written.rev,
                                 written.digest, written.file, written.project);
  for (const std::string& attachment : written.attachments) text += attachment + "\n";
  if (overwrite_if_it_fits(note_for(cards, card), text)) return {};
  GRID_TRY(make_folder(cards / written_folder));
  return replace_file(note_for(cards, card), text);
}

void forget_written(const fs::path& cards, const rules::Card& card) {
  remove_file(note_for(cards, card));
}

}  // namespace grid
