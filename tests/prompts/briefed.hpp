#pragma once

#include "effects/cards/card_file.hpp"
#include "effects/prompts/prompt.hpp"
#include "rules/policy/types.hpp"
#include "tests/support/check.hpp"
#include "tests/support/facts.hpp"

namespace grid::test {

// Here a blob's id is its text.

inline Blob blob(const std::string& text) {
  return {text, text.size()};
}

inline Note said(const std::string& text) {
  return {"", blob(text)};
}

inline std::string read_plainly(const Blob& blob) {
  return blob.id;
}

struct Briefed {
  Briefed() {
    card.id = 7;
    card.title = "Add a cart";
    card.text.file = {
        card_text("Sum {{checks}} prices.\n\n## Plan\nTHE_PLAN\n\n## Tasks\n- [ ] One\n\n## "
                  "Related\nTHE_REST\n")};
    card.text.outline.tasks = {false};
    card.config.edit() = {.settings = project_settings(), .stages = {Stage::doing, Stage::review}};
    card.tree.emplace().place = {"grid/7-add-a-cart", "/worktrees/7", "base"};
  }

  Prompt fitted(Role role) {
    card.run.emplace().intent.role = role;
    return prompt_for(card, plan, around, read_plainly);
  }

  std::string prompt(Role role) { return fitted(role).text; }

  void give(FeedbackKind kind, const std::string& text, bool heard) {
    card.progress.of(Role::executor)
        .feedback.push_back({{Role::executor, kind, {"", Blob{text}}}, heard});
  }

  Report example(Role role) {
    const std::string text = prompt(role);
    const std::size_t start = text.find('\n', text.rfind("````markdown"));
    return must(parse_report(text.substr(start, text.rfind("````") - start)));
  }

  /// The headings that the rules would miss in that example.
  std::string missing_from_example(Role role) {
    const std::string body = markdown::append_sections("", example(role).sections);
    return rules::missing_sections(card, role, markdown::outline_of(body));
  }

  rules::Card card;
  Circumstances around;
  Plan plan{.truths = {"THE_TRUTH"}, .artifacts = {{"cart.py", 5, {"total"}}}};
};

}  // namespace grid::test
