#include "rules/commands/permissions.hpp"

#include <fmt/core.h>

#include "rules/policy/guards.hpp"
#include "rules/policy/types.hpp"

namespace grid::rules {
namespace {

/// Its refusal for all but reading, filing cards and starting missions.
Failure not_for_assistants(std::string message) {
  return refused("agent_not_allowed", std::move(message), "ask a person to do that with gridctl");
}

/// Refuses a card that would get past a gate which a person would otherwise keep.
Result<> keep_gates(Decision& decision, const FileCard& filing) {
  if (filing.is_autonomous || filing.plan)
    return not_for_assistants("an assistant's card is planned and approved like any other");
  if (const Card* master = decision.card(filing.changes.parent.value_or(0))) {
    if (master->stage == Stage::inbox && !filing.start) return {};
    return not_for_assistants(
        "an assistant may only add a subcard to a masterplan in Inbox, and it starts with that");
  }
  // A mission's type follows from its route.
  if (filing.is_mission || filing.changes.type.empty()) return {};
  const CardType type = GRID_TRY(find_type(decision.workspace(), filing.changes.type));
  const bool guards_its_plan = type.asks || type.manner == Manner::research;  // It only reads.
  if (guards_its_plan && contains(type.stages, Stage::prepare) &&
      contains(type.stages, Stage::review))
    return {};
  return not_for_assistants(
      fmt::format("the type {} skips a gate, so an assistant may not choose it", type.name));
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

Result<> refuse_agents(const Author& author) {
  if (author.kind != AuthorKind::agent) return {};
  if (is_an_assistant(author))
    return not_for_assistants("an assistant may only read, file cards and start new missions");
  return refused(
      "agent_not_allowed",
      "a process that Grid started may only read, and note, tick and file subcards on its own card",
      "put what you need from a person under `ask` in your report");
}

}  // namespace

bool is_an_assistant(const Author& author) {
  return author.kind == AuthorKind::agent && author.door == Door::mcp && author.card == 0;
}

Result<> admit(const Author& author, Callers callers) {
  const bool is_open =
      callers == Callers::agents || (callers == Callers::assistants && is_an_assistant(author));
  return is_open ? Result<>{} : refuse_agents(author);
}

Result<> permit(Decision& decision, const Command& command, const Author& author) {
  if (author.kind != AuthorKind::agent) return {};
  const auto* filing = command.action.as<FileCard>();
  if (is_an_assistant(author)) {
    if (filing == nullptr) return refuse_agents(author);
    GRID_TRY(refuse_overrides(*filing));
    return keep_gates(decision, *filing);
  }
  const auto* operation = command.action.as<StartOperation>();
  const bool is_about_its_work =
      is_one_of<AddNote, Beat, Hear, TickTask>(command.action) ||
      (operation != nullptr && operation->intent.kind == OperationKind::commit_task);
  const bool is_its_own = filing != nullptr
                              ? filing->changes.parent == author.card && author.run != 0
                              : is_about_its_work && command.card == author.card;
  if (!is_its_own) return refuse_agents(author);
  if (filing != nullptr) GRID_TRY(refuse_overrides(*filing));
  return author.run == 0 ? Result<>{} : require_live(*decision.card(author.card), author.run);
}

}  // namespace grid::rules
