#include "effects/settings/fallbacks.hpp"

#include <deque>

#include "effects/settings/resolve.hpp"
#include "events/support/text.hpp"

namespace grid::settings {
namespace {

Words fallbacks_of(const Reading& workspace, const std::string& account) {
  const auto entry = workspace.top.find({"accounts", account, "fallback"});
  return entry == workspace.top.end() ? Words{} : std::get<Words>(entry->second.value);
}

/// The shortest way from the account back to it, with both ends. Empty if there is none.
Words circle_through(const Reading& workspace, const std::string& account) {
  std::set<std::string> seen;
  for (std::deque<Words> ways{Words{account}}; !ways.empty(); ways.pop_front()) {
    for (const std::string& next : fallbacks_of(workspace, ways.front().back())) {
      Words way = ways.front();
      way.push_back(next);
      if (next == account) return way;
      if (seen.insert(next).second) ways.push_back(std::move(way));
    }
  }
  return {};
}

Result<> check_fallbacks_of(const Reading& workspace, const std::string& account) {
  for (const std::string& name : fallbacks_of(workspace, account))
    GRID_TRY(require_account(workspace, name));
  const Words circle = circle_through(workspace, account);
  if (circle.empty()) return {};
  return bad_input("bad_settings",
                   "these fallbacks go round in a circle: " + printable(join(circle, " -> ")),
                   "take one away; a card goes back to its own account once its limit has reset");
}

}  // namespace

Result<> check_fallbacks(const Reading& workspace) {
  for (const auto& [path, entry] : workspace.top) {
    if (path.size() != 3 || path[0] != "accounts" || path[2] != "fallback") continue;
    Result<> checked = check_fallbacks_of(workspace, path[1]);
    if (checked) continue;
    checked.error().message = located(entry.source, entry.line, checked.error().message);
    return checked;
  }
  return {};
}

bool is_a_fallback(const Reading& workspace, const std::string& name) {
  const auto names_it = [&](const std::string& account) {
    return contains(fallbacks_of(workspace, account), name);
  };
  return std::any_of(workspace.accounts.begin(), workspace.accounts.end(), names_it);
}

}  // namespace grid::settings
