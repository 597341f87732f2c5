#include "effects/work/traces.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "effects/cards/card_file.hpp"
#include "effects/git/parts/layout.hpp"
#include "events/text.hpp"
#include "rules/queries.hpp"

namespace grid {
namespace {

/// At any depth. Links are not followed.
void add_files(const fs::path& path, const Unwanted& unwanted, std::vector<fs::path>& found) {
  const fs::file_type type = git::type_of(path);
  if (type == fs::file_type::directory) {
    for (const fs::path& entry : git::entries_of(path)) add_files(entry, unwanted, found);
  } else if (type == fs::file_type::regular && unwanted.is_in(read_file(path).value_or(""))) {
    found.push_back(path);
  }
}

std::vector<fs::path> files_under(const fs::path& path, const Unwanted& unwanted) {
  std::vector<fs::path> found;
  add_files(path, unwanted, found);
  return found;
}

bool file_is_current(const Site& site, const rules::World& world, const rules::Card& card) {
  const auto file = read_file(site.home.cards() / rules::file_of(world, card));
  if (card.is_deleted || !file) return card.is_deleted && !file;
  constexpr std::string_view key = "rev: ";
  for (const std::string_view line : lines_of(*file)) {
    if (line.starts_with(key)) return parse_count(line.substr(key.size())) >= card.file_seq;
  }
  return false;
}

/// Writing a card's file may set an edited one aside, which has to be there to be found.
void await_files(const Site& site, const rules::World& world, const std::set<CardId>& cards) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  for (const CardId card : cards) {
    while (!file_is_current(site, world, *world.card(card)) &&
           std::chrono::steady_clock::now() < deadline) {
      std::this_thread::sleep_for(5ms);
    }
  }
}

Result<> erase_from_card_files(const Site& site, const rules::World& world,
                               const Unwanted& unwanted) {
  std::set<std::string> of_other_cards;
  for (CardId card = 1; card <= world.last_card(); ++card) {
    if (!unwanted.concerns(card)) of_other_cards.insert(world.card(card)->stem);
  }
  for (const fs::path& path : files_under(site.home.cards(), unwanted)) {
    const std::string name = path.filename();
    if (path.parent_path().filename() == ".written") continue;
    if (of_other_cards.contains(name.substr(0, name.find('.')))) continue;
    const std::string text = read_file(path).value_or("");
    // The title in the front matter would be written again.
    const std::string_view part = name.ends_with(".md") ? body_of(text) : text;
    const std::string rest = text.substr(0, text.size() - part.size()) + unwanted.erase_from(part);
    if (rest != text) GRID_TRY(replace_file(path, rest, Durability::synced));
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
void remove_ended_jobs(const Site& site, const rules::World& world) {
  std::error_code ignored;
  for (const fs::path& folder : git::entries_of(site.home.runs())) {
    const auto run = parse_count(folder.filename().native());
    if (run && *run <= world.ledger().last_run && world.run(*run) == nullptr) {
      fs::remove_all(folder, ignored);
    }
    const rules::Card* card = world.card(site.author_at(world, folder).card);
    if (card == nullptr || card->is_busy()) continue;
    for (const fs::path& intent : git::entries_of(folder)) {
      const std::string token = intent.filename();
      const auto seq = parse_count(token.substr(0, token.find('-')));
      if (seq && *seq <= world.seq()) fs::remove_all(intent, ignored);
    }
  }
}

}  // namespace

std::vector<CardId> cards_at_work_with(const Site& site, const rules::World& world,
                                       const Unwanted& unwanted) {
  std::vector<CardId> cards;
  for (CardId id = 1; id <= world.last_card(); ++id) {
    const rules::Card& card = *world.card(id);
    if (!card.is_busy() || !unwanted.concerns(id)) continue;
    const fs::path folder = card.run ? site.run_folder(card.run->intent.run) : site.card_folder(id);
    if (!files_under(folder, unwanted).empty()) cards.push_back(id);
  }
  return cards;
}

Result<> erase_traces(const Site& site, const rules::World& world,
                      const std::set<CardId>& rewritten, const Unwanted& unwanted) {
  await_files(site, world, rewritten);
  GRID_TRY(erase_from_card_files(site, world, unwanted));
  remove_ended_jobs(site, world);
  return erase_from_messages(site.home.daemon() / "messages.log", unwanted);
}

std::vector<fs::path> files_with(const Home& home, const Unwanted& unwanted) {
  std::vector<fs::path> found;
  for (const fs::path& entry : git::entries_of(home.folder())) {
    if (entry != home.log() && entry != home.worktrees()) add_files(entry, unwanted, found);
  }
  std::sort(found.begin(), found.end());
  return found;
}

}  // namespace grid
