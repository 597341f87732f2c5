#include "effects/prompts/prompt.hpp"

#include <fmt/core.h>

#include "effects/cards/card_file.hpp"
#include "effects/prompts/assignment.hpp"
#include "effects/prompts/templates.hpp"
#include "events/text.hpp"

namespace grid {
namespace {

std::string_view label_of(FeedbackKind kind) {
  switch (kind) {
    case FeedbackKind::repair:
    case FeedbackKind::unresolved:
      return "A problem with an attempt";
    case FeedbackKind::changes:
      return "A person asks for changes";
    case FeedbackKind::answer:
      return "An answer";
    case FeedbackKind::hint:
      return "A hint";
  }
  return {};
}

std::string place_of(const std::string& file, std::uint32_t line) {
  if (file.empty()) return {};
  return line == 0 ? fmt::format(" in `{}`", file) : fmt::format(" in `{}:{}`", file, line);
}

class Composer {
 public:
  Composer(const rules::Card& card, const Plan& plan, const Circumstances& around,
           const BlobReader& read)
      : card_(card), plan_(plan), around_(around), read_(read), role_(card.run->intent.role) {}

  std::string compose() const {
    const bool has_review = card_.walks(Stage::review);
    return fill_template(
        template_for(card_),
        {{"id", std::to_string(card_.id)},
         {"situation", situation()},
         {"feedback", feedback() + messages()},
         {"card", card() + attachments() + type_prompt()},
         {"type", card_.type == "bug" || card_.type == "chore" ? card_.type : "feature"},
         {"assignment", assignment_of(card_, around_, read_)},
         {"related", related_cards(card_, around_)},
         {"family", earlier_subcards(around_)},
         {"declaring", fill_template("declaring")},
         {"delivery", delivery()},
         {"instructions", instructions()},
         {"plan", declarations()},
         {"notes", notes()},
         {"stop", stop()},
         {"checks", fill_template("checks")},
         {"asking", fill_template("asking")},
         {"sections", fill_template(has_review ? "review_sections" : "summary_section")},
         {"delivered", delivered_range()},
         {"result", result()}});
  }

 private:
  /// The agent's context has overflowed before.
  bool is_compressed() const { return card_.progress.with(role_).compress; }

  std::string situation() const {
    const auto& tests = card_.settings().test_command;
    const bool is_its_own = card_.tree->place.mode == WorkspaceMode::worktree;
    return fill_template(
        is_its_own ? "situation" : "situation_checkout",
        {{"worktree", card_.tree->place.path},
         {"branch", card_.tree->place.branch},
         {"base", card_.settings().base_ref},
         {"tests", tests ? "`" + read_(*tests) + "`" : "the project has no test command"}});
  }

  std::string quoted(const Note& note) const {
    if (!note.quote) return note.text + "\n";
    std::string quote = read_(*note.quote);
    if (is_compressed()) quote = tail_of(quote, 2000);
    return fmt::format("{}\n{}\n", note.text, trim(markdown::fenced(quote)));
  }

  std::string item(const FeedbackGiven& given) const {
    std::string text = fmt::format("**{}.** {}\n", label_of(given.kind), quoted(given.message));
    for (const Finding& gap : given.details) {
      text += fmt::format("Gap{}: {}\n", place_of(gap.file, gap.line), quoted(gap.reason));
    }
    for (const ReviewFinding& found : given.findings) {
      const std::string words =
          spell_out(found.title, read_) + "\n" + spell_out(found.detail, read_);
      text += fmt::format("Fix this {} finding of the reviewer's{}:\n{}\n", name_of(found.severity),
                          place_of(found.file, found.line), markdown::fenced(words));
    }
    if (given.merge_base) {
      text += fmt::format(
          "Grid has merged `{}` into your worktree. Resolve any conflict markers in the files so "
          "that both sides' intent survives, and make the tests pass. Grid concludes the "
          "merge.\n\n",
          card_.settings().base_ref);
    }
    return text;
  }

  std::string feedback() const {
    std::string open;
    std::string earlier;
    for (const rules::Feedback& feedback : card_.progress.with(role_).feedback) {
      const FeedbackKind kind = feedback.given.kind;
      const bool is_from_a_person =
          kind != FeedbackKind::repair && kind != FeedbackKind::unresolved;
      if (!feedback.heard) {
        open += item(feedback.given);
      } else if (is_from_a_person || !is_compressed()) {
        earlier += item(feedback.given);
      }
    }
    std::string text;
    if (!open.empty()) {
      text +=
          "# What to do now\n\nThis is not the first run on this card. Deal with the following, "
          "at its cause, and then give your whole report again.\n\n" +
          open;
    }
    if (!earlier.empty()) {
      text += "# What came before\n\nWhat people said still holds. Do not repeat what failed.\n\n" +
              earlier;
    }
    return text;
  }

