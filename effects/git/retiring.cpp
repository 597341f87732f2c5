#include "effects/git/retiring.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "effects/git/parts/layout.hpp"
#include "effects/git/parts/refs.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr const char* chain_name = "history";
constexpr std::ptrdiff_t most_loose_cards = 64;
/// Thousands of files may take a minute to remove, and other cards wait meanwhile.
constexpr std::size_t most_chained_at_once = 200;

using RefsByCard = std::map<CardId, Refs>;  // Named from the card's own folder.

std::string refs_of_workspace(const std::string& workspace_id) {
  return fmt::format("refs/grid/{}/", workspace_id);
}

bool is_a_pin(const Ref& ref) {
  return ref.name.starts_with("commits/") || ref.name.starts_with("candidates/");
}

/// Of the cards under `selection` that have no worktree. What earlier bearers of a number have left
/// is not theirs.
Result<RefsByCard> list_retired(const Repo& repo, const std::string& workspace_id,
                                const std::string& selection) {
  RefsByCard cards;
  const Refs refs = GRID_TRY(list_refs(repo, {selection}));
  for (const Ref& ref : refs_under(refs, refs_of_workspace(workspace_id))) {
    const std::size_t slash = ref.name.find('/');
    const auto card = parse_count(ref.name.substr(0, slash));
    const std::string name = ref.name.substr(slash + 1);
    if (card && slash != std::string::npos && !name.starts_with("earlier/"))
      cards[*card].push_back({name, ref.commit});
  }
  std::erase_if(cards, [](const auto& card) {
    return !commit_of(card.second, "tip").empty() || !refs_under(card.second, "branch/").empty();
  });
  return cards;
}

bool has_pins(const Refs& refs) {
  return std::any_of(refs.begin(), refs.end(), is_a_pin);
}

/// As `git fast-import` reads it.
std::string chain_for(const Owner& owner, const Refs& refs) {
  std::set<std::string> parents;
  for (const Ref& ref : refs) {
    if (is_a_pin(ref) || ref.name == chain_name) parents.insert(ref.commit);
  }
  const std::string message = fmt::format("Keep the commits of card {}\n", owner.card);
  return fmt::format("commit {}{}\ncommitter Grid <grid@localhost> now\ndata {}\n{}from {}\n\n",
                     refs_of(owner), chain_name, message.size(), message,
                     join({parents.begin(), parents.end()}, "\nmerge "));
}

/// For the cards under `selection`, with two commands of git. Returns whether none are left.
Result<bool> chain_pins(const Repo& repo, const std::string& workspace_id,
                        const std::string& selection) {
  RefsByCard cards = GRID_TRY(list_retired(repo, workspace_id, selection));
  std::erase_if(cards, [](const auto& card) { return !has_pins(card.second); });
  if (cards.empty()) return true;
  const bool takes_all = cards.size() <= most_chained_at_once;
  if (!takes_all) cards.erase(std::next(cards.begin(), most_chained_at_once), cards.end());

  Call chaining{repo.root, {"fast-import", "--quiet", "--date-format=now"}};
  Transaction unpinning;
  for (const auto& [card, refs] : cards) {
    const Owner owner{workspace_id, card};
    chaining.input += chain_for(owner, refs);
    for (const Ref& ref : refs) {
      if (is_a_pin(ref)) unpinning.remove(refs_of(owner) + ref.name, ref.commit);
    }
  }
  GRID_TRY(change(repo, without_hooks(chaining)));
  GRID_TRY(unpinning.apply(repo));
  return takes_all;
}

/// Returns whether all is done.
Result<bool> tidy_some(const Repo& repo, const std::string& workspace_id) {
  if (!GRID_TRY(chain_pins(repo, workspace_id, refs_of_workspace(workspace_id)))) return false;
  // As `git gc` does. Before version 2.42, git cannot pack only some.
  GRID_TRY(change(repo, without_hooks({repo.root, {"pack-refs", "--all"}})));
  return true;
}

bool has_many_loose_cards(const Repo& repo, const std::string& workspace_id) {
  const Result<fs::path> common = common_folder(repo);
  if (!common) return false;
  const std::vector<fs::path> cards = paths_in(*common / refs_of_workspace(workspace_id));
  const auto is_closed = [](const fs::path& card) { return is_there(card / "saved/closed"); };
  return std::count_if(cards.begin(), cards.end(), is_closed) > most_loose_cards;
}

}  // namespace

Result<> retire_refs(const Repo& repo, const Owner& owner) {
  GRID_TRY(chain_pins(repo, owner.workspace_id, refs_of(owner)));
  if (has_many_loose_cards(repo, owner.workspace_id)) GRID_TRY(tidy_some(repo, owner.workspace_id));
  return {};
}

Result<> tidy_refs(const Repo& repo, const std::string& workspace_id) {
  for (bool is_done = false; !is_done;) is_done = GRID_TRY(tidy_some(repo, workspace_id));
  return {};
}

Result<std::vector<RetiredCard>> retired_cards(const Repo& repo, const std::string& workspace_id) {
  std::vector<RetiredCard> retired;
  for (const auto& [card, refs] :
       GRID_TRY(list_retired(repo, workspace_id, refs_of_workspace(workspace_id)))) {
    retired.push_back({card, has_pins(refs)});
  }
  return retired;
}

bool is_pinned_by_a_card(const Repo& repo, std::string_view commit) {
  const auto listed = [&](Arguments selection) {
    selection.insert(selection.begin(), "for-each-ref");
    return read(repo, repo.root, selection).value_or("");
  };
  if (!listed({"--count=1", "--points-at", std::string(commit), "refs/grid/"}).empty()) return true;
  const std::string chains = fmt::format("refs/grid/*/*/{}", chain_name);
  return listed({"--format=%(parent)", chains}).find(commit) != std::string::npos;
}

Result<> let_go(const Repo& repo, const Owner& owner) {
  Transaction transaction;
  for (const auto& [card, refs] :
       GRID_TRY(list_retired(repo, owner.workspace_id, refs_of(owner)))) {
    for (const Ref& ref : refs) transaction.remove(refs_of(owner) + ref.name, ref.commit);
  }
  return transaction.apply(repo);
}

}  // namespace grid::git
