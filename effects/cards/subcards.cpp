#include "effects/cards/subcards.hpp"

#include <fmt/core.h>

#include <map>

#include "effects/cards/plan.hpp"
#include "events/support/json.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::data {
namespace {

/// Every scalar becomes a string, which is how `parse` gives them too.
std::string json_of(const Value& value) {
  if (value.kind == Value::Kind::null) return "null";
  if (value.kind == Value::Kind::scalar) return json_string(value.text);
  const bool is_map = value.kind == Value::Kind::map;
  std::vector<std::string> items;
  for (const Value& item : value.items) {
    items.push_back((is_map ? json_string(item.key) + ":" : "") + json_of(item));
  }
  return is_map ? "{" + join(items, ",") + "}" : "[" + join(items, ",") + "]";
}

Result<ReportedSubcard> read_subcard(const Field& field) {
  if (!field.is_map()) return field.wrong("must be a mapping with key, title and body");
  GRID_TRY(field.refuse_slips({"blocked_by", "difficulty", "project"}));
  const std::string title = one_line(GRID_TRY(field.any_of({"title", "name"}).sentence()));
  if (title.empty()) return field.wrong("needs a title");
  ReportedSubcard subcard{.title = shorten(title, limits::title_characters)};
  subcard.type = lower_ascii(GRID_TRY(field["type"].text()));
  subcard.project = shorten(one_line(GRID_TRY(field["project"].text())), 200);
  subcard.difficulty = GRID_TRY(read_difficulty(field["difficulty"]));
  subcard.plan = GRID_TRY(read_plan(field));
  subcard.report = report_of_plan(field.value());

  std::string body = GRID_TRY(field.any_of({"body", "description"}).sentence());
  if (subcard.title != title) body = title + (body.empty() ? "" : "\n\n") + body;
  subcard.body = with_tasks(body.empty() ? body : body + "\n", subcard.plan.tasks);
  return subcard;
}

/// Puts subcards after their blockers.
class Sorter {
 public:
  explicit Sorter(const std::vector<Field>& items) : items_(items), places_(items.size()) {}

  Result<std::vector<ReportedSubcard>> sort() && {
    for (std::size_t item = 0; item < items_.size(); ++item) {
      const Field key = items_[item].any_of({"key", "id"});
      keys_.push_back(GRID_TRY(key.text()));
      if (key.empty() || by_key_.emplace(fold_case(keys_.back()), item).second) continue;
      return key.wrong(fmt::format("is {}, as another subcard's is", cited(keys_.back())));
    }
    for (std::size_t item = 0; item < items_.size(); ++item) GRID_TRY(place(item));
    return std::move(sorted_);
  }

 private:
  Result<std::size_t> item_with(const std::string& key, const Field& blockers) const {
    const auto found = by_key_.find(fold_case(key));
    if (found != by_key_.end()) return found->second;
    return blockers.wrong(fmt::format("names {}, which is no subcard's key", cited(key)));
  }

  Failure cycle_through(std::size_t item, const Field& blockers) const {
    std::vector<std::string> keys;
    for (auto step = std::find(path_.begin(), path_.end(), item); step != path_.end(); ++step) {
      keys.push_back(keys_[*step]);
    }
    keys.push_back(keys_[item]);
    return blockers.wrong("closes a cycle: " + shorten(one_line(join(keys, " waits for ")), 400));
  }

  Result<std::uint32_t> place(std::size_t item) {
    if (places_[item]) return *places_[item];
    ReportedSubcard subcard = GRID_TRY(read_subcard(items_[item]));
    const Field blockers = items_[item].any_of({"blocked_by", "depends_on"});
    const std::vector<std::string> keys = GRID_TRY(blockers.names());
    path_.push_back(item);
    for (const std::string& key : keys) {
      const std::size_t blocker = GRID_TRY(item_with(key, blockers));
      if (!places_[blocker] && contains(path_, blocker)) return cycle_through(blocker, blockers);
      const std::uint32_t earlier = GRID_TRY(place(blocker));
      if (!contains(subcard.blocked_by, earlier)) subcard.blocked_by.push_back(earlier);
    }
    path_.pop_back();
    places_[item] = static_cast<std::uint32_t>(sorted_.size());
    sorted_.push_back(std::move(subcard));
    return *places_[item];
  }

  const std::vector<Field>& items_;
  std::vector<std::string> keys_;
  std::map<std::string, std::size_t> by_key_;
  std::vector<std::optional<std::uint32_t>> places_;  // Of each item, in `sorted_`.
  std::vector<std::size_t> path_;                     // Items that wait for the one in hand.
  std::vector<ReportedSubcard> sorted_;
};

}  // namespace

std::string report_of_plan(const Value& subcard) {
  Value plan{.kind = Value::Kind::map};
  for (const char* key :
       {"files", "tasks", "must_haves", "truths", "artifacts", "key_links", "changes_tests"}) {
    if (!subcard[key].empty()) plan.items.push_back(subcard[key]);
  }
  return markdown::fenced(json_of(plan), "grid");
}

Result<std::vector<ReportedSubcard>> read_subcards(const Field& field) {
  const std::vector<Field> items = GRID_TRY(field.list());
  if (items.size() > limits::subcards) {
    return field.wrong(
        fmt::format("has {}, and a masterplan has at most {}", items.size(), limits::subcards));
  }
  return Sorter(items).sort();
}

}  // namespace grid::data

namespace grid {

ReportedSubcard fix_for(const ReportedFinding& finding) {
  const std::string& title = finding.title;
  const std::string task = "Fix it, and check that the steps above now give the right result";
  std::string body = fmt::format("An inspection of the running product found: {}\n\n", title);
  if (!finding.file.empty()) {
    const std::string line = finding.line == 0 ? "" : fmt::format(":{}", finding.line);
    body += fmt::format("Look first at `{}{}`.\n\n", finding.file, line);
  }
  for (const std::string_view line : lines_of(finding.detail)) body += fmt::format("> {}\n", line);
  ReportedSubcard fix{.title = shorten("Fix: " + title, limits::title_characters)};
  fix.plan.tasks = {{.title = task}};
  fix.body = data::with_tasks(body, fix.plan.tasks);
  fix.report = markdown::fenced(fmt::format(R"({{"tasks":[{}]}})", json_string(task)), "grid");
  return fix;
}

}  // namespace grid
