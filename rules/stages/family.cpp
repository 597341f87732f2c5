#include "rules/stages/family.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "rules/policy/guards.hpp"
#include "rules/policy/types.hpp"
#include "rules/stages/admission.hpp"
#include "rules/stages/attempts.hpp"
#include "rules/stages/blockers.hpp"
#include "rules/stages/gaps.hpp"
#include "rules/stages/project_branches.hpp"
#include "rules/stages/stopping.hpp"
#include "rules/stages/waves.hpp"
#include "rules/transitions/card.hpp"
#include "rules/transitions/configuring.hpp"
#include "rules/transitions/filing.hpp"

namespace grid::rules {
namespace {

Result<> check_master(Decision& decision, CardId id) {
  const Card* master = decision.card(id);
  if (master == nullptr) return no_such_card(id);
  if (master->is_deleted()) return deleted_card(id);
  if (type_of(decision.workspace(), *master).role != TypeRole::master || master->is_definition()) {
    return refused("not_a_masterplan",
                   fmt::format("card {} is no masterplan that could own cards", id),
                   "file one with `gridctl card new TITLE --type master`");
  }
  if (master->stage > Stage::doing) {
    return refused("masterplan_is_past_doing",
                   fmt::format("masterplan {} is in {} already", id, name_of(master->stage)),
                   fmt::format("move it back first: `gridctl card move {} doing`", id));
  }
  return {};
}

Failure filed_by_grid(const Card& card) {
  return refused("bad_family",
                 fmt::format("card {} is one that Grid files and ends itself", card.id),
                 fmt::format("reject it, or move card {} instead",
                             card.is_attempt() ? card.attempt_of : card.parent));
}

/// The current subcard goes to where its masterplan is, if it is behind.
void catch_up(Decision& decision) {
  const Card& subcard = decision.card();
  const Stage to = decision.card(subcard.is_attempt() ? subcard.attempt_of : subcard.parent)->stage;
  if (!subcard.is_open() || subcard.stage >= to || to > Stage::doing) return;
  if (!contains(type_of(decision.workspace(), subcard).stages, to)) return;
  if (subcard.stage == Stage::inbox && !configure(decision, {})) return;
  move_card(decision, {.to = to, .reason = {"it follows its masterplan"}});
}

void take_along(Decision& decision, const CardMoved& master) {
  if (decision.card().stage == master.to) return;
  // Grid files the others again when it needs them.
  const Stage to = decision.card().is_part() ? master.to : Stage::closed;
  CardMoved moved{.to = to,
                  .reason = {fmt::format("its masterplan went to {}", name_of(master.to))},
                  .keep_branch = master.keep_branch,
                  .with_masterplan = true};
  if (to == Stage::closed) moved.resolution = Resolution::with_masterplan;
  move_card(decision, std::move(moved));
}

/// The parts that closed only because their masterplan did come back with it.
void reopen_parts(Decision& decision) {
  const auto went_along = [](const Card& subcard) {
    return subcard.is_part() && subcard.resolution == Resolution::with_masterplan;
  };
  for (const CardId id : cards_among(decision, decision.card().subcards, went_along)) {
    decision.on(id, [&] {
      move_card(decision, {.to = Stage::inbox, .reason = {"its masterplan was reopened"}});
    });
  }
}

void carry_subcards(Decision& decision, const CardMoved& master) {
  if (master.from == Stage::closed && master.to <= Stage::doing) reopen_parts(decision);
  const bool rests = is_inactive(master.to);
  for (const CardId id : open_subcards(decision)) {
    decision.on(id, [&] { rests ? take_along(decision, master) : catch_up(decision); });
  }
}

/// The parts in a project go with its branch, when a person closes that.
void close_parts(Decision& decision) {
  for (const CardId id : open_parts(decision)) {
    decision.on(id, [&] {
      move_card(decision, {.to = Stage::closed,
                           .reason = {"the work in its project was given up"},
                           .resolution = Resolution::dropped});
    });
  }
}

bool holds_its_family_up(Decision& decision, const Card& master) {
  return master.stage < Stage::doing || is_told_to_stop(master) || decision.on(master.id, [&] {
    return !open_blockers(decision).empty() || !undone_blockers(decision).empty();
  });
}

Hold hold_for_masterplan(const Card& master) {
  return {fmt::format("waiting for its masterplan, card {}", master.id)};
}

/// Nothing once the subcard knows the branch that it starts from.
Due start_from(const Card& subcard, const Card& owner) {
  if (owner.stage != Stage::doing || is_told_to_stop(owner) || !owner.has_live_tree())
    return Hold{fmt::format("waiting for card {}, from whose branch it starts", owner.id)};
  if (subcard.tree) return {};
  CardConfigured config = *subcard.config;
  config.settings.base_ref = owner.tree->place.branch;
  config.branch_card = owner.is_project_branch() ? owner.id : 0;
  if (config == *subcard.config) return {};
  return config;
}

Due wait_as_a_part(Decision& decision, const Card& part) {
  if (part.progress.waves.escalated) return await_gap_plan(decision);
  const Card* owner = branch_card_for(decision);
  if (owner == nullptr) return file_project_branch;
  if (!part.progress.waves.released) return Hold{"waiting for its turn among the subcards"};
  return start_from(part, *owner);
}

Due wait_for_masterplan(Decision& decision, const Card& subcard) {
  const Card& master = *decision.card(subcard.parent);
  const Progress& progress = subcard.progress;
  if (progress.delivered || progress.awaits_forge || progress.was_done) return {};
  if (holds_its_family_up(decision, master)) return hold_for_masterplan(master);
  if (subcard.is_project_branch()) return gather_parts(decision);
  if (subcard.stage != Stage::doing || master.stage != Stage::doing || !master.has_live_tree())
    return hold_for_masterplan(master);
  if (subcard.is_attempt()) return start_from(subcard, *decision.card(subcard.attempt_of));
  return wait_as_a_part(decision, subcard);
}

}  // namespace

Result<> set_parent(Decision& decision, CardId parent, bool keep_type) {
  const CardId id = decision.card().id;
  const CardId before = decision.card().parent;
  if (parent == before) return {};
  if (before != 0 && !decision.card().is_part()) return filed_by_grid(decision.card());
  if (decision.card().stage != Stage::inbox || decision.card().tree) {
    return refused("not_in_inbox",
                   fmt::format("card {} can change its masterplan only in inbox", id),
                   "close it, and file another in its place");
  }
  if (parent != 0) GRID_TRY(check_master(decision, parent));
  if (parent != 0 && decision.card(parent)->subcards.size() >= limits::subcards) {
    return refused("too_many_subcards",
                   fmt::format("a masterplan has at most {} subcards", limits::subcards),
                   "split it in two");
  }
  const bool is_a_subcard = type_of(decision.workspace(), decision.card()).role == TypeRole::sub;
  if (!keep_type && is_a_subcard != (parent != 0)) {
    decision.emit(CardTyped{parent != 0 ? "sub" : std::string(undecided_type)});
  }
  if (before != 0) decision.on(before, [&] { decision.emit(SubcardRemoved{id}); });
  adopt(decision, parent);
  return refuse_cycle(decision);
}

Result<> check_family(Decision& decision) {
  const Card& card = decision.card();
  const auto type = find_type(decision.workspace(), card.type);
  const TypeRole role =
      type && !card.is_active() ? type->role : type_of(decision.workspace(), card).role;
  const auto misfit = [](std::string message, std::string hint) {
    return refused("bad_family", std::move(message), std::move(hint));
  };
  if (card.parent != 0 && !card.is_part()) return {};
  if (card.has_parts() && (role != TypeRole::master || card.is_definition())) {
    return misfit(
        fmt::format("card {} owns subcards, so it stays a masterplan that does not fire", card.id),
        "delete them first, or give them another parent");
  }
  if (card.parent == 0) {
    return role == TypeRole::sub
               ? misfit("a subcard needs a masterplan as its parent", "name one with --parent REF")
               : Result<>{};
  }
  if (role != TypeRole::sub)
    return misfit(fmt::format("a {} cannot have a parent", card.type), "give it --type sub");
  if (card.is_idea || card.is_definition())
    return misfit("a subcard is neither an idea nor a definition", "leave out --parent");
  if (decision.card(card.parent)->project != card.project && !card.is_planned) {
    return misfit("a subcard is in its masterplan's project",
                  fmt::format("move masterplan {}, and its subcards go along", card.parent));
  }
  if (card.options.delivery || card.options.workspace_mode || !card.options.base_ref.empty()) {
    return misfit("a subcard starts from its masterplan's branch, and is delivered with it",
                  fmt::format("set that on masterplan {}", card.parent));
  }
  return {};
}

Result<> check_family_move(Decision& decision, Stage to) {
  const Card& card = decision.card();
  std::vector<CardId> open = open_dependants(decision);
  for (const CardId id : open) GRID_TRY(refuse_while_delivering(*decision.card(id)));
  std::erase_if(open, [&](CardId id) { return decision.card(id)->is_project_branch(); });
  if (!open.empty() && Stage::doing < to && to < Stage::closed) {
    return refused("subcards_open",
                   fmt::format("masterplan {} cannot enter {} while these subcards are open: {}",
                               card.id, name_of(to), name_cards(decision, open)),
                   "let them finish, or close them");
  }
  if (card.parent == 0 || to == Stage::closed) return {};
  if (!card.is_part()) {
    const bool stays = card.is_open() && to >= Stage::doing;
    return stays ? Result<>{} : filed_by_grid(card);
  }
  GRID_TRY(check_master(decision, card.parent));
  if (decision.card(card.parent)->project != card.project && !card.is_planned) {
    return refused("bad_family",
                   fmt::format("masterplan {} has moved to another project", card.parent),
                   "file a new subcard there");
  }
  const Stage ahead = decision.card(card.parent)->stage;
  if (to >= ahead) return {};
  return refused("behind_masterplan",
                 fmt::format("subcard {} cannot be behind its masterplan, which is in {}", card.id,
                             name_of(ahead)),
                 fmt::format("close it, or move masterplan {}", card.parent));
}

Due wait_for_family(Decision& decision) {
  const Card& card = decision.card();
  if (card.parent != 0) return wait_for_masterplan(decision, card);
  if (card.stage != Stage::doing || !card.has_parts()) return {};
  const std::vector<CardId> open = cards_among(decision, open_subcards(decision), &Card::is_part);
  if (!card.tree) return open.empty() ? Due{} : admit_tree(decision);  // They fork from its branch.
  if (Due wave = run_waves(decision); !is_nothing(wave)) return wave;
  if (Due gaps = plan_gaps(decision); !is_nothing(gaps)) return gaps;
  if (open.empty()) return {};
  return Hold{"waiting for its subcards: " + name_cards(decision, open)};
}

std::vector<CardId> open_dependants(Decision& decision) {
  const Card& card = decision.card();
  if (card.parent == 0) return open_subcards(decision);
  return cards_among(decision, card.progress.contest.attempts, &Card::is_open);
}

void update_family(Decision& decision, const Event& event) {
  if (const auto* moved = event.as<CardMoved>()) {
    carry_subcards(decision, *moved);
    close_stray_attempts(decision);
    if (decision.card().is_project_branch() && moved->to == Stage::closed &&
        moved->resolution != Resolution::done && !moved->with_masterplan)
      close_parts(decision);
  }
  if (decision.card().parent == 0) return;
  if (is_one_of<CardParented, CardRestored>(event)) catch_up(decision);
  const auto* delivered = event.as<WorkDelivered>();
  if (delivered == nullptr || !decision.card().is_part()) return;
  decision.on(decision.card().branch_card(),
              [&] { notice_tip(decision, tested_commit(*delivered)); });
}

}  // namespace grid::rules
