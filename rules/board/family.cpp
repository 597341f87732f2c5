#include "rules/board/family.hpp"

#include <fmt/core.h>

#include "events/limits.hpp"
#include "rules/board/blockers.hpp"
#include "rules/card/acts.hpp"
#include "rules/card/filing.hpp"
#include "rules/card/stopping.hpp"
#include "rules/card/types.hpp"
#include "rules/mission/gaps.hpp"
#include "rules/mission/waves.hpp"

namespace grid::rules {
namespace {

Result<> check_master(Turn& turn, CardId id) {
  const Card* master = turn.neighbour(id);
  if (master == nullptr) return no_such_card(id);
  if (master->is_deleted()) return deleted_card(id);
  if (type_of(turn.workspace(), *master).role != TypeRole::master || master->is_definition()) {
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

/// The subcard in hand goes to where its masterplan is, if it is behind.
void catch_up(Turn& turn) {
  const Card& subcard = turn.card();
  const Stage to = turn.neighbour(subcard.parent)->stage;
  if (!subcard.is_open() || subcard.stage >= to || to > Stage::doing) return;
  if (!contains(type_of(turn.workspace(), subcard).stages, to)) return;
  if (subcard.stage == Stage::inbox && !configure(turn, {})) return;
  relocate(turn, {.to = to, .reason = {"it follows its masterplan"}});
}

void take_along(Turn& turn, const CardMoved& master) {
  if (turn.card().stage == master.to) return;
  CardMoved moved{.to = master.to,
                  .reason = {fmt::format("its masterplan went to {}", name_of(master.to))},
                  .keep_branch = master.keep_branch,
                  .with_masterplan = true};
  if (master.to == Stage::closed) moved.resolution = Resolution::with_masterplan;
  relocate(turn, std::move(moved));
}

void carry_subcards(Turn& turn, const CardMoved& master) {
  const bool rests = is_at_rest(master.to);
  for (const CardId id : open_subcards(turn)) {
    turn.on(id, [&] { rests ? take_along(turn, master) : catch_up(turn); });
  }
}

Due wait_for_masterplan(Turn& turn, const Card& subcard) {
  const Card& master = *turn.neighbour(subcard.parent);
  const bool is_blocked = turn.on(
      master.id, [&] { return !open_blockers(turn).empty() || !undone_blockers(turn).empty(); });
  if (subcard.progress.delivered) return {};
  if (subcard.stage != Stage::doing || master.stage != Stage::doing || is_told_to_stop(master) ||
      is_blocked || !master.tree || master.tree_is_spent) {
    return Hold{fmt::format("waiting for its masterplan, card {}", master.id)};
  }
  if (subcard.progress.waves.escalated) return await_gap_plan(turn);
  if (!subcard.progress.waves.released) return Hold{"waiting for its turn among the subcards"};
  if (subcard.tree || subcard.settings().base_ref == master.tree->place.branch) return {};
  CardConfigured fixed = *subcard.fixed;
  fixed.settings.base_ref = master.tree->place.branch;
  return fixed;
}

void drop_unbegun_subcards(Turn& turn) {
  for (const CardId id : open_subcards(turn)) {
    const Card& subcard = *turn.neighbour(id);
    if (!subcard.is_planned || (subcard.tree && !subcard.tree_is_spent)) continue;
    turn.on(id, [&] {
      relocate(turn, {.to = Stage::closed,
                      .reason = {"its masterplan has a new plan"},
                      .resolution = Resolution::dropped});
    });
  }
}

}  // namespace

void adopt(Turn& turn, CardId parent) {
  const CardId id = turn.card().id;
  turn.emit(CardParented{parent});
  if (parent != 0) turn.on(parent, [&] { turn.emit(SubcardAdded{id}); });
}

std::vector<CardId> open_subcards(Turn& turn) {
  std::vector<CardId> open = turn.card().subcards;
  std::erase_if(open, [&](CardId id) { return !turn.neighbour(id)->is_open(); });
  return open;
}

const Card& head_of(Turn& turn) {
  return *turn.neighbour(turn.card().head());
}

Result<> set_parent(Turn& turn, CardId parent, bool keep_type) {
  const CardId id = turn.card().id;
  const CardId before = turn.card().parent;
  if (parent == before) return {};
  if (turn.card().stage != Stage::inbox || turn.card().tree) {
    return refused("not_in_inbox",
                   fmt::format("card {} can change its masterplan only in inbox", id),
                   "close it, and file another in its place");
  }
  if (parent != 0) GRID_TRY(check_master(turn, parent));
  if (parent != 0 && turn.neighbour(parent)->subcards.size() >= limits::subcards) {
    return refused("too_many_subcards",
                   fmt::format("a masterplan has at most {} subcards", limits::subcards),
                   "split it in two");
  }
  const bool is_a_subcard = type_of(turn.workspace(), turn.card()).role == TypeRole::sub;
  if (!keep_type && is_a_subcard != (parent != 0)) {
    turn.emit(CardTyped{parent != 0 ? "sub" : std::string(undecided_type)});
  }
  if (before != 0) turn.on(before, [&] { turn.emit(SubcardRemoved{id}); });
  adopt(turn, parent);
  return refuse_cycle(turn);
}

Result<> check_family(Turn& turn) {
  const Card& card = turn.card();
  const auto type = find_type(turn.workspace(), card.type);
  const TypeRole role =
      type && !card.is_on_its_way() ? type->role : type_of(turn.workspace(), card).role;
  const auto misfit = [](std::string message, std::string hint) {
    return refused("bad_family", std::move(message), std::move(hint));
  };
  if (!card.subcards.empty() && (role != TypeRole::master || card.is_definition())) {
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
  if (turn.neighbour(card.parent)->project != card.project) {
    return misfit("a subcard is in its masterplan's project",
                  fmt::format("move masterplan {}, and its subcards go along", card.parent));
  }
  if (card.options.delivery || card.options.workspace_mode || !card.options.base_ref.empty()) {
    return misfit("a subcard starts from its masterplan's branch, and is delivered with it",
                  fmt::format("set that on masterplan {}", card.parent));
  }
  return {};
}

Result<> check_family_move(Turn& turn, Stage to) {
  const Card& card = turn.card();
  const std::vector<CardId> open = open_subcards(turn);
  for (const CardId id : open) GRID_TRY(refuse_while_delivering(*turn.neighbour(id)));
  if (!open.empty() && Stage::doing < to && to < Stage::closed) {
    return refused("subcards_open",
                   fmt::format("masterplan {} cannot enter {} while these subcards are open: {}",
                               card.id, name_of(to), name_cards(turn, open)),
                   "let them finish, or close them");
  }
  if (card.parent == 0 || to == Stage::closed) return {};
  GRID_TRY(check_master(turn, card.parent));
  if (turn.neighbour(card.parent)->project != card.project) {
    return refused("bad_family",
                   fmt::format("masterplan {} has moved to another project", card.parent),
                   "file a new subcard there");
  }
  const Stage ahead = turn.neighbour(card.parent)->stage;
  if (to >= ahead) return {};
  return refused("behind_masterplan",
                 fmt::format("subcard {} cannot be behind its masterplan, which is in {}", card.id,
                             name_of(ahead)),
                 fmt::format("close it, or move masterplan {}", card.parent));
}

CardId file_subcard(Turn& turn, CardFiled filed) {
  const CardId master = turn.card().id;
  filed.project = turn.card().project;
  filed.type = "sub";
  return turn.on(0, [&] {
    const CardId id = file_card(turn, std::move(filed));
    adopt(turn, master);
    return id;
  });
}

std::vector<CardId> file_subcards(Turn& turn, const std::vector<PlannedSubcard>& planned) {
  std::vector<CardId> filed;
  for (const PlannedSubcard& subcard : planned) {
    BlockersSet links;
    for (const std::uint32_t place : subcard.blocked_by) {
      if (place < filed.size()) links.blockers.push_back(filed[place]);
    }
    filed.push_back(file_subcard(turn, {.title = subcard.title,
                                        .difficulty = subcard.difficulty,
                                        .text = subcard.text,
                                        .is_planned = true,
                                        .files = subcard.files}));
    turn.on(filed.back(), [&] {
      if (!links.blockers.empty()) turn.emit(std::move(links));
      turn.emit(PlanRecorded{subcard.plan, subcard.stops, Hazard::none, subcard.is_chore});
    });
  }
  return filed;
}

void file_planned_subcards(Turn& turn, const std::vector<PlannedSubcard>& planned) {
  drop_unbegun_subcards(turn);
  file_subcards(turn, planned);
}

Due wait_for_family(Turn& turn) {
  const Card& card = turn.card();
  if (card.parent != 0) return wait_for_masterplan(turn, card);
  if (card.stage != Stage::doing || card.subcards.empty()) return {};
  const std::vector<CardId> open = open_subcards(turn);
  if (!card.tree) return open.empty() ? Due{} : admit_tree(turn);  // They fork from its branch.
  if (Due wave = run_waves(turn); !is_nothing(wave)) return wave;
  if (Due gaps = plan_gaps(turn); !is_nothing(gaps)) return gaps;
  if (open.empty()) return {};
  return Hold{"waiting for its subcards: " + name_cards(turn, open)};
}

void keep_family_together(Turn& turn, const Event& event) {
  const CardId parent = turn.card().parent;
  if (const auto* moved = event.as<CardMoved>()) carry_subcards(turn, *moved);
  if (parent == 0) return;
  if (is_one_of<CardParented, CardRestored>(event)) catch_up(turn);
  if (const auto* delivered = event.as<WorkDelivered>()) {
    turn.on(parent, [&] { notice_tip(turn, delivered->landed); });
  }
}

}  // namespace grid::rules