  std::string messages() const {
    if (card_.progress.messages.empty()) return {};
    std::string text =
        "# Messages from people\n\nThey were left on this card, the latest last. Where one differs "
        "from the card or the plan, go by the message.\n\n";
    for (const Note& message : card_.progress.messages) {
      text += markdown::fenced(spell_out(message, read_)) + "\n";
    }
    return text;
  }

  std::string card() const {
    const std::string text = read_(card_.text.file);
    const std::string body =
        is_compressed() ? essentials_of(body_of(text)) : std::string(body_of(text));
    return fmt::format("# The card\n\nCard {}: {}\n{}", card_.id, card_.title,
                       trim(body).empty() ? "" : "\n" + markdown::fenced(body, "markdown"));
  }

  std::string attachments() const {
    if (around_.attachments.empty()) return {};
    std::string text =
        "\nThese files are attached to it. Look at them, and leave them as they are:\n\n";
    for (const std::string& path : around_.attachments) text += fmt::format("- `{}`\n", path);
    return text;
  }

  /// For the first agent that the card has.
  std::string type_prompt() const {
    const bool had_a_planner = card_.progress.plan && !card_.is_planned;
    const bool is_first = role_ == Role::planner || (role_ == Role::executor && !had_a_planner);
    if (!is_first || around_.type_prompt.empty()) return {};
    return fmt::format("\n# For every card of the type \"{}\"\n\n{}\n", card_.type,
                       around_.type_prompt);
  }

  std::string instructions() const {
    const auto& given = card_.settings().deliver_instructions;
    return given && role_ == Role::deliverer ? markdown::fenced(read_(*given)) : "";
  }

  std::string delivery() const {
    const auto& done = card_.progress.delivered;
    if (!done) return {};
    std::string text = fmt::format(
        "The delivery was `{}`, and the work is on `{}` at commit {}. See it with `git diff {} "
        "{}`.",
        name_of(done->delivery), done->target, done->landed, short_commit(done->base),
        short_commit(done->landed));
    if (card_.pull_request)
      text += fmt::format(" Its pull request is {}.", card_.pull_request->url);
    if (card_.settings().deploy_command && rules::reaches_base(done->delivery)) {
      text += " Grid runs the project's deployment command after you.";
    }
    return text;
  }

  std::string declarations() const {
    std::string text;
    for (std::size_t number = 1; number <= plan_.tasks.size(); ++number) {
      const PlannedTask& task = plan_.tasks[number - 1];
      if (!task.done.empty())
        text += fmt::format("- Task {} is done when: {}\n", number, task.done);
      if (!task.verify.empty())
        text += fmt::format("- Task {} must pass: `{}`\n", number, task.verify);
    }
    for (const std::string& truth : plan_.truths) text += fmt::format("- Truth: {}\n", truth);
    for (const Artifact& artifact : plan_.artifacts) {
      text += fmt::format("- Artifact: `{}`", artifact.path);
      if (artifact.min_lines > 0) text += fmt::format(", at least {} lines", artifact.min_lines);
      if (!artifact.exports.empty()) text += ", exporting " + join(artifact.exports, ", ");
      text += "\n";
    }
    for (const KeyLink& link : plan_.key_links) {
      text += fmt::format("- Key link: `{}` uses `{}`", link.from, link.to);
      text += link.pattern.empty() ? "\n" : fmt::format(", and matches `{}`\n", link.pattern);
    }
    if (!plan_.files.empty())
      text += "- Files expected to change: " + join(plan_.files, ", ") + "\n";
    return text.empty() ? text : "# What the plan declares\n\n" + text;
  }

  std::string notes() const {
    if (card_.notes.empty()) return {};
    if (is_compressed()) return "(Earlier notes are left out to save room.)";
    std::string text = "# Notes from earlier runs and from people\n\n";
    for (const NoteAdded& added : card_.notes) {
      text += fmt::format("- {}\n", shorten(one_line(spell_out(added.note, read_)), 2000));
    }
    return text;
  }

  std::string stop() const {
    const TaskStop* stop = card_.progress.next_stop();
    if (stop == nullptr) return {};
    return fmt::format(
        "- **Stop after task {}.** A person has to look at it before the later tasks begin. Give "
        "your report then, and say exactly what was built and how to check it.",
        stop->task);
  }

  std::string delivered_range() const {
    const auto& found = card_.progress.verification;
    return found ? fmt::format("{} {}", short_commit(found->base), short_commit(found->commit))
                 : "";
  }

  std::string result() const {
    const auto& found = card_.progress.verification;
    if (!found) return {};
    return fmt::format("They gave {} (tests: {}).", name_of(found->status), name_of(found->tests));
  }

  const rules::Card& card_;
  const Plan& plan_;
  const Circumstances& around_;
  const BlobReader& read_;
  Role role_;
};

}  // namespace

std::string prompt_for(const rules::Card& card, const Plan& plan, const Circumstances& around,
                       const BlobReader& read) {
  return Composer(card, plan, around, read).compose();
}

}  // namespace grid
