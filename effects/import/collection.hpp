#pragma once
// What the readers of all formats fill. Private to this folder.

#include "effects/import/import.hpp"

namespace grid::importing {

struct Place {
  std::string file;
  std::uint32_t line = 0;
};

/// An item as its tool has it: with a title of any length, and links by that tool's own keys.
struct Entry {
  Item item;
  Place place;
  std::string key;  // Empty if nothing can link to it.
  std::string parent_key;
  std::vector<std::string> blocker_keys;
  std::vector<std::string> awaited_parent_keys;  // Blockers whose children it waits for too.
  bool is_conditional = false;                   // It is wanted only if a blocker fails.
};

class Collection {
 public:
  /// An entry that cannot become a card becomes a problem.
  void add(Entry entry);
  void skip() { ++reading_.skipped; }
  void problem(const Place& place, const std::string& message);
  void notice(std::string text) { reading_.notices.push_back(std::move(text)); }

  /// Resolves the links, and puts the items in their order.
  Reading finish() &&;

 private:
  std::vector<Entry> entries_;
  std::map<std::string, std::size_t> uses_of_source_;
  Reading reading_;
};

/// Beads keeps its issues in a database, and by default writes no such file.
inline constexpr const char* how_to_export_beads = "make it with: bd export -o issues.jsonl";

Result<> read_backlog(const fs::path& path, Collection& into);
Result<> read_beads(const fs::path& path, Collection& into);
Result<> read_plans(const fs::path& path, Collection& into);
Result<> read_github(const fs::path& path, Collection& into);

/// Set if a status, as any of these tools spells it, says that the work is over.
std::optional<Resolution> resolution_of(std::string_view status);
/// Grid's type for another tool's type or label; empty if it has none.
std::string type_of(std::string_view name);

}  // namespace grid::importing
