#include "rules/mission/groundwork.hpp"

#include <fmt/core.h>

#include "rules/card/acts.hpp"

namespace grid::rules {
namespace {

constexpr std::uint32_t most_hypotheses = 8;

}  // namespace

std::optional<Role> groundwork_role(const Card& card) {
  const Progress& progress = card.progress;
  const Groundwork& done = progress.groundwork;
  const bool is_early = card.stage == Stage::prepare
                            ? !progress.plan
                            : !card.walks(Stage::prepare) && card.stage == Stage::doing;
  if (!is_early || progress.with(Role::executor).conversation) return std::nullopt;
  if (card.errand == Errand::debug && !done.diagnosed) return Role::debugger;
  if (!card.mission) return std::nullopt;
  const Course& course = card.mission->course;
  if (course.scouts && !done.scouted) return Role::scout;
  if (course.upscaling != Upscaling::none && !done.has_directive) return Role::upscaler;
  return std::nullopt;
}

Due lay_groundwork(Turn& turn) {
  const Card& card = turn.card();
  const Groundwork& done = card.progress.groundwork;
  const std::optional<Role> role = groundwork_role(card);
  if (role == Role::debugger && done.open_hypotheses >= most_hypotheses) {
    const std::string text =
        fmt::format("{} hypotheses have not found the cause. Retry, with a hint if you have one.",
                    most_hypotheses);
    return numbered(card, {.kind = CheckpointKind::failure, .message = {text}});
  }
  if (role) return admit(turn, *role);
  const bool is_hands_on = card.mission && card.mission->mode == Mode::hands_on;
  if (!is_hands_on || !done.has_directive || done.directive_is_approved || card.progress.plan ||
      card.stage != Stage::prepare) {
    return {};
  }
  return numbered(card, {.kind = CheckpointKind::directive,
                         .subject = Subject::directive,
                         .message = {"The directive is ready for your approval."}});
}

void take_hypothesis(Turn& turn, const ReportFacts& report) {
  if (!report.hypothesis) {
    turn.emit(NoteAdded{{"The debugger concludes:", report.text}});
    return turn.emit(DiagnosisEnded{});
  }
  const Hypothesis& tested = *report.hypothesis;
  const std::vector<Hypothesis>& earlier = turn.card().progress.groundwork.hypotheses;
  const auto is_ruled_out = [&](const Hypothesis& known) {
    return known.fingerprint == tested.fingerprint && known.result == Outlook::ruled_out;
  };
  if (std::any_of(earlier.begin(), earlier.end(), is_ruled_out)) {
    return repair(turn,
                  {.role = Role::debugger,
                   .message = {"This was ruled out before. Test another:", tested.claim.quote}});
  }
  turn.emit(HypothesisTested{tested});
  if (tested.result == Outlook::confirmed) turn.emit(DiagnosisEnded{});
}

}  // namespace grid::rules
