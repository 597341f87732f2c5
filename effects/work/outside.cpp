#include "effects/work/outside.hpp"

#include <fmt/core.h>

#include "effects/work/agent_run.hpp"
#include "effects/work/card_view.hpp"
#include "effects/work/step.hpp"

namespace grid {
namespace {

class RealOutside final : public Outside {
 public:
  explicit RealOutside(const Site& site) : site_(site) {}

  std::shared_ptr<LiveRun> open_run(const rules::World& world, CardId card,
                                    GitTurn git_turn) override {
    return open_agent_run(Bench(site_, world, card, std::move(git_turn)));
  }

  Proposal perform(const rules::World& world, CardId card, GitTurn git_turn,
                   std::stop_token stop) override {
    return Step(Bench(site_, world, card, std::move(git_turn)), std::move(stop)).perform();
  }

  void show(const rules::World& world, CardId card) override {
    // The file is only a view, and the next change or start writes it again.
    const Result<> shown = write_card_file(site_, world, *world.card(card));
    if (!shown) complain(fmt::format("card {}: {}", card, shown.error().message));
  }

 private:
  const Site& site_;
};

}  // namespace

std::unique_ptr<Outside> make_outside(const Site& site) {
  return std::make_unique<RealOutside>(site);
}

}  // namespace grid
