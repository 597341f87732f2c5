#include "effects/runs/takeover.hpp"

#include <fmt/core.h>

#include "effects/context/confinement.hpp"
#include "effects/process/terminal.hpp"
#include "effects/runs/launching.hpp"
#include "effects/runs/project_guidance.hpp"
#include "effects/sandbox/agents_places.hpp"
#include "events/support/text.hpp"
#include "rules/policy/takeover.hpp"

namespace grid {
namespace {

constexpr const char* role_note = "role";

JobHandle job_of_conversation(const EffectContext& context) {
  return context.workspace().job_at(context.folder() / "job", context.token());
}

/// The project's variables may be from a shell in another terminal.
void describe_terminal(Environment& variables, const Environment& shell) {
  for (const char* name : {"TERM", "COLORTERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "NO_COLOR",
                           "LANG", "LC_ALL", "LC_CTYPE"}) {
    variables.erase(name);
    if (shell.contains(name)) variables[name] = shell.at(name);
  }
}

Result<> judge_exit(const JobExit& exit, CardId card) {
  constexpr int by_a_signal = 128;
  const bool has_failed =
      exit.how == JobExit::How::exited && exit.status != 0 && exit.status < by_a_signal;
  if (!has_failed && exit.how != JobExit::How::not_started) return {};
  return failed(
      "conversation_failed",
      has_failed ? fmt::format("the agent ended with status {}", exit.status)
                 : "the agent could not be started: " + exit.problem,
      fmt::format("`gridctl takeover {0} --shell` opens a shell, and `gridctl status {0}` shows "
                  "how to hand the card back",
                  card));
}

}  // namespace

Result<> open_conversation(const EffectContext& context, const fs::path& terminal,
                           const Environment& shell) {
  const rules::Card& card = context.card();
  const Role role = rules::role_to_take_over(context.world().workspace(), card).value();
  const rules::Conversation& conversation = *card.progress.of(role).conversation;
  const AgentAccount account = GRID_TRY(context.workspace().settings.account(conversation.account));
  AgentOrder order{.access = rules::access_of(card, role),
                   .effort = std::nullopt,
                   .resumes = conversation.session,
                   .worktree = context.worktree().path,
                   .is_interactive = true};
  GRID_TRY(require_credentials(context, account, order));
  order.guidance = GRID_TRY(guidance_for(context, role, account));
  Program program = cards_agent(context, account, order);
  GRID_TRY(check_agent(account, order, program));
  describe_terminal(program.environment, shell);
  program.deadline = Duration::max();  // It ends with its terminal.
  GRID_TRY(context.once(role_note, [&] { return std::string(name_of(role)); }));
  program = GRID_TRY(confine_agent(context, role, account, order, in_the_foreground(program)));
  return job_of_conversation(context)->start({.program = program, .terminal = terminal});
}

Result<> attend_conversation(const EffectContext& context) {
  const std::string noted = read_file(context.folder() / role_note).value_or("");
  const Role role = parse_enum<Role>(noted, "role").value_or(Role::executor);
  const sandbox::LentFiles lent = sandbox::lent_files(agents_state(context, role));
  const JobExit exit = [&] {
    const std::jthread exchanging = lent.keep_exchanging();
    return job_of_conversation(context)->wait();
  }();
  lent.take_back();
  remove_tree(context.folder());
  return judge_exit(exit, context.card().id);
}

}  // namespace grid
