#include "effects/context/remote/workers.hpp"

#include <fmt/core.h>

#include "effects/agents/login/settings_files.hpp"
#include "effects/platform/paths.hpp"
#include "effects/process/environment.hpp"
#include "effects/process/handover.hpp"
#include "effects/runners/remote/hosts/host.hpp"
#include "effects/runners/remote/worker/layout.hpp"
#include "effects/sandbox/places.hpp"
#include "events/schema/settings.codec.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"
#include "rules/policy/options.hpp"

namespace grid {
namespace {

/// Holds a file for each, under its name, with its runner's name and its project's root.
fs::path worker_notes(const WorkspaceContext& workspace, CardId card) {
  return workspace.homes_of(card) / "workers";
}

/// Differs once Grid has been updated.
std::string stamp_of_programs() {
  std::string stamps;
  for (const std::string_view name : {supervisor_name, std::string_view("gridctl")}) {
    std::error_code missing;
    const auto time = fs::last_write_time(os::program_folder() / name, missing);
    stamps += std::to_string(time.time_since_epoch().count());
  }
  return hex(sha256({stamps})).substr(0, 8);
}

/// Without one of these, the user's tool would go to another cluster or engine.
Result<> require_same_server(const ProjectEnvironment& project) {
  std::vector<std::string> named;
  for (const char* name :
       {"KUBECONFIG", "DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST", "CONTAINER_CONNECTION"}) {
    if (project.lost.contains(name)) named.emplace_back(name);
  }
  return project.require({}, named);
}

/// Empty if the branch has no such file, or that names none.
Result<std::string> devcontainer_image(const git::Repo& repo, const std::string& branch) {
  for (const char* file : {".devcontainer/devcontainer.json", ".devcontainer.json"}) {
    const auto text = git::read(
        repo, repo.root, {"cat-file", "blob", fmt::format("refs/heads/{}:{}", branch, file)});
    if (!text) continue;
    const nlohmann::ordered_json settings = parse_settings(*text);
    const std::string image(settings.is_object() ? trim(text_in(Json(settings), "image")) : "");
    // It becomes an argument, and so must not pass for a flag.
    if (settings.is_object() && !image.starts_with('-')) return image;
    return bad_input("no_runner", fmt::format("no image can be read from {}", file),
                     "mend its JSON, or give the runner an `image`");
  }
  return "";
}

}  // namespace

bool runs_elsewhere(const EffectContext& context) {
  // A deployment needs this machine's credentials, and so its set-up runs here too.
  return rules::names_a_runner(context.settings()) && !context.card().is_in(StepKind::deploy);
}

Result<> require_account_for_a_runner(const Settings& settings) {
  if (!settings.account.empty() || !rules::names_a_runner(settings)) return {};
  return bad_input("no_agent", "no account is chosen for the runner " + settings.runner,
                   "name the agent that its image has, as in `gridctl config set default_account "
                   "claude`");
}

Result<RunnerSettings> runner_named(const EffectContext& context, const std::string& name) {
  RunnerSettings runner = GRID_TRY(context.workspace().settings.runner(name));
  if (!runner.pod_template.empty()) {
    runner.pod_template = context.workspace().home.folder() /
                          sandbox::expand_home(runner.pod_template, context.environment());
  }
  // From the project's own base, and never from a branch that an agent has written.
  const std::string& base = context.world().project(context.card().project)->settings->base_ref;
  if (runner.image.empty()) runner.image = GRID_TRY(devcontainer_image(context.repo(), base));
  if (!runner.image.empty()) return runner;
  return failed("no_runner",
                fmt::format("the runner {} has no image, and no devcontainer.json on {} names one",
                            name, base),
                fmt::format("run `gridctl config set runners.{}.image IMAGE`", name));
}

std::string describe_runner(const EffectContext& context) {
  const auto runner = runner_named(context, context.settings().runner).value_or(RunnerSettings{});
  return hex(sha256({encode(runner), read_file(runner.pod_template).value_or("")}));
}

bool shares_this_machine(const EffectContext& context) {
  if (!runs_elsewhere(context)) return true;
  const auto runner = context.workspace().settings.runner(context.settings().runner);
  return runner && runner->kind == RunnerKind::container && runner->cpus.empty();
}

fs::path workers_home(const EffectContext& context) {
  const fs::path home = value_of(context.environment(), "HOME");
  const bool is_usable = home.is_absolute() && home.has_relative_path();
  return is_usable ? (home / "").parent_path() : fs::path(remote::layout::own) / "home";
}

Result<WorkerSpec> worker_of(const EffectContext& context, const RunnerSettings& runner,
                             const std::string& owner) {
  GRID_TRY(require_same_server(*context.project_environment()));
  const fs::path home = workers_home(context);
  const fs::path root = real_path(context.workspace().home.root);
  WorkerSpec worker{.runner = runner,
                    .volumes = {home},
                    .programs = fs::path(remote::layout::own) / ("bin-" + stamp_of_programs())};
  if (!is_within(root, home)) worker.volumes.push_back(root);
  const std::string shape = sha256({context.workspace().workspace_id, encode(runner), home.native(),
                                    root.native(), read_file(runner.pod_template).value_or("")});
  worker.name = fmt::format("grid-{}-{}", owner, hex(shape).substr(0, 10));
  if (runner.kind == RunnerKind::container && contains(join(worker.volumes, ""), ':')) {
    return failed("no_runner", "a container cannot have a folder whose path has a colon",
                  "set HOME and GRID_HOME to other paths");
  }
  return worker;
}

Result<WorkerSpec> cards_worker(const EffectContext& context, WorkerPart part) {
  const rules::Card& card = context.card();
  const RunnerSettings runner = GRID_TRY(runner_named(context, card.settings().runner));
  WorkerSpec worker =
      GRID_TRY(worker_of(context, runner, card.id == 0 ? "try" : std::to_string(card.id)));
  worker.part = part;
  const fs::path note = worker_notes(context.workspace(), card.id) / worker.name;
  if (is_there(note)) return worker;
  GRID_TRY(make_folder(note.parent_path()));
  GRID_TRY(replace_file(note, runner.name + "\n" + context.repo().root.string()));
  return worker;
}

void dismiss_worker(const WorkspaceContext& workspace, CardId card) {
  for (const fs::path& note : paths_in(worker_notes(workspace, card))) {
    const std::string text = read_file(note).value_or("");
    const std::size_t end = text.find('\n');
    const Result<RunnerSettings> runner = workspace.settings.runner(text.substr(0, end));
    if (!runner) continue;
    remote::host_of({*runner, note.filename()}, tools_environment(workspace, text.substr(end + 1)))
        ->remove();
  }
}

Environment tools_environment(const WorkspaceContext& workspace, const fs::path& root) {
  return without_shells_own(workspace.environments->of(root)->variables);
}

}  // namespace grid
