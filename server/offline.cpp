#include "server/offline.hpp"

#include <unistd.h>

#include <csignal>

#include "effects/context/slots.hpp"
#include "effects/process/environment.hpp"
#include "effects/upkeep/leftovers.hpp"
#include "events/support/text.hpp"
#include "replay/audit/reading.hpp"
#include "replay/repair.hpp"
#include "rules/commands/permissions.hpp"
#include "rules/queries/launch.hpp"
#include "server/backend.hpp"
#include "server/handlers.hpp"
#include "server/rpc/rpc_server.hpp"
#include "server/startup.hpp"

namespace grid::server {
namespace {

Result<Outcome> repair(const Peer& peer, const Outlet& outlet) {
  const Home home = GRID_TRY(Home::from_environment());
  if (!is_there(home.log()))
    return bad_input("no_log", "there is no log in " + home.folder().string());
  const Author author{.kind = is_part_of_a_run(home) ? AuthorKind::agent : AuthorKind::person,
                      .name = peer.login,
                      .login = peer.login,
                      .door = Door::cli};
  GRID_TRY(rules::admit(author, rules::Callers::people));
  const Fd lock = GRID_TRY(lock_workspace(home));
  return GRID_TRY(
      replay::repair(home.log(), author, std::bind_front(set_leftovers_aside, home), outlet));
}

Result<Outcome> cron(CronRequest ask) {
  if (ask.from == Time{}) ask.from = now();
  if (ask.zone.empty()) {
    SettingsFiles settings(GRID_TRY(Home::from_environment()), "/");
    ask.zone = GRID_TRY(settings.workspace()).settings.time_zone;
  }
  return GRID_TRY(list_slots(ask));
}

/// With no log it knows of no unfinished mission, and trusts no settings file that git tracks.
Result<Outcome> preview(const Request& request, const RunRequest& ask) {
  const Home home = GRID_TRY(Home::from_environment());
  SettingsFiles settings(home, user_home());
  const WorkspaceContext workspace{
      .home = home, .environment = own_environment(), .settings = settings};
  const fs::path root = GRID_TRY(git::find_root(request.folder));
  const std::string path = value_of(workspace.environment, "PATH");
  const git::Repo repo = workspace.repo_at(root, path, {});
  const auto project = GRID_TRY(settings.project({slug_of(root.filename().native()), repo}));
  Preview shown = rules::preview_of(GRID_TRY(
      rules::plan_launch(ask, project.settings.rest, GRID_TRY(shell_settings(request.variables)))));
  shown.warnings.insert(shown.warnings.end(), project.warnings.begin(), project.warnings.end());
  if (shown.policy.commit == CommitPolicy::before) shown.to_commit = files_to_commit(repo);
  return shown;
}

/// An export, read into a temporary log when it is first asked about.
class Exhibit {
 public:
  explicit Exhibit(fs::path file) : file_(std::move(file)) {}

  Result<Dispatcher*> dispatcher(const Outlet& outlet) {
    const std::lock_guard lock(mutex_);
    if (backend_) return &backend_->dispatcher;
    if (file_.empty())
      return bad_input("needs_a_daemon", "that request needs a daemon, or an export");
    std::error_code no_folder;
    std::string pattern = fs::temp_directory_path(no_folder) / "grid-replay-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) return system_failure("create " + pattern);
    folder_ = pattern;
    const Home home{folder_, "export"};
    GRID_TRY(replay::audit::import_export(file_, home.log(), outlet));
    backend_ = GRID_TRY(Backend::open(home, Tense::exported));
    backend_->workspace.read = [read = backend_->workspace.read](const Blob& blob) {
      const std::string text = read(blob);
      return text == erased_text ? "[erased, or exported without --with-content]" : text;
    };
    return &backend_->dispatcher;
  }

  void remove() {
    if (!folder_.empty()) remove_tree(folder_);
  }

 private:
  fs::path file_;
  std::mutex mutex_;
  fs::path folder_;
  std::unique_ptr<Backend> backend_;
};

Reply reply_with(Result<Outcome> outcome) {
  return {outcome ? std::move(*outcome) : Outcome{outcome.error()}};
}

Reply with_next_steps(Reply reply) {
  const auto* repair = reply.outcome.as<Repair>();
  if (repair == nullptr || !repair->repaired) return reply;
  reply.warnings.push_back("card files that may have text which the log has lost are now in " +
                           fs::path(repair->aside).parent_path().string());
  if (repair->lost_events != Seq{0}) {
    reply.warnings.emplace_back("any card that was on its way is stopped; see `gridctl status`");
  }
  return reply;
}

}  // namespace

void serve_offline(const fs::path& export_file) {
  // It ends when its client does, having tidied up.
  std::signal(SIGINT, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  Exhibit exhibit(export_file);
  const Serve serve = [&](const Request& request, const Peer& peer, const Outlet& outlet) {
    if (is_one_of<RepairRequest>(request.ask))
      return with_next_steps(reply_with(repair(peer, outlet)));
    if (const auto* ask = request.ask.as<CronRequest>()) return reply_with(cron(*ask));
    if (const auto* ask = request.ask.as<PreviewRequest>()) {
      return reply_with(preview(request, ask->run));
    }
    if (const auto* ask = request.ask.as<VerifyExportRequest>()) {
      return reply_with(replay::audit::verify_export(*ask, outlet));
    }
    const Result<Dispatcher*> dispatcher = exhibit.dispatcher(outlet);
    return dispatcher ? (*dispatcher)->serve(request, peer, outlet) : Reply{dispatcher.error()};
  };
  serve_one_client(Fd(STDIN_FILENO), serve, [&] { exhibit.remove(); });
}

}  // namespace grid::server
