#include "rules/decide.hpp"

#include <fmt/core.h>

#include "rules/assistant.hpp"
#include "rules/board/consequences.hpp"
#include "rules/card/liveness.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

bool needs_a_card(const Action& action) {
  return !is_one_of<ConfigureWorkspace, RegisterProject, ConfigureProject, TrustFile, Redact,
                    RecordRepair, FileCard, ResetBudget, AddLearning, ForgetLearning, ImportCards>(
      action);
}

/// An agent says what a card is and how hard, and not who pays or which gates it skips.
Result<> refuse_overrides(const FileCard& filing) {
  const CardChanges& asked = filing.changes;
  const CardChanges allowed{.type = asked.type,
                            .difficulty = asked.difficulty,
                            .blocked_by = asked.blocked_by,
                            .parent = asked.parent};
  if (asked == allowed) return {};
  return refused("agent_not_allowed",
                 "an agent may give a card only a type, a difficulty and blockers",
                 "leave the other flags out");
}

Result<> permit(Turn& turn, const Command& command, const Author& author) {
  if (author.kind != AuthorKind::agent) return {};
  const auto* filing = command.action.as<FileCard>();
  if (is_an_assistant(author)) {
    if (filing == nullptr) return refuse_agents(author);
    GRID_TRY(refuse_overrides(*filing));
    return keep_gates(turn, *filing);
  }
  const bool is_its_own =
      filing != nullptr
          ? filing->changes.parent == author.card && author.run != 0
          : is_one_of<AddNote, Beat, TickTask>(command.action) && command.card == author.card;
  if (!is_its_own) return refuse_agents(author);
  if (filing != nullptr) GRID_TRY(refuse_overrides(*filing));
  return author.run == 0 ? Result<>{} : require_live(*turn.neighbour(author.card), author.run);
}

}  // namespace

Result<> refuse_agents(const Author& author) {
  if (author.kind != AuthorKind::agent) return {};
  if (is_an_assistant(author))
    return not_for_assistants("an assistant may only read, file cards and start new missions");
  return refused(
      "agent_not_allowed",
      "a process that Grid started may only read, and note, tick and file subcards on its own card",
      "put what you need from a person under `ask` in your report");
}

Failure no_such_card(CardId card) {
  return bad_input("unknown_card", fmt::format("there is no card {}", card),
                   "see the cards with `gridctl card list --all`");
}

Failure deleted_card(CardId card) {
  return bad_input("card_deleted", fmt::format("card {} has been deleted", card),
                   fmt::format("`gridctl card restore {}` brings it back", card));
}

Result<Decision> decide(const World& world, const Command& command, const Author& author) {
  if (needs_a_card(command.action) && world.card(command.card) == nullptr)
    return no_such_card(command.card);
  Turn turn(world, command, author);
  GRID_TRY(permit(turn, command, author));
  if (needs_a_card(command.action) && turn.card().is_deleted() &&
      !is_one_of<RestoreCard>(command.action)) {
    return deleted_card(command.card);
  }
  GRID_TRY(command.action.visit([&](const auto& action) {
    if constexpr (requires { handle(turn, action, command.text); }) {
      return handle(turn, action, command.text);
    } else {
      return handle(turn, action);
    }
  }));

  // What is imported has happened elsewhere, and sets nothing off here.
  if (!command.action.is<ImportCards>()) follow_through(turn);
  return std::move(turn).finish();
}

}  // namespace grid::rules
