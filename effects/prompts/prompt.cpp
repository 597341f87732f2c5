#include "effects/prompts/prompt.hpp"

#include <fmt/core.h>

#include "effects/prompts/assignment.hpp"
#include "effects/prompts/background.hpp"
#include "effects/prompts/card_sections.hpp"
#include "effects/prompts/context_gate.hpp"
#include "effects/prompts/evidence.hpp"
#include "effects/prompts/history.hpp"
#include "effects/prompts/templates.hpp"
#include "events/support/text.hpp"
#include "rules/policy/types.hpp"

namespace grid {
namespace {

class Composer {
 public:
  Composer(const rules::Card& card, const Plan& plan, const Circumstances& around,
           const BlobReader& read)
      : card_(card), plan_(plan), around_(around), read_(read), role_(card.run->intent.role) {}

  Draft compose(std::uint32_t window) const {
    if (role_ == Role::summarizer) return for_summarizer(window);
    if (role_ == Role::ux_auditor || card_.is_inspector()) return for_visitor();
    return {template_for(card_),
            {{"id", std::to_string(card_.id)},
             {"role", std::string(name_of(role_))},
             {"situation", situation() + project_notes() + stacking() + "\n" + sandbox()},
             {"type", rules::resolve_type(card_.type)},
             {"related", related_cards(card_, around_) + "\n" + unmerged_work(around_)},
             {"family", earlier_subcards(around_) + other_projects(card_, around_)},
             {"declaring", fill_template("declaring")},
             {"hazards", fill_template("hazards")},
             {"delivery", delivery()},
             {"instructions", instructions()},
             {"plan", declarations()},
             {"stop", stop()},
             {"checks", checks()},
             {"changing_tests", changing_tests()},
             {"asking", fill_template("asking")},
             {"ticking", ticking()},
             {"range", checked_range()},
             {"standing", standing()}},
            {{"feedback", feedback()},
             {"card", card()},
             {"evidence", evidence_for(card_, role_, read_)},
             {"assignment", assignment_of(card_, around_, read_)},
             {"background",
              Chapters{hypotheses_on(card_, read_)} + background_for(card_, around_, read_)}}};
  }

 private:
  /// All of it may be cut, so it fits any window that the template does. People's words go last.
  Draft for_summarizer(std::uint32_t window) const {
    constexpr std::uint32_t most_words = 1500;
    constexpr std::uint32_t window_per_word = 40;
    Chapters history{summary_of(card_, read_), hypotheses_on(card_, read_), messages()};
    for (const auto& [role, state] : card_.progress.roles) {
      if (role == Role::summarizer) continue;
      Chapters told = feedback_for(card_, role, read_);
      told.front().opening = fmt::format("# Still open, for the {}\n\n", name_of(role));
      told.back().opening = fmt::format("# Said earlier to the {}\n\n", name_of(role));
      history = history + told;
    }
    if (around_.masterplan != nullptr) {
      Chapter plan = binding_chapter(*around_.masterplan, read_);
      plan.opening = "# Its masterplan\n\n";
      history = history + Chapters{plan, messages_on(*around_.masterplan,
                                                     "# Messages on its masterplan\n\n", read_)};
    }
    if (around_.stuck != nullptr) history = history + failure_report(*around_.stuck, read_);
    Draft draft{"summarizer",
                {{"id", std::to_string(card_.id)},
                 {"title", card_.title},
                 {"words", std::to_string(std::min(most_words, window / window_per_word))}},
                {{"card", {body_chapter(card_, read_)}}, {"history", std::move(history)}}};
    const auto demote = [&](std::initializer_list<Priority> priorities, Priority to) {
      for (const Priority from : priorities) {
        for (Passage* passage : draft.passages_of(from)) passage->priority = to;
      }
    };
    demote({Priority::progress, Priority::change, Priority::essential}, Priority::routine);
    demote({Priority::failure}, Priority::progress);
    demote({Priority::decision, Priority::checkpoint}, Priority::change);
    return draft;
  }

  /// One who sees the product as its users do, and so is told nothing of how it was made.
  Draft for_visitor() const {
    const rules::Card& host = around_.masterplan != nullptr ? *around_.masterplan : card_;
    Chapter purpose{"# What the product is for\n\n"};
    const auto add = [&](std::string lead, const rules::Card& card) {
      purpose.passages.push_back(
          quotation(Priority::essential, "", std::move(lead), goal_of(card, read_)));
    };
    if (around_.inspected != nullptr)
      add("The latest work on it was for this:", *around_.inspected);
    if (role_ == Role::ux_auditor) {
      add("It has just been changed to meet this goal:", card_);
    } else {
      add("This inspection was asked for as follows:", host);
    }
    Chapters feedback = feedback_for(card_, role_, read_);
    if (card_.is_inspector()) feedback.push_back(messages());
    return {template_for(card_),
            {{"id", std::to_string(card_.id)},
             {"title", card_.title},
             {"product", fill_template("product", {{"url", host.server_url}}) + "\n" + sandbox()},
             {"findings", fill_template("inspection_report")}},
            {{"feedback", std::move(feedback)}, {"card", {std::move(purpose)}}}};
  }

