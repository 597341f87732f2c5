#include "effects/import/collection.hpp"

#include <fmt/core.h>

#include <unordered_map>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::importing {
namespace {

/// Places in the list of entries.
struct Ties {
  std::optional<std::size_t> parent;
  std::vector<std::size_t> awaited;  // The parent first, then the blockers.
};

/// An open parent becomes a masterplan, which outlasts its children. A closed one holds up nothing,
/// so its open children have to.
void await_children_of_closed_parents(std::vector<Entry>& entries) {
  std::unordered_map<std::string, std::vector<std::string>> children;
  for (const Entry& entry : entries) {
    if (entry.item.resolution) children.try_emplace(entry.key);
  }
  for (const Entry& entry : entries) {
    const auto family = children.find(entry.parent_key);
    if (family == children.end() || entry.item.resolution) continue;
    if (family->second.size() < limits::subcards) family->second.push_back(entry.key);
  }
  for (Entry& entry : entries) {
    for (const std::string& parent : entry.awaited_parent_keys) {
      for (const std::string& child : children[parent]) entry.blocker_keys.push_back(child);
    }
  }
}

std::vector<std::string> open_conditionals(const std::vector<Entry>& entries) {
  std::vector<std::string> names;
  for (const Entry& entry : entries) {
    if (entry.is_conditional && !entry.item.resolution) names.push_back(entry.item.name);
  }
  return names;
}

std::vector<Ties> ties_of(const std::vector<Entry>& entries, std::vector<std::string>& loose) {
  std::unordered_map<std::string_view, std::size_t> by_key;
  for (std::size_t at = 0; at < entries.size(); ++at) by_key.emplace(entries[at].key, at);
  std::vector<Ties> ties(entries.size());
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const auto await = [&](const std::string& key) {
      if (key.empty()) return false;
      const auto found = by_key.find(key);
      if (found == by_key.end()) {
        const std::string& name = entries[at].item.name;
        if (loose.empty() || loose.back() != name) loose.push_back(name);
        return false;
      }
      if (!contains(ties[at].awaited, found->second)) ties[at].awaited.push_back(found->second);
      return true;
    };
    if (await(entries[at].parent_key)) ties[at].parent = ties[at].awaited.front();
    for (const std::string& key : entries[at].blocker_keys) await(key);
  }
  // A masterplan waits for its subcards without being told.
  for (std::size_t at = 0; at < entries.size(); ++at) {
    std::erase_if(ties[at].awaited, [&](std::size_t other) {
      return ties[other].parent == at && ties[at].parent != other;
    });
  }
  return ties;
}

/// Each comes after all that it awaits, unless they form a cycle; otherwise the order stays.
std::vector<std::size_t> order_of(const std::vector<Ties>& ties) {
  struct Visit {
    std::size_t entry;
    std::size_t next = 0;
  };
  std::vector<std::size_t> order;
  std::vector<bool> is_reached(ties.size());
  std::vector<Visit> path;  // A chain may be too long for recursion.
  const auto reach = [&](std::size_t entry) {
    if (!is_reached[entry]) path.push_back({entry});
    is_reached[entry] = true;
  };
  for (std::size_t start = 0; start < ties.size(); ++start) {
    for (reach(start); !path.empty();) {
      Visit& last = path.back();
      if (last.next < ties[last.entry].awaited.size()) {
        reach(ties[last.entry].awaited[last.next++]);
      } else {
        order.push_back(last.entry);
        path.pop_back();
      }
    }
  }
  return order;
}

}  // namespace

void Collection::add(Entry entry) {
  Item& item = entry.item;
  const std::string title = one_line(item.title);
  if (title.empty()) return problem(entry.place, "it has no title");
  item.title = shorten(title, limits::title_characters);
  item.name = shorten(one_line(item.name), limits::title_characters);
  if (item.title != title) item.body = title + "\n\n" + item.body;
  if (const auto fits = check_text(item.body, "its text"); !fits)
    return problem(entry.place, item.name + ": " + fits.error().message);

  // Two that claim to be the same are both kept.
  item.source = shorten(one_line(item.source), 400);
  if (const std::size_t uses = ++uses_of_source_[item.source]; uses > 1)
    item.source += fmt::format(" ({})", uses);
  entries_.push_back(std::move(entry));
}

void Collection::problem(const Place& place, const std::string& message) {
  reading_.problems.push_back({valid_utf8(place.file), place.line, valid_utf8(message)});
}

Reading Collection::finish() && {
  if (const auto names = open_conditionals(entries_); !names.empty())
    notice("Start each of these only if its blocker fails: " + list_some(names) + ".");
  await_children_of_closed_parents(entries_);
  std::vector<std::string> loose;
  std::vector<std::string> circular;
  const std::vector<Ties> ties = ties_of(entries_, loose);
  std::vector<Item>& items = reading_.items;
  std::vector<std::optional<std::size_t>> placed(entries_.size());
  for (const std::size_t at : order_of(ties)) {
    Item item = std::move(entries_[at].item);
    for (const std::size_t other : ties[at].awaited) {
      if (!placed[other]) {
        circular.push_back(item.name);
      } else if (Item& earlier = items[*placed[other]]; other == ties[at].parent) {
        item.parent = earlier.source;
        earlier.type = "master";
      } else {
        item.blocked_by.push_back(earlier.source);
      }
    }
    placed[at] = items.size();
    items.push_back(std::move(item));
  }
  if (!loose.empty())
    notice("Links to items that are not there stay text: on " + list_some(loose) + ".");
  if (!circular.empty())
    notice("Links that would close a cycle stay text: on " + list_some(circular) + ".");
  return std::move(reading_);
}

std::optional<Resolution> resolution_of(std::string_view status) {
  static const std::set<std::string> done{"done",     "closed",   "complete", "completed",
                                          "finished", "resolved", "merged"};
  static const std::set<std::string> dropped{"cancelled", "canceled",    "wontfix",  "won't-do",
                                             "wont-do",   "not-planned", "duplicate"};
  const std::string name = normal_name(trim(status));
  if (done.contains(name)) return Resolution::done;
  return dropped.contains(name) ? std::optional(Resolution::dropped) : std::nullopt;
}

std::string type_of(std::string_view name) {
  const std::string type = normal_name(trim(name));
  if (type == "enhancement") return "feature";
  if (type == "epic") return "master";
  return type == "bug" || type == "feature" || type == "chore" ? type : "";
}

Result<Reading> read(ImportKind kind, const fs::path& path) {
  if (!is_there(path)) {
    return bad_input("no_such_file", fmt::format("there is no {}", path.string()),
                     kind == ImportKind::beads ? how_to_export_beads
                                               : "see what to name with: gridctl import --help");
  }
  Collection collection;
  switch (kind) {
    case ImportKind::backlog:
      GRID_TRY(read_backlog(path, collection));
      break;
    case ImportKind::beads:
      GRID_TRY(read_beads(path, collection));
      break;
    case ImportKind::plan:
      GRID_TRY(read_plans(path, collection));
      break;
    case ImportKind::github:
      GRID_TRY(read_github(path, collection));
      break;
  }
  return std::move(collection).finish();
}

}  // namespace grid::importing
