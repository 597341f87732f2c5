#include "effects/prompts/prompt.hpp"

#include <fmt/core.h>

#include "effects/cards/card_file.hpp"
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

class Composer {
 public:
  Composer(const rules::Card& card, const Plan& plan, const BlobReader& read)
      : card_(card), plan_(plan), read_(read), role_(card.run->intent.role) {}

  std::string compose() const {
    const bool has_review = card_.walks(Stage::review);
    return fill_template(
        name_of(role_),
        {{"id", std::to_string(card_.id)},
         {"situation", situation()},
         {"feedback", feedback()},
         {"card", card()},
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
    return fill_template("situation", {{"worktree", card_.tree->place.path},
                                       {"branch", card_.tree->place.branch},
                                       {"base", card_.settings().base_ref},
                                       {"tests", tests ? "`" + read_(*tests) + "`"
                                                       : "the project has no test command"}});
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
      const std::string line = gap.line == 0 ? "" : fmt::format(":{}", gap.line);
      const std::string place = gap.file.empty() ? "" : fmt::format(" in `{}{}`", gap.file, line);
      text += fmt::format("Gap{}: {}\n", place, quoted(gap.reason));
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

  /// The goal, which is all that comes before the plan, then only the sections that bind the work.
  static std::string essentials_of(std::string_view body) {
    const auto plan = markdown::last_section(body, "Plan");
    if (!plan) return std::string(body);
    const std::size_t goal_end = body.rfind(plan->text);
    std::string text(body.substr(0, goal_end));
    std::vector<std::string> left_out;
    for (const markdown::Part& part : markdown::sections_of(body.substr(text.size()))) {
      const std::string heading = lower_ascii(part.heading);
      if (heading == "plan" || heading == "tasks" || heading == "decision") {
        text += part.text;
      } else {
        left_out.push_back(part.heading);
      }
    }
    if (left_out.empty()) return text;
    return fmt::format("{}\n(Left out to save room: {}.)\n", text, join(left_out, ", "));
  }

  std::string card() const {
    const std::string text = read_(card_.text.file);
    const std::string body =
        is_compressed() ? essentials_of(body_of(text)) : std::string(body_of(text));
    return fmt::format("# The card\n\nCard {}: {}\n\n{}", card_.id, card_.title,
                       trim(body).empty() ? "" : markdown::fenced(body, "markdown"));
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
  const BlobReader& read_;
  Role role_;
};

}  // namespace

std::string prompt_for(const rules::Card& card, const Plan& plan, const BlobReader& read) {
  return Composer(card, plan, read).compose();
}

}  // namespace grid
