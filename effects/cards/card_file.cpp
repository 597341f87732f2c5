#include "effects/cards/card_file.hpp"

#include <fmt/core.h>

#include "effects/cards/front_matter.hpp"
#include "effects/cards/lines.hpp"
#include "effects/cards/merge.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::string_view fence = "---\n";

std::string add_sections(std::string_view body, const AddSections& edit) {
  if (!edit.replace) {
    std::string longer = markdown::append_sections(body, edit.parts);
    if (longer.size() <= limits::text_bytes) return longer;
  }
  // The sections that give way stay in the log.
  return markdown::replace_sections(body, edit.parts);
}

Result<std::string> merge_body(std::string_view present, const MergeBody& edit) {
  Merged merged = merge_texts(edit.base, present, edit.body, "\n");
  if (!merged.is_whole && !edit.prevails) {
    return refused("edit_conflict", "the lines that you edited have been changed meanwhile",
                   "look at the new text, and decide which is to stay");
  }
  if (!merged.is_whole) merged = merge_texts(edit.base, edit.body, present, "\n");
  GRID_TRY(check_text(merged.text, "the card's body"));
  return std::move(merged.text);
}

std::string block_quote(std::string_view text) {
  std::string quoted;
  for (const std::string_view line : lines_of(trim(text))) quoted += fmt::format("> {}\n", line);
  return quoted;
}

}  // namespace

std::string card_text(std::string_view body) {
  return fmt::format("{}{}{}", fence, fence, body);
}

std::string_view body_of(std::string_view text) {
  return frame_of(text).body;
}

std::string plain_body_of(std::string_view text) {
  return with_line_ends(body_of(text), "\n");
}

Result<std::string> set_body(std::string_view present, const SetBody& edit) {
  std::string body = edit.body.value_or(std::string(present));
  if (!edit.opening.empty()) body = edit.opening + (body.empty() ? "" : "\n\n") + body;
  GRID_TRY(check_text(body, "the card's body"));
  return body;
}

Result<std::string> edit_text(std::string_view text, const TextEdit& edit) {
  if (const auto* whole = std::get_if<ReplaceText>(&edit)) {
    if (text == whole->before) return whole->after;
    return refused(std::string(text_moved), "the card's text has changed meanwhile", "try again");
  }
  const std::string file = framed(text);
  const std::string_view body = body_of(file);
  using Edited = Result<std::string>;
  const std::string edited = GRID_TRY(std::visit(
      Match{
          [&](const SetBody& change) -> Edited { return set_body(body, change); },
          [&](const MergeBody& change) -> Edited { return merge_body(body, change); },
          [&](const TickBox& change) -> Edited { return markdown::tick(body, change.task); },
          [&](const ClearBox& change) -> Edited { return markdown::untick(body, change.task); },
          [&](const TickBoxes& change) -> Edited {
            return markdown::tick_through(body, change.through);
          },
          [&](const AddTasks& change) -> Edited {
            return markdown::add_tasks(body, change.titles);
          },
          [&](const AddSections& change) -> Edited { return add_sections(body, change); },
          [&](const ReplaceText& /*whole*/) -> Edited { return {}; },
      },
      edit));
  const std::string front_matter = file.substr(0, file.size() - body.size());
  const bool is_all_crlf = line_end_in(file) == "\r\n" && with_line_ends(body, "\r\n") == body;
  return front_matter + (is_all_crlf ? with_line_ends(edited, "\r\n") : edited);
}

AddSections delivery_section(const WorkDelivered& delivered) {
  const std::string commit = short_commit(delivered.approved);
  const std::string sentence =
      delivered.delivery == Delivery::branch
          ? fmt::format("Commit {} is left on the branch `{}`.", commit, delivered.target)
      : delivered.delivery == Delivery::push
          ? fmt::format("Commit {} is pushed to the branch `{}`.", commit, delivered.target)
          : fmt::format("Commit {} landed on `{}` as {}.", commit, delivered.target,
                        short_commit(delivered.landed));
  return {{{"Delivery", fmt::format("## Delivery\n{}\n", sentence)}}};
}

AddSections decision_section(std::string_view question, std::string_view answer,
                             std::string_view decided_by) {
  const std::string text = fmt::format("## Decision\n{}\n{} answered:\n{}", block_quote(question),
                                       decided_by, block_quote(answer));
  return {{{"Decision", text}}};
}

}  // namespace grid
