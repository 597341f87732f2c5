#include "effects/upkeep/traces.hpp"

#include <fcntl.h>

#include <algorithm>
#include <thread>

#include "effects/folder/save.hpp"
#include "effects/folder/written.hpp"
#include "events/support/encoding.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/queries/cards.hpp"

namespace grid {
namespace {

/// A file is searched in memory.
constexpr std::size_t largest_searched = 2 * limits::output_bytes;

/// A card's file may be in UTF-16.
std::string text_in(std::string bytes) {
  return encoding_of(bytes) == Encoding::utf8 ? std::move(bytes)
                                              : decode_text(bytes, "it").value_or(bytes);
}

/// At any depth. Links are not followed.
void add_files(const fs::path& path, const Unwanted& unwanted, FoundFiles& found) {
  const fs::file_type type = kind_of_file(path);
  if (type == fs::file_type::directory) {
    for (const fs::path& entry : paths_in(path)) add_files(entry, unwanted, found);
  } else if (type == fs::file_type::regular) {
    std::error_code unknown;
    if (fs::file_size(path, unknown) > largest_searched && !unknown) {
      found.too_large.push_back(path);
    } else if (unwanted.is_in(text_in(read_file(path, largest_searched).value_or("")))) {
      found.holding.push_back(path);
    }
  }
}

std::vector<fs::path> files_under(const fs::path& path, const Unwanted& unwanted) {
  FoundFiles found;
  add_files(path, unwanted, found);
  return found.holding;
}

bool file_is_current(const WorkspaceContext& workspace, const rules::Card& card) {
  const auto written = read_written(workspace.home.cards(), card);
  if (card.is_deleted() || !written) return card.is_deleted() && !written;
  return written->rev >= card.file_seq || (card.last_save && card.last_save->is_broken);
}

/// Writing a card's file may set an edited one aside, which has to be there to be found.
void await_files(const WorkspaceContext& workspace, const rules::World& world,
                 const std::set<CardId>& cards) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  for (const CardId card : cards) {
    while (!file_is_current(workspace, *world.card(card)) &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(5ms);
    }
  }
}

Result<> erase_from_file(const fs::path& path, const Unwanted& unwanted) {
  const std::string bytes = GRID_TRY(read_file(path));
  const std::string text = text_in(bytes);
  const std::string rest =
      encode_text(unwanted.erase_from(text), text == bytes ? Encoding::utf8 : encoding_of(bytes));
  return replace_file(path, rest, Durability::synced);
}

Result<> erase_from_card_files(const WorkspaceContext& workspace, const rules::World& world,
                               const Unwanted& unwanted) {
  const fs::path cards = workspace.home.cards();
  std::map<fs::path, CardId> owners;
  world.each_card([&](const rules::Card& card) {
    owners[cards / rules::file_of(world, card)] = card.id;
    owners[cards / rules::attachments_of(world, card)] = card.id;
  });
  for (const fs::path& path : files_under(cards, unwanted)) {
    if (path.parent_path().filename() == written_folder) continue;
    auto owner = owners.find(path);
    // One that can be read shows its card, and a change to it would pass for a person's edit.
    if (owner != owners.end() && read_save(read_file(path).value_or(""))) continue;
    if (owner == owners.end()) owner = owners.find(path.parent_path());
    if (owner == owners.end()) owner = owners.find(fs::path(path).replace_extension());
    if (owner == owners.end() || unwanted.concerns(owner->second))
      GRID_TRY(erase_from_file(path, unwanted));
  }
  return {};
}

/// In place, since the daemon has the file open.
Result<> erase_from_messages(const fs::path& path, const Unwanted& unwanted) {
  const std::string text = read_file(path).value_or("");
  if (!unwanted.is_in(text)) return {};
  const Fd file = GRID_TRY(open_file(path, O_WRONLY | O_TRUNC | O_APPEND));
  if (write_all(file.get(), unwanted.erase_from(text))) return {};
  return system_failure("write " + path.string());
}

/// The log has all that these folders hold. One of a later intent than `world` knows stays.
void remove_ended_jobs(const WorkspaceContext& workspace, const rules::World& world) {
  workspace.remove_folders_of_ended_runs(world);
  for (const fs::path& folder : paths_in(workspace.home.runs())) {
    const rules::Card* card = world.card(workspace.author_at(world, folder).card);
    if (card == nullptr || card->is_busy()) continue;
    for (const fs::path& intent : paths_in(folder)) {
      const std::string token = intent.filename();
      const auto seq = parse_count(token.substr(0, token.find('-')));
      if (seq && *seq <= world.seq()) remove_tree(intent);
    }
  }
}

}  // namespace

std::vector<CardId> cards_at_work_with(const WorkspaceContext& workspace, const rules::World& world,
                                       const Unwanted& unwanted) {
  std::vector<CardId> cards;
  for (const rules::Card* at_hand : world.cards_in_memory()) {
    const rules::Card& card = *at_hand;
    const CardId id = card.id;
    if (!card.is_busy() || !unwanted.concerns(id)) continue;
    const fs::path folder =
        card.run ? workspace.run_folder(card.run->intent.run) : workspace.card_folder(id);
    if (!files_under(folder, unwanted).empty()) cards.push_back(id);
  }
  return cards;
}

Result<> erase_traces(const WorkspaceContext& workspace, const rules::World& world,
                      const std::set<CardId>& rewritten, const Unwanted& unwanted) {
  await_files(workspace, world, rewritten);
  GRID_TRY(erase_from_card_files(workspace, world, unwanted));
  remove_ended_jobs(workspace, world);
  workspace.warm->clear();  // It is only a cache, and too large to search.
  return erase_from_messages(workspace.home.daemon() / "messages.log", unwanted);
}

FoundFiles files_with(const Home& home, const Unwanted& unwanted) {
  FoundFiles found;
  for (const fs::path& entry : paths_in(home.folder())) {
    if (entry != home.log() && entry != home.worktrees() && entry != home.warm())
      add_files(entry, unwanted, found);
  }
  std::sort(found.holding.begin(), found.holding.end());
  std::sort(found.too_large.begin(), found.too_large.end());
  return found;
}

}  // namespace grid
