#include "cli/render/control.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/render/cards.hpp"
#include "events/sentences/phrases.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

std::string groundwork_of(const Course& course) {
  std::vector<std::string> roles;
  if (course.scouts) roles.emplace_back("scout");
  if (course.upscaling != Upscaling::none)
    roles.push_back(fmt::format("upscaler ({})", name_of(course.upscaling)));
  if (!course.skips_planner) roles.emplace_back("planner");
  return roles.empty() ? "nothing" : join(roles, ", ");
}

/// In the words of the flags.
std::string policy_phrase(const Policy& policy) {
  std::vector<std::string> parts{
      fmt::format("scout {}", name_of(policy.scout)),
      fmt::format("review {}", name_of(policy.review)),
      fmt::format("commit {}", name_of(policy.commit)),
      fmt::format("reasoning {}", name_of(policy.reasoning)),
      fmt::format("capability-recovery {}", name_of(policy.capability_recovery)),
      fmt::format("kanban {}", name_of(policy.kanban))};
  if (policy.ux_gate > 0) parts.push_back(fmt::format("ux-gate {}", policy.ux_gate));
  if (policy.parallel > 0) parts.push_back(fmt::format("parallel {}", policy.parallel));
  if (policy.eager) parts.emplace_back("eager");
  if (policy.handoff) parts.emplace_back("handoff");
  if (policy.verbose) parts.emplace_back("verbose");
  return join(parts, ", ");
}

std::string commit_section(const Preview& preview) {
  constexpr std::size_t most_files = 50;
  if (preview.to_commit.empty()) {
    const bool would_commit = preview.policy.commit == CommitPolicy::before && preview.resumes == 0;
    return would_commit ? "\nNo tracked file has changed, so nothing would be committed first.\n"
                        : "";
  }
  std::vector<std::string> files;
  for (const std::string& file : preview.to_commit) files.push_back(safe_line(file));
  return "\nYour changes to these would be committed first:\n" +
         indented(list_some(std::move(files), "\n", most_files), "  ");
}

int mission_urgency(const MissionView& mission) {
  if (mission.status == MissionStatus::checkpoint) return 0;
  if (mission.status == MissionStatus::stopped) return 2;
  return mission.head.card.resolution ? 3 : 1;
}

std::string age_of(const MissionView& mission, Time now) {
  const bool has_ended = mission.ended != Time{};
  const Time since = has_ended ? mission.ended : mission.started;
  if (since == Time{}) return "";
  const auto passed = std::chrono::ceil<std::chrono::seconds>(std::max(now - since, Duration{}));
  return format_duration(passed) + (has_ended ? " ago" : "");
}

std::string known_cost_of(const CardView& card) {
  return card.cost_usd ? cost_phrase(card.cost_usd, card.cost_is_partial) : "";
}

Cell standing_of(const MissionView& mission) {
  const CardView& card = mission.head.card;
  if (mission.status == MissionStatus::checkpoint && card.waiting)
    return {fmt::format("waits: {}", name_of(card.waiting->kind)), Tone::attention};
  if (mission.status == MissionStatus::closed && card.resolution)
    return {std::string(name_of(*card.resolution)), Tone::faint};
  return {std::string(name_of(mission.status)),
          mission.status == MissionStatus::complete ? Tone::good : Tone::plain};
}

}  // namespace

std::string render_preview(const Preview& preview, const Layout& layout) {
  const Policy& policy = preview.policy;
  Facts facts;
  if (preview.resumes != 0) facts.add("Resumes", fmt::format("#{}", preview.resumes));
  facts.add("Route", fmt::format("{} ({})", name_of(preview.route), name_of(preview.complexity)),
            Tone::accent);
  facts.add("Because", preview.reason);
  facts.add("First", groundwork_of(preview.course));
  if (preview.course.hazard != Hazard::none)
    facts.add("Gate", "it stops at its plan, in any mode", Tone::attention);
  facts.add("Mode", fmt::format("{}{}", name_of(policy.mode),
                                preview.background ? ", in the background" : ""));
  facts.add("Preset", std::string(name_of(preview.preset)));
  facts.add("Policy", policy_phrase(policy));
  if (policy.budget)
    facts.add("Budget", policy.budget->micros == 0 ? "no limit" : format_money(*policy.budget));
  facts.add("Views", policy.output_dir);
  return facts.render(layout) + commit_section(preview) +
         "\nNothing was changed. To go ahead:\n  " + printable(preview.next_command) + "\n";
}

std::string render_mission_list(std::vector<MissionView> missions, Style style, Time now) {
  if (missions.empty()) return std::string(no_missions_yet);
  std::stable_sort(missions.begin(), missions.end(), [](const auto& one, const auto& other) {
    return mission_urgency(one) < mission_urgency(other);
  });
  std::vector<Row> rows;
  for (const MissionView& mission : missions) {
    const CardView& card = mission.head.card;
    rows.push_back({{fmt::format("#{}", card.id), Tone::accent},
                    {card.mission ? card.mission->id : card.title},
                    standing_of(mission),
                    {fmt::format("{}%", mission.percent)},
                    {known_cost_of(card), Tone::faint},
                    {age_of(mission, now), Tone::faint}});
  }
  return render_table(rows, style);
}

std::string render_cleaned(const Cleaned& cleaned, bool is_dry_run) {
  const std::string_view done = is_dry_run ? "Would remove" : "Removed";
  std::string text;
  for (const std::string& id : cleaned.missions)
    text += fmt::format("{} the views of {}\n", done, safe_line(id));
  for (const std::string& path : cleaned.worktrees)
    text += fmt::format("{} the worktree {}\n", done, safe_line(path));
  if (cleaned.packed > 0) {
    text += fmt::format("{} the refs of {}\n", is_dry_run ? "Would pack" : "Packed",
                        counted(cleaned.packed, "closed card"));
  }
  for (const DiscardedWork& work : cleaned.discarded) {
    text += fmt::format("{} go of the work of card {}: {}\n", is_dry_run ? "Would let" : "Let",
                        work.card, safe_line(work.title));
  }
  if (!cleaned.discarded.empty()) {
    text +=
        "Its commits and saved files are lost once git collects them, with their diffs; the events "
        "stay. `git gc --prune=now` then frees the space at once.\n";
  }
  return text.empty() ? "There is nothing to remove.\n" : text;
}

}  // namespace grid::cli
