// `gridctl daemon ...`: looking after missions that nobody is watching.

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands/changes.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/follower.hpp"
#include "cli/commands/work.hpp"
#include "cli/render/control.hpp"
#include "cli/render/feed.hpp"
#include "cli/render/mission.hpp"
#include "cli/syntax/policy.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

using Missions = std::vector<MissionView>;
using Test = bool (*)(const MissionView&);

constexpr Duration stop_grace = std::chrono::minutes(2);

bool is_unfinished(const MissionView& mission) {
  return !mission.head.card.resolution;
}

bool is_stopped(const MissionView& mission) {
  return mission.status == MissionStatus::stopped;
}

bool can_be_stopped(const MissionView& mission) {
  return is_unfinished(mission) && !is_stopped(mission);
}

bool waits(const MissionView& mission) {
  return mission.head.card.waiting.has_value();
}

bool is_in_background(const MissionView& mission) {
  return mission.head.card.mission && mission.head.card.mission->background;
}

std::string ref_of(const MissionView& mission) {
  return std::to_string(mission.head.card.id);
}

Missions those_that(Missions missions, Test holds) {
  std::erase_if(missions, [&](const MissionView& mission) { return !holds(mission); });
  return missions;
}

/// The one that `ref` names, or with none all of the project's, the newest first.
Result<Missions> fetch(Context& context, const std::string& ref) {
  return GRID_TRY(context.client.call<MissionList>(MissionsRequest{ref})).missions;
}

/// The mission that a command without REF means: the only one that is `so`, preferring those in
/// the background.
Result<std::string> choose(const Missions& all, Test holds, std::string_view so) {
  Missions fitting = those_that(all, holds);
  if (Missions preferred = those_that(fitting, is_in_background); !preferred.empty())
    fitting = std::move(preferred);
  if (fitting.size() == 1) return ref_of(fitting.front());
  if (fitting.empty()) {
    return refused("no_mission", fmt::format("no mission of this project is {}", so),
                   "see them with: gridctl daemon list");
  }
  std::vector<std::string> names;
  for (const MissionView& mission : fitting)
    names.push_back(fmt::format("{} ({})", ref_of(mission), mission.head.card.title));
  return bad_input("ambiguous_mission",
                   fmt::format("several missions are {}: {}", so, list_some(names)),
                   "put one's number after the command");
}

Result<std::string> named_or_chosen(Context& context, Test holds, std::string_view so) {
  const std::string ref = context.arguments.operand(0);
  if (!ref.empty()) return ref;
  return choose(GRID_TRY(fetch(context, "")), holds, so);
}

/// Those that are unfinished, or else the last one.
Result<Missions> of_interest(Context& context) {
  const std::string ref = context.arguments.operand(0);
  const Missions all = GRID_TRY(fetch(context, ref));
  Missions unfinished = those_that(all, is_unfinished);
  if (!unfinished.empty() || all.empty()) return unfinished;
  return ref.empty() ? fetch(context, ref_of(all.front())) : all;
}

Time present_of(const MissionView& mission) {
  return mission.as_of == Time{} ? now() : mission.as_of;
}

Exit print_missions(Context& context, const Missions& missions) {
  std::vector<std::string> texts;
  for (const MissionView& mission : missions)
    texts.push_back(render_mission(mission, context.console.layout(), present_of(mission)));
  if (texts.empty()) texts.emplace_back(no_missions_yet);
  return context.answer(missions, join(texts, "\n"));
}

Result<Exit> resume_in_background(Context& context, const std::string& ref) {
  const RunRequest request{.flags = GRID_TRY(policy_of(context.arguments)),
                           .background = true,
                           .resume = true,
                           .ref = ref};
  return set_going(context, request, {.detaches = true}, "Resumed");
}

Result<std::size_t> tail_length_of(const Arguments& arguments) {
  if (const auto count = parse_count(arguments.value("lines").value_or("50"))) return *count;
  return bad_input("bad_count", "cannot show " + in_quotes(arguments.text("lines")) + " events",
                   "give --lines a whole number");
}

