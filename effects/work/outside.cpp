#include "effects/work/outside.hpp"

#include "effects/folder/card_folder.hpp"
#include "effects/work/agent_run.hpp"
#include "effects/work/listener.hpp"
#include "effects/work/step.hpp"

namespace grid {
namespace {

class RealOutside final : public Outside {
 public:
  RealOutside(const Site& site, CardFolder& folder, std::vector<Listener*> listeners)
      : site_(site), folder_(folder), listeners_(std::move(listeners)) {}

  std::shared_ptr<LiveRun> open_run(const rules::World& world, CardId card,
                                    GitTurn git_turn) override {
    return open_agent_run(Bench(site_, world, card, std::move(git_turn)), output_watch_);
  }

  Proposal perform(const rules::World& world, CardId card, GitTurn git_turn,
                   std::stop_token stop) override {
    return Step(Bench(site_, world, card, std::move(git_turn)), std::move(stop)).perform();
  }

  void show(const rules::World& /*world*/, CardId card) override { folder_.show(card); }

  void announce(const rules::World& world, const std::vector<Record>& records) override {
    for (Listener* listener : listeners_) listener->hear(world, records);
  }

 private:
  const Site& site_;
  CardFolder& folder_;
  std::vector<Listener*> listeners_;
  OutputWatch output_watch_;
};

}  // namespace

std::unique_ptr<Outside> make_outside(const Site& site, CardFolder& folder,
                                      std::vector<Listener*> listeners) {
  return std::make_unique<RealOutside>(site, folder, std::move(listeners));
}

}  // namespace grid
