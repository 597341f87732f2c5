#include "rules/decide.hpp"

#include <fmt/core.h>

#include "rules/card/due.hpp"
#include "rules/card/liveness.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

bool needs_a_card(const Action& action) {
  return !is_one_of<ConfigureWorkspace, RegisterProject, ConfigureProject, TrustFile, Redact,
                    RecordRepair, FileCard>(action);
}

Result<> permit(Turn& turn, const Command& command, const Author& author) {
  if (author.kind != AuthorKind::agent) return {};
  if (!is_one_of<AddNote, Beat, TickTask>(command.action) || command.card != author.card) {
    return refuse_agents(author);
  }
  return author.run == 0 ? Result<>{} : require_live(turn.card(), author.run);
}

}  // namespace

Result<> refuse_agents(const Author& author) {
  if (author.kind != AuthorKind::agent) return {};
  return refused("agent_not_allowed",
                 "a process that Grid started may only read, and note and tick on its own card",
                 "put what you need from a person under `ask` in your report");
}

Failure deleted_card(CardId card) {
  return bad_input("card_deleted", fmt::format("card {} has been deleted", card),
                   fmt::format("`gridctl card restore {}` brings it back", card));
}

Result<Decision> decide(const World& world, const Command& command, const Author& author) {
  if (needs_a_card(command.action) && world.card(command.card) == nullptr) {
    return bad_input("unknown_card", fmt::format("there is no card {}", command.card),
                     "see the cards with `gridctl card list --all`");
  }
  Turn turn(world, command.card, command.time);
  GRID_TRY(permit(turn, command, author));
  if (needs_a_card(command.action) && turn.card().is_deleted &&
      !is_one_of<RestoreCard>(command.action)) {
    return deleted_card(command.card);
  }
  GRID_TRY(std::visit(
      [&](const auto& action) {
        if constexpr (requires { handle(turn, action, command.text); }) {
          return handle(turn, action, command.text);
        } else {
          return handle(turn, action);
        }
      },
      command.action));

  // The card goes on in the same batch, so nobody sees it between two steps.
  if (!turn.is_empty() && (needs_a_card(command.action) || is_one_of<FileCard>(command.action))) {
    advance(turn);
  }
  return std::move(turn).finish();
}

}  // namespace grid::rules
