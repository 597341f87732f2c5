#include "rules/transitions/configuring.hpp"

#include "rules/policy/options.hpp"
#include "rules/policy/roles.hpp"
#include "rules/policy/types.hpp"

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

void set_stages(CardConfigured& config, const CardType& type) {
  config.stages = in_order_of(type.stages, config.settings);
  config.role = type.role;
  config.manner = type.manner;
}

/// A mission that asks for a reviewer has a Review stage, whatever its type.
void add_review(CardConfigured& config, const Card& card) {
  const ReviewPolicy review = card.mission ? card.mission->policy.review : ReviewPolicy::off;
  const bool is_asked = review == ReviewPolicy::on || review == ReviewPolicy::max;
  const bool is_in_time = card.stage <= Stage::doing && !card.progress.approval;
  if (!is_asked || !is_in_time || contains(config.stages, Stage::review)) return;
  config.stages.insert(std::find(config.stages.begin(), config.stages.end(), Stage::doing) + 1,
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

std::optional<Settings> inherited_settings(Decision& decision) {
  const Card& card = decision.card();
  const auto& settings = decision.project(card.project)->settings;
  if (!settings || card.parent == 0) return settings;
  const Card& master = *decision.card(card.parent);
  CardOptions options = master.options;
  if (card.project != master.project) {
    options.base_ref.clear();
    options.workspace_mode = WorkspaceMode::worktree;
  }
  return override_settings(*settings, master.config->shell, options);
}

Result<> configure(Decision& decision, const ShellSettings& shell) {
  const Card& card = decision.card();
  GRID_TRY(decision.known_project(card.project));
  const std::optional<Settings> inherited = inherited_settings(decision);
  if (!inherited) {
    return refused("no_settings", "the project's settings have never been read",
                   "fix the file that `gridctl config list` names");
  }
  CardConfigured config = card.is_active() ? *card.config : CardConfigured{};
  if (card.parent != 0) {
    const Card& master = *decision.card(card.parent);
    config.mission = master.mission;
    config.is_autonomous = !master.mission && is_in_autopilot(master);
  }
  config.shell = overlay(config.shell, shell);
  config.settings = override_settings(*inherited, config.shell, card.options);
  if (!card.delivers_itself()) config.settings = for_a_subcard(config.settings);
  if (!card.is_active()) set_stages(config, type_of(decision.workspace(), card));
  add_review(config, card);
  if ((card.tree || card.step) && card.is_active()) {  // Work stays where it began.
    config.settings.base_ref = card.settings().base_ref;
    config.settings.workspace_mode = card.settings().workspace_mode;
  }
  if (config != *card.config) decision.emit(std::move(config));
  return {};
}

void change_base(Decision& decision, const std::string& target) {
  CardOptions options = decision.card().options;
  CardConfigured config = *decision.card().config;
  options.base_ref = config.settings.base_ref = target;
  if (options != decision.card().options) decision.emit(CardOptionsSet{std::move(options)});
  if (config != *decision.card().config) decision.emit(std::move(config));
  decision.emit(BaseChanged{target});
}

Result<> apply_type(Decision& decision) {
  const Card& card = decision.card();
  CardConfigured config = *card.config;
  set_stages(config, GRID_TRY(find_type(decision.workspace(), card.type)));
  if (!contains(config.stages, Stage::prepare)) {
    return refused("stage_skipped", "the settings have the type " + card.type + " skip prepare");
  }
  decision.emit(std::move(config));
  return {};
}

}  // namespace grid::rules
