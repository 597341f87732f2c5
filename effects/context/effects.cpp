#include "effects/context/effects.hpp"

#include "effects/context/whereabouts.hpp"
#include "effects/runs/agent_run.hpp"
#include "effects/steps/merge/batch.hpp"
#include "effects/steps/operations.hpp"
#include "effects/steps/step.hpp"

namespace grid {
namespace {

class RealEffects final : public Effects {
 public:
  RealEffects(const WorkspaceContext& workspace, std::vector<Projection*> projections)
      : workspace_(workspace), projections_(std::move(projections)) {}

  std::shared_ptr<LiveRun> open_run(const rules::World& world, CardId card,
                                    TakeGitLease take_lease) override {
    return open_agent_run({workspace_, world, card, with_its_wait(card, std::move(take_lease))});
  }

  Proposal perform(const rules::World& world, CardId card, TakeGitLease take_lease,
                   std::stop_token stop) override {
    return perform_step({workspace_, world, card, with_its_wait(card, std::move(take_lease))},
                        std::move(stop));
  }

  std::vector<Proposal> merge(const std::vector<StepOrder>& batch,
                              TakeGitLease take_lease) override {
    std::vector<QueuedMerge> merges;
    for (const StepOrder& order : batch) {
      merges.push_back(
          {{workspace_, order.world, order.card, with_its_wait(order.card, take_lease)},
           order.stop});
    }
    return merge_batch(std::move(merges));
  }

  Proposal operate(const rules::World& world, const rules::Operation& operation,
                   TakeGitLease take_lease) override {
    return perform_operation(workspace_, world, operation, take_lease);
  }

  Result<> find_repository(const rules::World& world, ProjectId project) override {
    return require_repository(workspace_, world, project);
  }

  std::vector<Projection*> projections() override { return projections_; }

 private:
  TakeGitLease with_its_wait(CardId card, TakeGitLease take_lease) const {
    return [waits = workspace_.waits, card, take_lease = std::move(take_lease)] {
      const Waits::Noted waiting = waits->note(card, {"waiting for its turn at git"});
      return take_lease();
    };
  }

  const WorkspaceContext& workspace_;
  const std::vector<Projection*> projections_;
};

}  // namespace

std::unique_ptr<Effects> make_effects(const WorkspaceContext& workspace,
                                      std::vector<Projection*> projections) {
  return std::make_unique<RealEffects>(workspace, std::move(projections));
}

}  // namespace grid
