#include "effects/cards/plan.hpp"

#include <fmt/core.h>

#include <set>

#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid::data {
namespace {

/// A list of commands passes when each of them does.
Result<std::string> read_command(const Field& field) {
  // A bare `false` is the command that fails, and must not be read as no check.
  if (field.says_no() && trim(field.value().text) != "false") return "";
  if (field.value().kind != Value::Kind::list) return field.text();
  std::vector<std::string> commands;
  const std::vector<Field> items = GRID_TRY(field.list());
  for (const Field& item : items) {
    const std::string command = GRID_TRY(item.text());
    commands.push_back(items.size() == 1 ? command : "(" + command + ")");
  }
  return join(commands, " && ");
}

/// `- Add the cart: totals first` is a title, though YAML makes a mapping of it.
bool is_bare_title(const Field& task) {
  const std::vector<Value>& items = task.value().items;
  return !task.is_map() || (items.size() == 1 && items[0].key.find(' ') != std::string::npos);
}

Result<PlannedTask> read_task(const Field& field) {
  if (is_bare_title(field)) return PlannedTask{.title = one_line(GRID_TRY(field.sentence()))};
  GRID_TRY(field.refuse_slips({"verify", "checkpoint"}));
  PlannedTask task;
  task.title =
      one_line(GRID_TRY(field.any_of({"title", "name", "task", "description"}).sentence()));
  if (task.title.empty()) return field.wrong("needs a title");
  task.files = GRID_TRY(field.any_of({"files", "file"}).paths());
  task.verify = GRID_TRY(read_command(field.any_of({"verify", "verification"})));
  const Field done = field["done"];
  if (!done.says_no() && !done.says_yes()) task.done = join(GRID_TRY(done.sentences()), "; ");
  const Field checkpoint = field["checkpoint"];
  if (checkpoint.says_yes()) {
    task.checkpoint = CheckpointKind::human_verify;
  } else if (!checkpoint.says_no()) {
    task.checkpoint = GRID_TRY(read_checkpoint(checkpoint));
  }
  return task;
}

Result<Artifact> read_artifact(const Field& field) {
  if (!field.is_map()) return Artifact{.path = GRID_TRY(field.path())};
  GRID_TRY(field.refuse_slips({"path", "min_lines", "exports"}));
  Artifact artifact;
  artifact.path = GRID_TRY(field.any_of({"path", "file"}).path());
  if (artifact.path.empty()) return field.wrong("needs a path");
  artifact.min_lines = GRID_TRY(field["min_lines"].count());
  artifact.exports = GRID_TRY(field["exports"].names());
  return artifact;
}

Result<std::string> read_pattern(const Field& field) {
  std::string pattern = GRID_TRY(field.text());
  // Between double quotes "\b" is a backspace, but a word's edge was meant.
  RE2::GlobalReplace(&pattern, "\b", R"(\\b)");
  const RE2 compiled(pattern, RE2::Quiet);
  if (compiled.ok()) return pattern;
  return field.wrong(fmt::format(
      "is not a valid RE2 pattern ({}); escape brackets, and use no lookaround or backreference",
      shorten(one_line(compiled.error()), 120)));
}

Result<KeyLink> read_link(const Field& field) {
  if (!field.is_map()) return field.wrong("must be a mapping with from, to and pattern");
  GRID_TRY(field.refuse_slips({"from", "to", "pattern"}));
  KeyLink link;
  link.from = GRID_TRY(field["from"].path());
  link.to = GRID_TRY(field["to"].path());
  link.pattern = GRID_TRY(read_pattern(field.any_of({"pattern", "regex"})));
  if (link.from.empty()) return field.wrong("needs from, the file that holds the link");
  if (link.to.empty() && link.pattern.empty()) return field.wrong("needs to or pattern");
  return link;
}

template <class T>
Result<> read_each(const Field& field, Result<T> (*read)(const Field&), std::vector<T>& into) {
  const std::vector<Field> items = GRID_TRY(field.list());
  for (const Field& item : items) into.push_back(GRID_TRY(read(item)));
  return {};
}

/// As typed, since a test's name may hold anything. `{file: a, test: b}` is `a::b`.
Result<std::string> read_changed_test(const Field& field) {
  const Field file = field.any_of({"file", "path"});
  const Field test = field.any_of({"test", "name"});
  if (file.empty() && test.empty()) return field.sentence();
  const std::string separator = file.empty() || test.empty() ? "" : "::";
  return GRID_TRY(file.path()) + separator + GRID_TRY(test.sentence());
}

Result<> read_changed_tests(const Field& field, std::vector<std::string>& into) {
  constexpr std::size_t most_entries = 1000;
  constexpr std::size_t longest_entry = 1000;
  std::vector<std::string> entries;
  const Value& value = field.value();
  if (value.kind == Value::Kind::scalar && value.text.find("::") == std::string::npos) {
    entries = GRID_TRY(field.names());
  } else {
    GRID_TRY(read_each(field, read_changed_test, entries));
  }
  if (into.size() + entries.size() > most_entries)
    return field.wrong(fmt::format("has more than {}; name their files or folders", most_entries));
  for (const std::string& typed : entries) {
    std::string_view entry = without_backticks(typed);
    while (entry.starts_with("./")) entry.remove_prefix(2);
    if (entry.empty() || entry == "." || entry.size() > longest_entry) {
      return field.wrong(
          fmt::format("must name test files, folders or file::test, not {}", cited(typed)));
    }
    into.emplace_back(entry);
  }
  return {};
}

Result<> read_checks(const Field& holder, Plan& plan) {
  for (std::string& truth : GRID_TRY(holder["truths"].sentences()))
    plan.truths.push_back(std::move(truth));
  GRID_TRY(read_each(holder["artifacts"], read_artifact, plan.artifacts));
  GRID_TRY(read_changed_tests(holder["changes_tests"], plan.changes_tests));
  return read_each(holder["key_links"], read_link, plan.key_links);
}

Result<> read_must_haves(const Field& field, Plan& plan) {
  const std::vector<std::string> keys = {"truths", "artifacts", "key_links", "changes_tests"};
  if (field.says_no()) return {};
  if (!field.is_map()) return field.wrong("must be a mapping with truths, artifacts or key_links");
  for (const Value& item : field.value().items) {
    const auto is_item = [&](const std::string& key) { return &field.value()[key] == &item; };
    if (item.empty() || std::any_of(keys.begin(), keys.end(), is_item)) continue;
    return field.wrong(
        fmt::format("has the unknown key {}; {}", cited(item.key), suggest(item.key, keys)));
  }
  return read_checks(field, plan);
}

}  // namespace

