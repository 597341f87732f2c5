#include "effects/steps/check/trial_runner.hpp"

#include <fmt/core.h>

#include "effects/context/confinement.hpp"
#include "effects/context/environment/variables.hpp"
#include "effects/git/variants.hpp"
#include "effects/steps/warm/target.hpp"
#include "effects/testing/reports.hpp"
#include "events/schema/results.codec.hpp"
#include "events/support/catching.hpp"
#include "events/support/digest.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"
#include "rules/proof/reports.hpp"

namespace grid {
namespace {

using rules::TreeUse;
using rules::Trial;

// The first keeps what the commit's own tests have built, for the narrow runs that follow.
constexpr std::string_view own_tree = "check";
constexpr std::string_view other_tree = "base";

std::string digest_of(const std::vector<std::string>& parts) {
  std::string digests;
  for (const std::string& part : parts) digests += sha256({part});
  return hex(sha256({digests}));
}

bool is_a_check(Purpose purpose) {
  return purpose == Purpose::check || purpose == Purpose::base_check;
}

std::string without_folder(const std::string& text, const fs::path& folder) {
  const std::string prefix = folder.string() + "/";
  std::string relative;
  std::size_t from = 0;
  for (std::size_t at = 0; (at = text.find(prefix, from)) != std::string::npos;
       from = at + prefix.size())
    relative.append(text, from, at - from);
  return relative.append(text, from);
}

/// A check command's complaints are compared line by line with those that it made in another
/// folder. A stack trace also names Grid's hooks, which lie among the reports.
std::string comparable(const Ran& ran, const fs::path& tree) {
  std::string text = valid_utf8(tail_of(ran.output, 4 * limits::mib));
  for (const fs::path& folder : {real_path(tree), real_path(ran.reports), ran.reports})
    text = without_folder(text, folder);
  return text;
}

Failure foreign_code(const TestReport& report) {
  return failed(
      "foreign_code",
      fmt::format("the tests loaded code from outside the tree under test: {}",
                  list_some(report.foreign_code)),
      "have setup_command install the project inside each worktree, or take that copy out "
      "of the environment; then retry");
}

bool is_whole_suite(const Trial& trial) {
  return (trial.purpose == Purpose::tests || trial.purpose == Purpose::base_tests) &&
         trial.tree_use == TreeUse::fresh && trial.only.empty();
}

/// The same tree, for the run that shows whether a failure was the warm tree's.
Place set_up_cold(Place place) {
  place.name += "-cold";
  return place;
}

/// One that hangs would only take as long again.
bool may_be_the_trees_fault(const Result<TrialResult>& result) {
  if (!result) return result.error().code == "foreign_code";
  return result->ending == TrialEnding::exited && !rules::is_green(*result);
}

bool does_better(const TrialResult& cold, const TrialResult& warm) {
  const auto is_mended = [&](const rules::Test& test) {
    return test.passed() && !rules::passes_in(warm.report, test);
  };
  return rules::is_green(cold) || !rules::tests_in(cold.report, is_mended).empty();
}

}  // namespace

Result<std::string> describe_set_up(const EffectContext& context) {
  const Settings& settings = context.settings();
  std::vector<std::string> parts{std::string(grid_version()),
                                 context.repo().root,
                                 GRID_TRY(context.command(settings.setup_command)),
                                 fingerprint_of(context.environment()),
                                 join(settings.test_reports, "\n"),
                                 describe_sandbox(context)};
  for (const std::string& copied : GRID_TRY(git::included_files(context.repo()))) {
    parts.push_back(copied);
    parts.push_back(sha256({read_file(context.repo().root / copied).value_or("")}));
  }
  return digest_of(parts);
}

TrialRunner::TrialRunner(const EffectContext& context, Commands& commands, std::stop_token stop,
                         Range range, Mode mode)
    : context_(context),
      commands_(commands),
      stop_(std::move(stop)),
      range_(std::move(range)),
      mode_(mode),
      cache_(context.workspace().home.results()) {}

TrialRunner::~TrialRunner() {
  for (const std::string_view name : {own_tree, other_tree}) {
    const fs::path folder = context_.scratch(name);
    if (!is_there(context_.folder() / folder.filename()) && !is_there(folder)) continue;
    // One that stays is replaced when it is next needed.
    std::ignore = catching([&] {
      return context_.writing([&] { return git::close_scratch(context_.repo(), folder); });
    });
  }
}

Result<Place> TrialRunner::place_for(const Trial& trial) {
  const bool is_apart =
      trial.commit != range_.commit || (trial.tree_use == TreeUse::fresh && !trial.edits.empty());
  Place place{fmt::format("trial-{}", ++count_), context_.scratch(is_apart ? other_tree : own_tree),
              trial.commit};
  if (!trial.edits.empty()) {
    std::vector<git::Replacement> replacements;
    for (const rules::FileEdit& edit : trial.edits) replacements.push_back({edit.path, edit.text});
    GRID_TRY(make_folder(context_.folder()));
    place.commit = GRID_TRY(context_.writing([&] {
      return git::compose(context_.repo(), trial.commit, range_.base, replacements,
                          context_.folder() / "index");
    }));
  }
  place.tree = GRID_TRY(git::tree_of(context_.repo(), place.commit));
  return place;
}

Result<std::string> TrialRunner::key_of(const Trial& trial, const Place& place) {
  const rules::FileEdit mutation = trial.mutation.value_or(rules::FileEdit{});
  const std::string set_up =
      GRID_TRY(context_.once("set-up", [&] { return describe_set_up(context_); }));
  return digest_of({place.tree, trial.command, set_up, encode(TestReport{.suites = trial.only}),
                    mutation.path, mutation.text.value_or(""), std::to_string(trial.run),
                    trial.tree_use == TreeUse::fresh ? "fresh" : "reused",
                    is_a_check(trial.purpose) ? "check" : "tests"});
}

/// A result from a fresh worktree answers for a reused one, and never the reverse.
Result<std::optional<TrialResult>> TrialRunner::look_up(const Trial& trial, const Place& place) {
  const auto& step = context_.card().step;
  const Time since = step ? step->intent.failures_since : begun_;
  Trial in_a_fresh_tree = trial;
  in_a_fresh_tree.tree_use = TreeUse::fresh;
  for (const Trial& asked : {in_a_fresh_tree, trial}) {
    std::optional<TrialResult> known = cache_.find(GRID_TRY(key_of(asked, place)));
    if (!known || (trial.must_be_recent && known->at < since)) continue;
    if (known->usual > Duration{} && !is_held_to_pace(trial)) continue;
    if (rules::still_holds(*known, trial.purpose, since)) return known;
  }
  return std::nullopt;
}

Result<TrialResult> TrialRunner::result_of(const Trial& trial) {
  const Place place = GRID_TRY(place_for(trial));
  const fs::path note = context_.folder() / (place.name + "-result");
  if (std::optional<TrialResult> noted = read_result(note)) {
    for (const Place& each : {place, set_up_cold(place)}) {
      GRID_TRY(commands_.recall_set_up(each));
      commands_.recall(each, invocation_of(trial));
    }
    return std::move(*noted);
  }
  if (mode_ == Mode::recall) return failed("not_run", "no earlier attempt came this far");
  TrialResult result = GRID_TRY(find_or_run(trial, place));
  GRID_TRY(write_result(note, result, Durability::synced));
  return result;
}

Result<TrialResult> TrialRunner::find_or_run(const Trial& trial, const Place& place) {
  if (trial.only_if_known)
    return GRID_TRY(look_up(trial, place)).value_or(TrialResult{.ending = TrialEnding::not_run});
  const std::string key = GRID_TRY(key_of(trial, place));
  // Once it has begun it is seen through, whoever else may have a result by now.
  const fs::path begun = context_.folder() / (place.name + "-begun");
  Fd claim;
  if (!is_there(begun)) {
    const auto waiting = context_.note_wait({"waiting for another card's tests of the base"});
    if (trial.commit != range_.commit) claim = GRID_TRY(cache_.claim(key, stop_));
    if (auto known = GRID_TRY(look_up(trial, place))) return std::move(*known);
    if (stop_.stop_requested()) return failed("cancelled", "");
    GRID_TRY(replace_file(begun, ""));
  }
  const std::optional<TrialResult> earlier = cache_.find(key);
  const bool has_hung = earlier && earlier->ending == TrialEnding::timed_out;
  const Start start = trial.run > 1 || has_hung ? Start::cold : Start::warm_if_possible;
  TrialResult result = GRID_TRY(run_and_doubt(trial, place, start));
  if (result.ending != TrialEnding::not_set_up && !is_disk_full(place.folder))
    cache_.keep(key, result);
  if (is_whole_suite(trial) && rules::is_green(result))
    cache_.learn_pace(pace_key(trial), rules::pace_of(result));
  return result;
}

/// A suite that fails in a warm tree is run in a cold one too, until that has once done no better.
Result<TrialResult> TrialRunner::run_and_doubt(const Trial& trial, const Place& place,
                                               Start start) {
  Result<TrialResult> first = run(trial, place, start);
  const Place cold_place = set_up_cold(place);
  const bool has_begun = is_there(context_.folder() / cold_place.name);
  if (!has_begun && (!is_whole_suite(trial) || !may_be_the_trees_fault(first))) return first;
  warm::Store& store = *context_.workspace().warm;
  const std::string key = GRID_TRY(context_.once(cold_place.name, [&] {
    return warm::key_given_to(context_, place.folder).map([&](const std::string& given) {
      return store.standing_of(given) == warm::Store::Standing::proven ? "" : given;
    });
  }));
  if (key.empty()) return first;

  TrialResult cold = GRID_TRY(run(trial, cold_place, Start::cold));
  if (!first || does_better(cold, *first)) {
    store.ban(key);
    return cold;
  }
  if (cold.ending != TrialEnding::exited || is_disk_full(place.folder)) return first;
  store.prove(key);
  Trial second = trial;  // It is all that a second run would be.
  second.run = 2;
  cache_.keep(GRID_TRY(key_of(second, place)), cold);
  return first;
}

std::string TrialRunner::pace_key(const Trial& trial) const {
  return digest_of({"pace", context_.repo().root, trial.command});
}

/// The base is not on trial, and a person who retries knows that the suite may take longer.
bool TrialRunner::is_held_to_pace(const Trial& trial) const {
  const auto& step = context_.card().step;
  return step && !step->intent.is_patient && trial.purpose != Purpose::base_tests;
}

/// Only the test command has a pace.
Invocation TrialRunner::invocation_of(const Trial& trial) const {
  Invocation call{trial.purpose, trial.command, trial.deadline, trial.only};
  call.pace = cache_.pace(pace_key(trial));
  if (call.pace && call.deadline == Duration{} && is_held_to_pace(trial))
    call.deadline = rules::deadline_at(*call.pace);
  return call;
}

Result<TrialResult> TrialRunner::run(const Trial& trial, const Place& place, Start start) {
  if (const Result<> prepared = prepare(trial, place, start); !prepared) {
    const bool is_the_work = place.commit == range_.commit && !trial.mutation;
    if (is_the_work || prepared.error().code != "setup_failed") return Failure(prepared.error());
    return TrialResult{.ending = TrialEnding::not_set_up,
                       .at = now(),
                       .output = valid_utf8(prepared.error().message)};
  }
  const Invocation call = invocation_of(trial);
  const Ran ran = GRID_TRY(commands_.run(place, call));
  TrialResult result{
      .ending = ran.timed_out ? TrialEnding::timed_out : TrialEnding::exited,
      .status = ran.status,
      .took = ran.took,
      .at = now(),
      .output = is_a_check(trial.purpose) ? comparable(ran, place.folder) : valid_utf8(ran.tail),
      .report = testing::read_report(harness_for(context_, place, trial.purpose, ran.reports)),
      .cpu = ran.cpu,
      .memory = ran.memory};
  const bool was_paced =
      call.deadline != trial.deadline && call.deadline < context_.settings().test_timeout;
  if (ran.timed_out && was_paced) result.usual = std::max(call.pace->took, Duration(1));
  if (!result.report.foreign_code.empty()) return foreign_code(result.report);
  return result;
}

Result<> TrialRunner::prepare(const Trial& trial, const Place& place, Start start) {
  const std::string first_here =
      GRID_TRY(context_.once(place.folder.filename(), [&] { return place.name; }));
  const bool is_new = trial.tree_use == TreeUse::fresh || first_here == place.name;
  if (is_new) GRID_TRY(context_.renew_scratch(place.name + "-opened", place.folder, place.commit));
  const std::string has_changed = GRID_TRY(context_.once(place.name + "-ready", [&] {
    return bring_to(trial, place, is_new).map([](bool changed) {
      return std::string(changed ? "yes" : "no");
    });
  }));
  const bool must_build = trial.tree_use == TreeUse::set_up_again && has_changed == "yes";
  const bool must_run = must_build || (is_new && start == Start::cold);
  return commands_.set_up(
      place, must_run ? Commands::Need::always : Commands::Need::if_dependencies_changed);
}

/// Returns whether any file had to change. If none does, what earlier runs have left stays too.
Result<bool> TrialRunner::bring_to(const Trial& trial, const Place& place, bool is_new) {
  const git::Repo& repo = context_.repo();
  const fs::path state = GRID_TRY(git::notes_folder(repo, place.folder)) / "holds";
  const bool holds_it = is_new || read_file(state).value_or("") == place.commit;
  GRID_TRY(replace_file(state, ""));
  if (!holds_it)
    GRID_TRY(
        context_.writing([&] { return git::reset_scratch(repo, place.folder, place.commit); }));
  if (!trial.mutation) return replace_file(state, place.commit).map([&] { return !holds_it; });
  GRID_TRY(git::overwrite_in_scratch(repo, place.folder, trial.mutation->path,
                                     trial.mutation->text.value_or("")));
  return true;
}

}  // namespace grid
