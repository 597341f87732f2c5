#pragma once
// A step is a function from its intent to facts. What follows from them is for the rules.

#include "effects/steps/commands.hpp"

namespace grid {

/// Performs the card's step, and proposes EndStep. Blocks.
Proposal perform_step(EffectContext context, std::stop_token stop);

/// With the facts that the step has found so far.
struct StepContext : EffectContext {
  StepContext(EffectContext context, std::stop_token stop)
      : EffectContext(std::move(context)), stop(std::move(stop)) {}
  StepContext(const StepContext&) = delete;
  StepContext& operator=(const StepContext&) = delete;

  const StepStarted& intent() const { return card().step->intent; }
  void report(Obstacle obstacle, Note detail);
  void warn(const std::string& words, std::string_view quotation = {});

  const std::stop_token stop;
  EndStep facts;
  Blobs blobs;
  Commands commands{*this, stop, facts.commands, blobs};
};

// The parts of `perform_step`, for steps that are performed together.

Result<> begin_step(StepContext& step);
/// Never throws.
Result<> work_on_step(StepContext& step, const std::function<Result<>()>& work);
Proposal conclude_step(StepContext& step, const Result<>& done);

}  // namespace grid
