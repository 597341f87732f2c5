// What a card works by: its stages, and its own copy of the settings.

#include "rules/card/acts.hpp"
#include "rules/card/settings.hpp"
#include "rules/card/types.hpp"

namespace grid::rules {
namespace {

std::vector<Stage> in_order_of(std::vector<Stage> stages, const Settings& settings) {
  if (settings.deliver_at == DeliverAt::never) std::erase(stages, Stage::deliver);
  if (settings.skips_verification) std::erase(stages, Stage::verify);
  const auto deliver = std::find(stages.begin(), stages.end(), Stage::deliver);
  const auto verify = std::find(stages.begin(), stages.end(), Stage::verify);
  if (settings.deliver_at == DeliverAt::after_verify && deliver != stages.end() &&
      verify != stages.end()) {
    std::iter_swap(deliver, verify);
  }
  return stages;
}

void take_shape(CardConfigured& fixed, const CardType& type) {
  fixed.stages = in_order_of(type.stages, fixed.settings);
  fixed.role = type.role;
  fixed.manner = type.manner;
}

/// A mission that asks for a reviewer walks Review, whatever its type.
void add_review(CardConfigured& fixed, const Card& card) {
  const ReviewPolicy review = card.mission ? card.mission->policy.review : ReviewPolicy::off;
  const bool is_asked = review == ReviewPolicy::on || review == ReviewPolicy::max;
  const bool is_in_time = card.stage <= Stage::doing && !card.progress.approval;
  if (!is_asked || !is_in_time || contains(fixed.stages, Stage::review)) return;
  fixed.stages.insert(std::find(fixed.stages.begin(), fixed.stages.end(), Stage::doing) + 1,
                      Stage::review);
}

/// Its work goes onto its masterplan's branch, and no further by itself.
Settings for_a_subcard(Settings settings) {
  settings.delivery = Delivery::merge;
  settings.workspace_mode = WorkspaceMode::worktree;
  settings.require_human_approval = false;
  settings.deploy_command.reset();
  settings.deliver_instructions.reset();
  return settings;
}

}  // namespace

std::optional<Settings> inherited_settings(Turn& turn) {
  const Card& card = turn.card();
  const auto& settings = turn.project(card.project)->settings;
  if (!settings || card.parent == 0) return settings;
  const Card& master = *turn.neighbour(card.parent);
  return override_settings(*settings, master.fixed->shell, master.options);
}

Result<> configure(Turn& turn, const ShellSettings& shell) {
  const Card& card = turn.card();
  const std::optional<Settings> inherited = inherited_settings(turn);
  if (!inherited) {
    return refused("no_settings", "the project's settings have never been read",
                   "mend the file that `gridctl config list` names");
  }
  CardConfigured fixed = card.is_on_its_way() ? *card.fixed : CardConfigured{};
  if (card.parent != 0) {
    const Card& master = *turn.neighbour(card.parent);
    fixed.mission = master.mission;
    fixed.is_autonomous = !master.mission && is_in_autopilot(master);
  }
  fixed.shell = overlay(fixed.shell, shell);
  fixed.settings = override_settings(*inherited, fixed.shell, card.options);
  if (card.parent != 0) fixed.settings = for_a_subcard(fixed.settings);
  if (!card.is_on_its_way()) take_shape(fixed, type_of(turn.workspace(), card));
  add_review(fixed, card);
  if ((card.tree || card.step) && card.is_on_its_way()) {  // Work stays where it began.
    fixed.settings.base_ref = card.settings().base_ref;
    fixed.settings.workspace_mode = card.settings().workspace_mode;
  }
  if (fixed != *card.fixed) turn.emit(std::move(fixed));
  return {};
}

Result<> take_shape_of_type(Turn& turn) {
  const Card& card = turn.card();
  CardConfigured fixed = *card.fixed;
  take_shape(fixed, GRID_TRY(find_type(turn.workspace(), card.type)));
  if (!contains(fixed.stages, Stage::prepare)) {
    return refused("stage_skipped", "the settings have the type " + card.type + " skip prepare");
  }
  turn.emit(std::move(fixed));
  return {};
}

}  // namespace grid::rules