  const rules::Card& original() const {
    return around_.original != nullptr ? *around_.original : card_;
  }

  std::string_view situation_template() const {
    if (role_ == Role::verifier || role_ == Role::reviewer) return "situation_throwaway";
    return card_.tree->place.mode == WorkspaceMode::worktree ? "situation" : "situation_checkout";
  }

  /// Nothing is proved where no tests run.
  ProofDemand demand() const {
    const Settings& settings = card_.settings();
    if (!settings.test_command || settings.skips_verification) return ProofDemand::none;
    return rules::proof_demand(original(),
                               around_.masterplan != nullptr ? *around_.masterplan : original());
  }

  std::string checks() const {
    // It is the planner who says whether the work is a chore.
    const bool may_need_new_tests = role_ == Role::planner && card_.type == rules::undecided_type;
    std::string proof;
    if (demand() != ProofDemand::none) {
      proof = fill_template("checks_old_tests");
      if (demand() == ProofDemand::new_tests || may_need_new_tests)
        proof += fill_template("checks_new_tests");
    }
    return fill_template("checks", {{"proof", proof}});
  }

  std::string changing_tests() const {
    if (demand() == ProofDemand::none) return {};
    const bool has_subcards = card_.config->role == TypeRole::master;
    return fill_template("changing_tests") +
           (has_subcards ? "\nEach subcard takes a `changes_tests` and a `type` of its own.\n"
                         : "");
  }

  /// Where the work stands, and what a verdict of `fail` does to it.
  std::string standing() const {
    return card_.progress.delivered
               ? "The work has been delivered, so a `fail` stops the card for a person."
               : "The work has not been delivered, and a `fail` sends it back to its author with "
                 "your report.";
  }

  std::string situation() const {
    if (!card_.tree) return "You are running unattended.\n";
    const auto& tests = card_.settings().test_command;
    return fill_template(
        situation_template(),
        {{"worktree", card_.tree->place.path},
         {"branch", card_.tree->place.branch},
         {"base", card_.settings().base_ref},
         {"tests", tests ? "`" + read_(*tests) + "`" : "the project has no test command"}});
  }

  /// What an agent would otherwise learn from a repair.
  std::string project_notes() const {
    if (!card_.tree || (role_ != Role::planner && !card_.is_written_by(role_))) return {};
    std::string text;
    for (const Blob& command : card_.settings().check_commands)
      text += fmt::format("\nGrid also runs `{}`, which must find nothing new.\n", read_(command));
    if (!around_.failing_on_base.empty()) {
      text += fmt::format("\nThese tests failed on the base when Grid last tried it: {}.\n",
                          list_some(around_.failing_on_base, ", ", 10));
    }
    return text;
  }

  std::string stacking() const {
    if (!card_.tree || card_.tree->stacked_on.empty()) return {};
    std::vector<std::string> cards;
    for (const CardId id : card_.tree->stacked_on) cards.push_back(std::to_string(id));
    return fmt::format(
        "\nThe branch also holds the finished work of card {}, which this card builds on. That is "
        "not "
        "on `{}` yet, and is no part of this card's work.\n",
        join(cards, " and card "), card_.settings().base_ref);
  }

  std::string network() const {
    if (!around_.account->network) return "It has no network.";
    const std::vector<std::string>& hosts = card_.settings().allow_hosts;
    if (contains(hosts, "*")) return "It reaches the internet.";
    std::string text = "It refuses every host but the usual package registries";
    for (const std::string& host : hosts) text += fmt::format(", `{}`", host);
    return text + ".";
  }

  std::string sandbox() const {
    if (around_.account == nullptr || around_.account->sandbox == Sandbox::off) return {};
    return fill_template("sandbox", {{"network", network()}});
  }

  std::string ticking() const {
    if (card_.text.outline.tasks.empty()) return {};
    return fill_template("ticking", {{"id", std::to_string(card_.id)}});
  }

