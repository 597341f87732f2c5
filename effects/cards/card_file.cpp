#include "effects/cards/card_file.hpp"

#include <fmt/core.h>

#include "events/limits.hpp"
#include "events/text.hpp"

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
  const auto end = text.find(fmt::format("\n{}", fence));
  if (!text.starts_with(fence) || end == std::string_view::npos) return text;
  return text.substr(end + 1 + fence.size());
}

std::string card_file(std::string_view text, const std::vector<FrontMatterKey>& keys) {
  std::string file(fence);
  for (const FrontMatterKey& key : keys) file += fmt::format("{}: {}\n", key.name, key.value);
  return file.append(fence).append(body_of(text));
}

Result<std::string> set_body(std::string_view present, const SetBody& edit) {
  std::string body = edit.body.value_or(std::string(present));
  if (!edit.opening.empty()) body = edit.opening + (body.empty() ? "" : "\n\n") + body;
  GRID_TRY(check_text(body, "the card's body"));
  return body;
}

Result<std::string> edit_text(std::string_view text, const TextEdit& edit) {
  const std::string_view body = body_of(text);
  using Edited = Result<std::string>;
  const std::string edited = GRID_TRY(std::visit(
      Match{
          [&](const SetBody& change) -> Edited { return set_body(body, change); },
          [&](const TickBox& change) -> Edited { return markdown::tick(body, change.task); },
          [&](const AddSections& change) -> Edited { return add_sections(body, change); },
      },
      edit));
  const std::string_view front_matter = text.substr(0, text.size() - body.size());
  return front_matter.empty() ? card_text(edited) : std::string(front_matter) + edited;
}

AddSections delivery_section(const WorkDelivered& delivered) {
  const std::string commit = short_commit(delivered.approved);
  const std::string sentence =
      delivered.delivery == Delivery::branch
          ? fmt::format("Commit {} is left on the branch `{}`.", commit, delivered.target)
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
