#pragma once
// The adapters: how each kind of agent is started, and what its output means. They start nothing.

#include <memory>

#include "effects/runners/job.hpp"
#include "events/schema/settings.hpp"
#include "events/schema/work.hpp"
#include "rules/policy/roles.hpp"

namespace grid {

/// An account with the parts that stay out of the log.
struct AgentAccount {
  Account account;
  std::vector<std::string> command;  // Empty is the kind's own program.
  Environment env;
  // Further paths that its sandbox shows.
  std::vector<std::string> readable;
  std::vector<std::string> writable;
};

using rules::Access;

/// What the project tells and denies an agent, in place of what its worktree says.
struct Guidance {
  fs::path folder;           // Grid's own, with the instructions. Empty if there is no guidance.
  std::string instructions;  // What `file` holds.
  std::vector<std::string> claude_denies;
  std::vector<std::string> codex_rules;  // The text of each file.
  std::string opencode_permissions = "{}";
  std::vector<std::string> changed_folders;  // Their instruction files are no longer the base's.
  std::string unused_key;                    // A settings file that gives claude a key by hand.

  fs::path file() const { return folder / "CLAUDE.md"; }
};

struct AgentOrder {
  Access access = Access::act;
  std::string model;                              // Empty leaves the agent on its default.
  std::optional<Effort> effort = Effort::medium;  // Unset does the same.
  std::string resumes;  // The agent's own id for a conversation to continue.
  std::optional<Money> cap;
  fs::path worktree;
  Money earlier_cost;  // The last `conversation_cost` of the conversation that it continues.
  Guidance guidance;
  Duration deadline{};          // Of the run. 0 is none.
  bool is_interactive = false;  // A person sits before it. Only for claude and codex.
};

/// The command line, folder and environment of a run; the caller adds PATH, the GRID_* variables,
/// the prompt and the deadline. Of the credentials in `daemon` it gets only those that the account
/// passes, and the whole set of the way that it reaches its model.
Program agent_program(const AgentAccount& account, const AgentOrder& order,
                      const Environment& daemon);

/// The credentials in `daemon` that `agent_program` leaves out.
std::vector<std::string> withheld_from(const AgentAccount& account, const Environment& daemon);

/// In a few words, such as "the API key in ANTHROPIC_API_KEY" or "your Claude login".
std::string who_pays(const AgentAccount& account, const Environment& daemon);

/// Those that its agent needs to reach its model and to renew its login. Each is `host`, `*.domain`
/// or `host:port`; one on loopback always has its port. Reads the agent's settings.
std::vector<std::string> api_hosts(const AgentAccount& account, const Environment& of_the_run);

/// Where the account's program is on `path`. The error says how to get it.
Result<fs::path> locate_agent(const AgentAccount& account, std::string_view path);

/// Whether the kind has no program of its own, so that the account must name one.
inline bool needs_a_command(AccountKind kind) {
  return kind == AccountKind::command || kind == AccountKind::acp;
}

/// Such as "0.177.3", from the agent's `--version`. Empty if it does not say, and for a `command`
/// account, whose program may take any start for a run. Fails if it is too old. May block briefly.
Result<std::string> installed_version(const AgentAccount& account, const Environment& variables);
/// The same, but only for an agent of which Grid needs a certain version.
Result<std::string> check_version(const AgentAccount& account, const Environment& variables);
/// False if `version` is empty.
bool is_older(std::string_view version, std::string_view than);

/// Fails if the user's login would go to an address that by hand gets the project's key.
Result<> check_login(const AgentAccount& account, const Guidance& guidance,
                     const Environment& of_the_run);

struct AgentResult {
  Ending ending = Ending::failed;
  std::string report;  // The final message, as valid UTF-8.
  std::string detail;  // For any other ending, the agent's own words on what went wrong.
  Time resets_at{};    // Of a usage limit, if it said.
  bool limits_one_model = false;
  Usage usage;
  std::string model;  // The one that answered.
};

/// Reads one run's output, in pieces of any size. No input makes it throw or grow without bound.
class AgentReader {
 public:
  /// `earlier` is what the conversation used before this run, for agents that count cumulatively.
  static std::unique_ptr<AgentReader> make(AccountKind kind, const AgentOrder& order,
                                           const Tokens& earlier);
  virtual ~AgentReader() = default;

  /// Returns a short line for each new thing that the agent did or said, for the live feed.
  virtual std::vector<std::string> feed(Channel channel, std::string_view bytes) = 0;

  /// The agent's id for the conversation, and its version, once it has said them.
  virtual std::string session() const = 0;
  virtual std::string version() const = 0;

  /// All runs together, from an agent that counts only that way.
  virtual std::optional<Money> conversation_cost() const { return std::nullopt; }

  /// The outcome is known (a result came, or only hopeless retries remain), so the process may be
  /// stopped if it lingers. `finish` then gives that outcome, not `stopped`. A retry may succeed
  /// after all, so ask again just before stopping it.
  virtual bool is_over() const = 0;

  /// After all output has been fed.
  virtual AgentResult finish(const JobExit& exit) = 0;
};

}  // namespace grid