Result<CheckpointKind> read_checkpoint(const Field& field) {
  constexpr CheckpointKind kinds[] = {CheckpointKind::decision, CheckpointKind::human_verify,
                                      CheckpointKind::human_action};
  std::vector<std::string> names;
  for (const CheckpointKind kind : kinds) names.emplace_back(name_of(kind));
  return kinds[GRID_TRY(field.choice(names))];
}

Result<std::optional<Difficulty>> read_difficulty(const Field& field) {
  if (field.empty()) return std::nullopt;
  if (normal_name(field.value().text) == "medium") return Difficulty::normal;
  return GRID_TRY(field.one_of<Difficulty>());
}

std::string with_tasks(const std::string& prose, const std::vector<PlannedTask>& tasks) {
  if (tasks.empty() || !markdown::task_titles(prose).empty()) return prose;
  std::vector<std::string> titles;
  for (const PlannedTask& task : tasks) titles.push_back(task.title);
  return markdown::add_tasks(prose, titles);
}

Result<Plan> read_plan(const Field& block) {
  Plan plan;
  GRID_TRY(block.refuse_slips({"must_haves", "changes_tests"}, {"change", "changes"}));
  plan.files = GRID_TRY(block["files"].paths());
  GRID_TRY(read_each(block["tasks"], read_task, plan.tasks));
  GRID_TRY(read_must_haves(block["must_haves"], plan));
  // Checks that lost their indentation are checks still.
  GRID_TRY(read_checks(block, plan));
  return plan;
}

}  // namespace grid::data

namespace grid {

std::vector<std::string> files_of(const Plan& plan) {
  std::set<std::string> files(plan.files.begin(), plan.files.end());
  for (const PlannedTask& task : plan.tasks) files.insert(task.files.begin(), task.files.end());
  return {files.begin(), files.end()};
}

}  // namespace grid