  Chapter changes() const {
    Chapter chapter{
        "# What has changed\n\nThis is new since the work began, and may have cured a problem that "
        "is quoted here. See whether it has, before you change anything.\n\n"};
    for (const std::string& change : around_.changes)
      chapter.passages.push_back({.text = "- " + change});
    return chapter;
  }

  /// What no feedback tells: that a run has left work without a report, as at a usage limit.
  std::string earlier_run() const {
    if (card_.progress.history.crashed) return fill_template("cut_off");
    const RunStarted& run = card_.run->intent;
    const bool inherits_work = role_ == Role::executor && run.conversation == run.run &&
                               card_.commits > 0 && card_.progress.of(role_).feedback.empty() &&
                               card_.tree && card_.tree->tip != card_.tree->place.base;
    return inherits_work ? fill_template("taking_over") : "";
  }

  Chapters feedback() const {
    return Chapters{essential(earlier_run()), changes()} + feedback_for(card_, role_, read_) +
           round_on(card_, role_, read_) +
           Chapters{summary_of(card_, read_), messages(), messages_on_original()};
  }

  Chapter messages() const {
    return messages_on(card_,
                       "# Messages from people\n\nThey were left on this card, the latest last. "
                       "Where one differs from the card or the plan, go by the message.\n\n",
                       read_);
  }

  Chapter messages_on_original() const {
    if (around_.original == nullptr) return {};
    return messages_on(*around_.original,
                       "# Messages from people on this work\n\nWhere one differs from the card or "
                       "the plan, go by the message.\n\n",
                       read_);
  }

  Chapters card() const {
    const bool has_directive =
        original().progress.groundwork.has_directive() && role_ != Role::upscaler;
    return Chapters{essential(fmt::format("# The card\n\nCard {}: {}", card_.id, card_.title)),
                    body_chapter(card_, read_),
                    essential(has_directive ? fill_template("directed") : ""),
                    attachments(),
                    essential(type_prompt()),
                    essential(work_elsewhere(card_))} +
           parts_in_project(card_, around_, read_);
  }

  Chapter attachments() const {
    Chapter chapter{
        "These files are attached to it. Look at them, and leave them as they are:\n\n"};
    for (const std::string& path : around_.attachments) {
      chapter.passages.push_back({Priority::change, "attachments", fmt::format("- `{}`", path)});
    }
    return chapter;
  }

  /// For the first agent that the card has.
  std::string type_prompt() const {
    const bool had_a_planner = card_.progress.plan && !card_.is_planned;
    const bool is_first = role_ == Role::planner || (role_ == Role::executor && !had_a_planner);
    if (!is_first || around_.type_prompt.empty()) return {};
    return fmt::format("# For every card of the type \"{}\"\n\n{}\n", card_.type,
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
    for (const std::string& test : plan_.changes_tests)
      text += fmt::format("- Existing test whose expectations may change: `{}`\n", test);
    if (!plan_.files.empty())
      text += "- Files expected to change: " + join(plan_.files, ", ") + "\n";
    return text.empty() ? text : "# What the plan declares\n\n" + text;
  }

  std::string stop() const {
    const TaskStop* stop = card_.progress.next_stop();
    if (stop == nullptr) return {};
    return fmt::format(
        "- **Stop after task {}.** A person has to look at it before the later tasks begin. Give "
        "your report then, and say exactly what was built and how to check it.",
        stop->task);
  }

  std::string checked_range() const {
    const auto& found = card_.progress.verification;
    return found ? fmt::format("{} {}", short_commit(found->base), short_commit(found->commit))
                 : "";
  }

  const rules::Card& card_;
  const Plan& plan_;
  const Circumstances& around_;
  const BlobReader& read_;
  Role role_;
};

}  // namespace

Prompt prompt_for(const rules::Card& card, const Plan& plan, const Circumstances& around,
                  const BlobReader& read) {
  const Role role = card.run->intent.role;
  const Room room{
      .window = around.context_window == 0 ? default_context_window : around.context_window,
      .has_overflowed = card.progress.of(role).compress,
      .may_cut_history = card.progress.history.was_summarized()};
  return fit(Composer(card, plan, around, read).compose(room.window), room);
}

std::string describe_refusal(const Prompt& prompt) {
  const ContextUse& use = prompt.context;
  if (prompt.refusal == Ending::needs_summary) {
    return fmt::format("With the card's history the prompt takes {} tokens, and the window has {}.",
                       use.tokens, use.window);
  }
  return fmt::format(
      "The instructions, the goal and the plan alone take {} tokens, and the window has {}. "
      "Shorten or split the card, or raise the account's context_window if its model has more "
      "room.",
      use.tokens, use.window);
}

}  // namespace grid
