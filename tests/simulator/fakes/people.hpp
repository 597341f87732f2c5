#pragma once

#include "actors/messages.hpp"
#include "tests/simulator/fakes/fake_effects.hpp"

namespace grid::test {

/// People, their files and the agents' own commands. They mostly help the work along, and otherwise
/// ask for anything at all, which the rules may refuse.
class People {
 public:
  People(Dice& dice, FakeEffects& effects) : dice_(dice), effects_(effects) {}

  /// The settings and the projects, in order.
  std::vector<actors::Submit> found_workspace();
  /// To send at once. Batches, and deliveries to several projects, need more under way than whims
  /// bring about.
  std::vector<actors::Submit> rush();
  actors::Submit wish(const rules::World& world);

 private:
  actors::Submit say(Proposal proposal, CardId card, const Author& author);
  CardId any_card(const rules::World& world);
  static Proposal launch(const std::string& goal, RouteChoice route);
  WorkspaceSettings any_workspace_settings();
  Settings any_project_settings();
  PolicyFlags any_flags();
  CardChanges any_changes(const rules::World& world);
  ScheduleChanges any_schedule();

  Proposal file(const rules::World& world);
  Proposal administer(const rules::World& world);
  Proposal answer(const rules::Card& card);
  Proposal meddle(const rules::World& world, const rules::Card& card);
  Proposal save_file(const rules::World& world);
  actors::Submit work_on_branch(const rules::Card& card);
  actors::Submit act_as_agent(const rules::Card& card);

  Dice& dice_;
  FakeEffects& effects_;
  ProjectId projects_ = 0;
  std::size_t commands_ = 0;
  std::size_t whims_ = 0;  // Among a hundred wishes.
};

}  // namespace grid::test
