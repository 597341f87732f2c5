#include "effects/work/card_view.hpp"

#include <fmt/core.h>

#include "effects/cards/card_file.hpp"
#include "events/digest.hpp"
#include "events/json.hpp"
#include "events/text.hpp"
#include "rules/queries.hpp"

namespace grid {
namespace {

/// What Grid last wrote for a card.
struct Written {
  std::string rev;
  std::string digest;
  std::string file;
};

Written read_written(const fs::path& path) {
  const std::string text = read_file(path).value_or("");
  const auto lines = lines_of(text);
  if (lines.size() != 3) return {};
  return {std::string(lines[0]), std::string(lines[1]), std::string(lines[2])};
}

std::string render(const Site& site, const rules::World& world, const rules::Card& card) {
  std::vector<FrontMatterKey> keys{
      {"id", std::to_string(card.id)},
      {"title", json_string(card.title)},
      {"status", std::string(name_of(card.stage))},
      {"type", card.type},
      {"difficulty", std::string(name_of(card.difficulty.value_or(Difficulty::normal)))},
      {"project", json_string(world.workspace().project(card.project).name)}};
  if (!card.options.base_ref.empty())
    keys.push_back({"base_ref", json_string(card.options.base_ref)});
  keys.push_back({"rev", std::to_string(card.file_seq)});
  return card_file(site.read(card.text.file), keys);
}

Result<> keep_foreign_text(const fs::path& path, const Written& before, const std::string& next) {
  if (!is_there(path)) return {};
  const std::string present = GRID_TRY(read_file(path));
  const std::string digest = hex(sha256({present}));
  if (digest == before.digest || present == next) return {};
  const std::string name = fmt::format("{}.edited-{}", path.string(), digest.substr(0, 8));
  return replace_file(name, present, Durability::synced);
}

}  // namespace

Result<> write_card_file(const Site& site, const rules::World& world, const rules::Card& card) {
  const fs::path record = site.home.cards() / ".written" / std::to_string(card.id);
  Written before = read_written(record);
  // The log has been restored from a backup, so the file may be all that is left of a later text.
  if (parse_count(before.rev) > card.file_seq) before.digest.clear();
  Written after{.rev = std::to_string(card.file_seq), .file = rules::file_of(world, card)};
  const fs::path path = site.home.cards() / after.file;
  if (card.is_deleted) {
    GRID_TRY(keep_foreign_text(path, before, ""));
    std::error_code gone;
    fs::remove(path, gone);
    return {};
  }
  if (before.rev == after.rev && before.file == after.file && is_there(path)) return {};

  GRID_TRY(make_folder(path.parent_path()));
  GRID_TRY(make_folder(record.parent_path()));
  if (before.file != after.file && fs::path(before.file).filename() == path.filename() &&
      !is_there(path)) {
    std::error_code gone;  // Its project has a new name.
    fs::rename(site.home.cards() / before.file, path, gone);
  }
  const std::string content = render(site, world, card);
  GRID_TRY(keep_foreign_text(path, before, content));
  GRID_TRY(replace_file(path, content));
  return replace_file(record,
                      fmt::format("{}\n{}\n{}\n", after.rev, hex(sha256({content})), after.file));
}

}  // namespace grid
