// Files that have no card yet.

#include <fmt/core.h>

#include "effects/folder/disk.hpp"
#include "effects/folder/mirror.hpp"
#include "effects/folder/save.hpp"
#include "effects/folder/written.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

/// The names of the files beside it are longer still.
constexpr std::size_t longest_stem = 220;

const rules::Card* card_at_hand_named(const rules::World& world, ProjectId project,
                                      const std::string& stem) {
  for (CardId id = world.last_card(); id > 0; --id) {
    const rules::Card* card = world.is_in_memory(id) ? world.card(id) : nullptr;
    if (card != nullptr && card->project == project && card->stem == stem) return card;
  }
  return nullptr;
}

/// A deleted card keeps its name, since it may be restored.
const rules::Card* card_named(const rules::World& world, ProjectId project,
                              const std::string& stem) {
  if (const rules::Card* at_hand = card_at_hand_named(world, project, stem)) return at_hand;
  CardId newest = 0;
  world.each_label([&](const rules::Label& card) {
    if (card.project == project && card.stem == stem) newest = card.id;
  });
  return world.card(newest);
}

const rules::ProjectEntry* project_of(const rules::World& world, const fs::path& file) {
  return world.workspace().project_named(file.parent_path().string());
}

std::string free_stem(const Mirror& mirror, ProjectId project, const fs::path& path) {
  const std::string own = path.stem();
  const std::string wanted = own.size() <= longest_stem && own == one_line(valid_utf8(own))
                                 ? own
                                 : slug_of(valid_utf8(own));
  std::string stem = wanted;
  for (int number = 2; card_named(mirror.world, project, stem) != nullptr ||
                       (stem != own && is_there(path.parent_path() / (stem + ".md")));
       ++number) {
    stem = fmt::format("{}-{}", wanted, number);
  }
  return stem;
}

std::string title_for(const Result<Save>& save, const std::string& stem) {
  std::string title = save ? save->value(FileKey::title) : "";
  if (title.empty() && save) title = one_line(first_heading(body_of(save->text)));
  if (title.empty()) title = stem;
  return shorten(title, limits::title_characters);
}

}  // namespace

CardId Mirror::owner_of(const std::string& file) const {
  const rules::ProjectEntry* project = project_of(world, file);
  const auto named_by = [&](auto find) -> CardId {
    const rules::Card* card =
        project == nullptr ? nullptr : find(world, project->id, fs::path(file).stem());
    return card != nullptr && (!card->is_deleted() || read_written(cards, *card)) ? card->id : 0;
  };
  if (const CardId at_hand = named_by(card_at_hand_named)) return at_hand;

  // It may have yet to follow its card to another folder. And this spares a search of the archive.
  const Result<Save> save = read_save(look_at(cards / file).bytes);
  const rules::Card* card =
      save ? world.card(parse_count(save->value(FileKey::id)).value_or(0)) : nullptr;
  if (card != nullptr && read_written(cards, *card).value_or(Written{}).file == file)
    return card->id;
  return named_by(card_named);
}

Result<CardId> Mirror::adopt(const std::string& file) {
  const rules::ProjectEntry* project = project_of(world, file);
  const fs::path path = cards / file;
  if (project == nullptr || !is_file(path)) return 0;
  const Sight seen = look_at(path);
  if (seen.is_blank() || seen.kind == Sight::Kind::being_written) return 0;

  const std::string stem = free_stem(*this, project->id, path);
  if (stem != path.stem() && !move_file(path, path.parent_path() / (stem + ".md")))
    return system_failure("rename " + path.string());
  // The card starts without text, and the file is its first save, of which each key may be refused.
  Blobs blobs;
  FileCard action{.project = project->id,
                  .title = title_for(read_save(seen.bytes), stem),
                  .text = {blobs.add("")},
                  .stem = stem};
  CardLog::Accepted filed = GRID_TRY(log.submit(0, std::move(action), std::move(blobs), {}));
  world = std::move(filed.world);
  return filed.card;
}

}  // namespace grid
