// Running a project's set-up and tests once, for as long as the caller waits.

#include <fmt/core.h>

#include <atomic>
#include <future>

#include "effects/context/confinement.hpp"
#include "effects/git/inspect.hpp"
#include "effects/sandbox/cure.hpp"
#include "effects/steps/check/result_cache.hpp"
#include "effects/steps/try_out.hpp"
#include "events/refusals.hpp"
#include "events/support/text.hpp"
#include "rules/policy/options.hpp"
#include "rules/proof/reports.hpp"
#include "rules/proof/runnable.hpp"
#include "server/handlers.hpp"

namespace grid::server {
namespace {

Tried describe_try(const TrialResult& result, const Settings& settings) {
  constexpr std::size_t shown_bytes = 1500;
  const std::string tail(trim(tail_of(result.output, shown_bytes)));
  if (const std::string lack = rules::why_cannot_run(result); !lack.empty()) {
    return {Health::failed,
            fmt::format("The tests cannot run: {}. No agent is started until they can.", lack),
            tail,
            {fmt::format("Install what is missing{} and run `gridctl init` again, or give it other "
                         "commands with --test and --setup.",
                         rules::names_a_runner(settings) ? " in the runner's image" : "")}};
  }
  if (!settings.test_command) return {Health::ok, "Set-up works."};
  const std::size_t passed = rules::tests_in(result.report, &rules::Test::passed).size();
  const std::size_t failing = rules::failures_in(result.report).size();
  const std::string took = format_duration(result.took);
  if (rules::is_green(result)) {
    return {Health::ok,
            rules::has_names(result)
                ? fmt::format("{} passed in {}.", counted(passed, "test"), took)
                : fmt::format("The tests passed in {}. No runner named them, so only their "
                              "exit status will count, unless `test_reports` names JUnit files.",
                              took)};
  }
  if (passed > 0 && failing > 0) {
    return {
        Health::warning,
        fmt::format(
            "{} passed and {} failed, in {}. Those that fail on {} are not held against a card.",
            counted(passed, "test"), failing, took, settings.base_ref),
        rules::describe_tests(rules::failures_in(result.report))};
  }
  return {Health::warning,
          fmt::format("The tests fail on {} ({}). Work that leaves them failing will wait for you.",
                      settings.base_ref, rules::ending_of(result)),
          tail};
}

Result<Tried> try_in(const EffectContext& project, const std::stop_token& stop,
                     std::atomic<bool>& is_testing) {
  const WorkspaceContext& workspace = project.workspace();
  const Settings& settings = project.settings();
  const Fd only_one = GRID_TRY(ResultCache(workspace.home.results()).claim("try", stop));
  remove_tree(workspace.card_folder(0));  // What a daemon left that died at it.
  std::vector<CommandRun> ran;
  Blobs blobs;
  Commands commands(project, stop, ran, blobs);
  commands.on_start = [&](Purpose purpose) { is_testing = purpose != Purpose::setup; };

  const std::string base = GRID_TRY(git::branch_tip(project.repo(), settings.base_ref));
  const Result<TrialResult> result = try_commands(project, commands, stop, base);
  const std::vector<Refusal> refusals = refusals_of(project, commands.complaints());
  remove_tree(workspace.card_folder(0));
  remove_homes(workspace, 0);
  if (!result) {
    const Error error = sandbox::with_way_out(result.error(), settings.account);
    return Tried{Health::failed, "The commands could not be tried.", describe(error)};
  }
  Tried tried = describe_try(*result, settings);
  for (const Refusal& refusal : refusals) {
    if (tried.health == Health::ok || !refusal.explains_failure) continue;
    tried.hints.insert(
        tried.hints.begin(),
        fmt::format("The sandbox refused {}. If that holds no secret, allow it: {}",
                    what_was_refused(refusal), command_that_allows({refusal, settings.account})));
  }
  return tried;
}

}  // namespace

Result<Outcome> answer(RequestContext& context, const TryRequest& /*ask*/) {
  const ProjectId id = GRID_TRY(context.project());
  GRID_TRY(context.require_settings(id));
  const auto project = EffectContext::for_project(context.workspace, context.world, id);
  Tried tried;
  GRID_TRY(context.operate(
      {OperationKind::try_commands, id}, [&](const rules::Operation& /*operation*/) -> Result<> {
        std::stop_source stop;
        std::atomic<bool> is_testing = !project.settings().setup_command;
        auto work = std::async(std::launch::async,
                               [&] { return try_in(project, stop.get_token(), is_testing); });
        // Tests that hang would otherwise keep every card's waiting, long after the caller has
        // gone.
        while (work.wait_for(std::chrono::milliseconds(200)) == std::future_status::timeout) {
          if (!context.outlet.progress(is_testing ? 1 : 0, 2)) stop.request_stop();
        }
        tried = GRID_TRY(work.get());
        return {};
      }));
  return tried;
}

}  // namespace grid::server
