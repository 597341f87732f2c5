#pragma once
// The real binaries on a real repository, in a scratch home, with a scripted agent (agent.sh).

#include <nlohmann/json.hpp>

#include "tests/support/repository.hpp"

namespace grid::test {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

/// One run, as the scripted agent saw it.
struct Call {
  std::string prompt;
  Environment environment;
  fs::path folder;
  std::size_t starts = 0;  // More than one means that the run was repeated.
};

bool is_alive(int pid);

/// The repository is on `trunk`, and its tests fail while it has a file named `broken`.
class Workspace : public Repository {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  /// Checks that the log replays and verifies, then ends the daemon and all that it runs.
  ~Workspace();

  /// The agent's $T.
  const fs::path& stage() const { return stage_.path(); }
  /// $GRID_HOME/default
  fs::path folder() const { return fs::path(environment.at("GRID_HOME")) / "default"; }

  /// Writes the workspace's settings, with `patch` merged into those for the scripted agent.
  void configure(const Json& patch = Json::object());
  /// That, and `gridctl init`.
  void start(const Json& patch = Json::object());
  /// Shell code for each run of a role on a card; the last repeats.
  void script(const std::string& role, const Words& turns);

  /// In the repository, with whatever status.
  Finished try_ctl(const Words& arguments, const std::string& input = {}) const;
  /// Standard output. The status must be `status`.
  std::string ctl(const Words& arguments, int status = 0) const;
  Json json(Words arguments, int status = 0) const;

  /// `gridctl run --as-is`, to its end or checkpoint. Returns the card.
  Json run(int status = 0, const Words& flags = {}) const;
  /// `gridctl run --detach`. These two return the card's number.
  std::string launch(const Words& flags = {}) const;
  std::string file_card(const std::string& title, const Words& flags = {}) const;
  Json card(const std::string& ref) const;
  /// The card must end as done.
  Json wait_done(const std::string& ref) const;
  /// The card must stop at a checkpoint of that kind.
  Json wait_at(const std::string& ref, const std::string& kind) const;
  std::vector<Json> events(const std::string& type = {}) const;

  /// In the order of their runs.
  std::vector<Call> calls(const std::string& role) const;
  /// Returns once an agent has reached `hold`.
  void await_hold() const;
  void release() const;

  /// The files on a branch.
  Words landed(const std::string& branch = "trunk") const;
  int daemon_pid() const;
  /// With SIGKILL.
  void kill_daemon() const;

  Environment environment;      // gridctl's, and so the daemon's.
  bool log_is_damaged = false;  // On purpose, so it need not replay and verify in the end.

 private:
  Scratch stage_;
};

}  // namespace grid::test
