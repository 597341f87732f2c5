#include "effects/work/outside.hpp"

#include "effects/folder/card_folder.hpp"
#include "effects/work/agent_run.hpp"
#include "effects/work/step.hpp"

namespace grid {
namespace {

class RealOutside final : public Outside {
 public:
  RealOutside(const Site& site, CardFolder& folder) : site_(site), folder_(folder) {}

  std::shared_ptr<LiveRun> open_run(const rules::World& world, CardId card,
                                    GitTurn git_turn) override {
    return open_agent_run(Bench(site_, world, card, std::move(git_turn)));
  }

  Proposal perform(const rules::World& world, CardId card, GitTurn git_turn,
                   std::stop_token stop) override {
    return Step(Bench(site_, world, card, std::move(git_turn)), std::move(stop)).perform();
  }

  void show(const rules::World& world, CardId card) override { folder_.show(world, card); }

 private:
  const Site& site_;
  CardFolder& folder_;
};

}  // namespace

std::unique_ptr<Outside> make_outside(const Site& site, CardFolder& folder) {
  return std::make_unique<RealOutside>(site, folder);
}

}  // namespace grid
