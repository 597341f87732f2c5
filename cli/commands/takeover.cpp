// A person takes a card's place at its worktree, and is told how to hand it back.

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "cli/commands/commands.hpp"
#include "cli/commands/work.hpp"
#include "cli/lent_terminal.hpp"
#include "cli/render/cards.hpp"
#include "cli/syntax/values.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

/// It asks first, so that a card with nothing to take over is not stopped.
Result<Takeover> stop_for_takeover(Context& context) {
  const TakeoverRequest asking{context.arguments.operand(0)};
  const std::string ref = std::to_string(GRID_TRY(context.client.call<Takeover>(asking)).card.id);
  if (!GRID_TRY(stop_until_settled(context, {ref})).settled) return still_stopping(ref);
  return context.client.call<Takeover>(TakeoverRequest{ref});
}

std::string announcement(const Takeover& found) {
  return fmt::format(
      "Opening the {}'s conversation in {}, {}.\nGrid does not count what it costs. Leave it to "
      "hand the card back.\n",
      name_of(*found.role), printable(found.card.worktree),
      found.is_sandboxed ? "in the card's sandbox" : "with no sandbox, as the account has it");
}

Result<> join_conversation(Context& context, const Takeover& found) {
  context.console.print(announcement(found));
  const auto terminal = GRID_TRY(LentTerminal::open());
  const TakeoverRequest request{std::to_string(found.card.id), terminal->path()};
  GRID_TRY(context.client.call<Takeover>(request));
  return {};
}

Result<> open_shell(Context& context, const std::string& folder) {
  const char* chosen = std::getenv("SHELL");
  const char* shell = chosen != nullptr && *chosen != '\0' ? chosen : "/bin/sh";
  context.console.print(
      fmt::format("Opening your shell in {}.\nIt has no sandbox, and an agent wrote what is there. "
                  "Exit it to hand the card back.\n",
                  printable(folder)));
  const pid_t child = ::fork();
  if (child < 0) return system_failure("start a shell");
  if (child == 0) {
    std::signal(SIGPIPE, SIG_DFL);
    if (::chdir(folder.c_str()) == 0) ::execlp(shell, shell, nullptr);
    const Error error = system_failure(fmt::format("start {} in {}", shell, folder)).value();
    context.console.warn(error.message);
    ::_exit(EXIT_FAILURE);
  }
  // As for any program in the foreground, Ctrl+C is the shell's own business.
  const auto before = std::signal(SIGINT, SIG_IGN);
  ::waitpid(child, nullptr, 0);
  std::signal(SIGINT, before);
  return {};
}

std::string ways_back(const CardView& card, bool may_recheck, Style style) {
  const std::string summary = render_summary(card, style);
  if (!card.waiting) return summary;  // It has been handed back from the shell.
  const std::string taking_in =
      may_recheck ? fmt::format("To have it checked as you leave it: gridctl recheck {}", card.id)
                  : "Changes to it cannot be checked as the card's work at this stage.";
  return fmt::format("{}\nIts worktree is {}\n{}\n", summary, printable(card.worktree), taking_in);
}

}  // namespace

Result<Exit> take_over_card(Context& context) {
  GRID_TRY(check_apart(context.arguments, "shell", {"json"}));
  const Takeover found = GRID_TRY(stop_for_takeover(context));
  const bool wants_shell = context.arguments.is_on("shell");
  if (wants_shell || (!context.json && context.console.can_ask())) {
    GRID_TRY(wants_shell || !found.role ? open_shell(context, found.card.worktree)
                                        : join_conversation(context, found));
  }
  const auto card =
      GRID_TRY(context.client.call<CardView>(ShowRequest{std::to_string(found.card.id)}));
  return context.answer(card, ways_back(card, found.may_recheck, context.console.style()));
}

}  // namespace grid::cli