/// Where the last `count` events of the card begin.
Result<Seq> start_of_tail(Context& context, const std::string& ref, std::size_t count) {
  std::vector<Seq> seqs;
  Follower follower(context, {.ref = ref}, Progress::hidden);
  GRID_TRY(follower.follow([&](const LogPage& page) {
    for (const Record& record : page.records) seqs.push_back(record.seq);
    return !page.more;
  }));
  return seqs.size() > count ? seqs[seqs.size() - count - 1] : Seq{0};
}

}  // namespace

Result<Exit> show_missions(Context& context) {
  return print_missions(context, GRID_TRY(of_interest(context)));
}

Result<Exit> list_missions(Context& context) {
  const Missions missions = GRID_TRY(fetch(context, ""));
  const Time present = missions.empty() ? now() : present_of(missions.front());
  return context.answer(missions, render_mission_list(missions, context.console.style(), present));
}

Result<Exit> tail_mission(Context& context) {
  const std::size_t count = GRID_TRY(tail_length_of(context.arguments));
  const bool follows = context.arguments.position_of("follow").value_or(
      !context.json && context.console.is_terminal(Channel::output));
  const std::string ref = GRID_TRY(choose(
      GRID_TRY(of_interest(context)), [](const MissionView&) { return true; }, "in the log"));
  const Seq after = GRID_TRY(start_of_tail(context, ref, count));
  Follower follower(context,
                    {.ref = ref, .after = after, .with_activity = follows && !context.json},
                    Progress::hidden);
  GRID_TRY(follower.follow([&](const LogPage& page) {
    context.console.print(context.json ? render_json_lines(page)
                                       : render_log(page, context.console.style()));
    for (const Activity& line : page.activity) {
      if (line.after_seq < after) continue;
      const std::string text = fmt::format("       #{} {}", line.card, safe_line(line.text));
      context.console.print(context.console.style().paint(Tone::faint, text) + "\n");
    }
    const bool is_over = page.card && page.card->settled && page.card->resolution;
    return !page.more && (!follows || is_over);
  }));
  return Exit::done;
}

Result<Exit> stop_mission(Context& context) {
  const std::string ref = GRID_TRY(named_or_chosen(context, can_be_stopped, "under way"));
  return stop_and_wait(context, {ref, context.arguments.is_on("force") ? Duration{} : stop_grace});
}

Result<Exit> answer_mission(Context& context) {
  const Arguments& arguments = context.arguments;
  RespondRequest request{arguments.operand(0), arguments.operand(1)};
  if (request.text.empty()) {
    const Missions all = GRID_TRY(fetch(context, ""));
    const std::string word = arguments.operand(0);
    const auto is_named = [&](const MissionView& one) {
      const auto& mission = one.head.card.mission;  // A refinement has none.
      return is_unfinished(one) && ((mission && mission->id == word) || ref_of(one) == word);
    };
    if (std::any_of(all.begin(), all.end(), is_named)) return resume_in_background(context, word);
    request = {GRID_TRY(choose(all, waits, "waiting for you")), word};
    if (word.empty()) return resume_in_background(context, request.ref);
  }
  return report_change(context, "Resumed", GRID_TRY(context.client.call<CardView>(request)));
}

Result<Exit> resume_stopped(Context& context) {
  return resume_in_background(context, GRID_TRY(named_or_chosen(context, is_stopped, "stopped")));
}

Result<Exit> recover_missions(Context& context) {
  // Asking has started the daemon, and that is all the recovery that most missions need.
  for (const MissionView& mission : GRID_TRY(of_interest(context))) {
    for (const WaitingView& waiting : mission.head.card.checkpoints) {
      if (waiting.kind != CheckpointKind::stale) continue;
      GRID_TRY(context.client.call<CardView>(RetryRequest{std::to_string(waiting.card)}));
      context.tell(fmt::format("The agent of #{} had gone stale, and runs again.\n", waiting.card));
    }
  }
  return show_missions(context);
}

Result<Exit> clean_missions(Context& context) {
  const CleanRequest request{context.arguments.is_on("dry-run"), context.arguments.is_on("all"),
                             context.arguments.is_on("rejected-work")};
  const auto cleaned = GRID_TRY(context.client.call<Cleaned>(request));
  return context.answer(cleaned, render_cleaned(cleaned, request.dry_run));
}

}  // namespace grid::cli
