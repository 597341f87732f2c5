// What a project's work has taught.

#include <fmt/core.h>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/render/table.hpp"
#include "cli/syntax/values.hpp"

namespace grid::cli {
namespace {

std::string render_learnings(const std::vector<LearningView>& learnings, Style style) {
  if (learnings.empty())
    return "No learnings. Verified work leaves some, and so does `gridctl learnings add TEXT`.\n";
  std::vector<Row> rows;
  for (const LearningView& learning : learnings) {
    std::string tags;
    for (const std::string& tag : learning.tags) tags += " #" + tag;
    rows.push_back(
        {{std::to_string(learning.id)},
         {std::string(name_of(learning.group))},
         {learning.relevance ? fmt::format("relevance {:.1f}", *learning.relevance) : ""},
         {"seen " + counted(learning.evidence, "time")},
         {learning.text + tags}});
  }
  return render_table(std::move(rows), style);
}

/// For a request about one learning.
Result<LearningView> change(Context& context, const LearningsRequest& request) {
  const auto list = GRID_TRY(context.client.call<LearningList>(request));
  if (!list.learnings.empty()) return list.learnings.front();
  return failed("unknown_learning", "the learning has been forgotten meanwhile");
}

}  // namespace

Result<Exit> list_learnings(Context& context) {
  const LearningsRequest request{
      .group = GRID_TRY(enum_of<LearningGroup>(context.arguments, "group")),
      .about = context.arguments.text("about")};
  const auto list = GRID_TRY(context.client.call<LearningList>(request));
  return context.answer(list.learnings, render_learnings(list.learnings, context.console.style()));
}

Result<Exit> add_learning(Context& context) {
  const Arguments& arguments = context.arguments;
  const LearningsRequest request{.add = arguments.operand(0),
                                 .group = GRID_TRY(enum_of<LearningGroup>(arguments, "group")),
                                 .tags = arguments.values("tag")};
  const LearningView learning = GRID_TRY(change(context, request));
  const std::string_view group = name_of(learning.group);
  return context.answer(std::vector{learning},
                        learning.evidence > 1
                            ? fmt::format("That is learning {} of {}, now seen {} times.\n",
                                          learning.id, group, learning.evidence)
                            : fmt::format("Added learning {} to {}.\n", learning.id, group));
}

Result<Exit> forget_learning(Context& context) {
  const std::string typed = context.arguments.operand(0);
  const std::uint64_t id = parse_count(typed).value_or(0);
  if (id == 0) {
    return bad_input("unknown_learning", in_quotes(typed) + " is not the number of a learning",
                     "see `gridctl learnings`");
  }
  const LearningView learning = GRID_TRY(change(context, {.forget = id}));
  return context.answer(std::vector{learning},
                        fmt::format("Forgot learning {}: {}\n", id, safe_line(learning.text)));
}

}  // namespace grid::cli
