#pragma once
// Runs the trials that a rule asks for, each in a scratch worktree, unless its result is known.

#include "effects/steps/check/result_cache.hpp"
#include "effects/steps/commands.hpp"
#include "rules/proof/trial.hpp"

namespace grid {

/// The commit under test, and what it is compared with.
struct Range {
  std::string commit;
  std::string base;
};

/// All but the tree and the command that a result may depend on, as far as Grid knows of it.
Result<std::string> describe_set_up(const EffectContext& context);

/// A repetition of the step is given the same results in the same order, so it comes to the trial
/// that was under way and adopts its job.
class TrialRunner {
 public:
  enum class Mode {
    run,
    recall,  // Only records what an earlier attempt ran.
  };

  TrialRunner(const EffectContext& context, Commands& commands, std::stop_token stop, Range range,
              Mode mode = Mode::run);
  TrialRunner(const TrialRunner&) = delete;
  TrialRunner& operator=(const TrialRunner&) = delete;
  /// Removes its worktrees.
  ~TrialRunner();

  /// Asks `rule` again and again, running the trial that it wants each time, until it answers.
  template <class Rule,
            class Answer = typename std::invoke_result_t<Rule, rules::Trials>::value_type>
  Result<Answer> settle(Rule rule) {
    rules::Trials trials;
    for (;;) {
      rules::Pending<Answer> answer = rule(trials);
      if (answer) return std::move(*answer);
      TrialResult result = GRID_TRY(result_of(answer.error()));
      trials.add(std::move(answer.error()), std::move(result));
    }
  }

 private:
  enum class Start { warm_if_possible, cold };

  Result<TrialResult> result_of(const rules::Trial& trial);
  Result<Place> place_for(const rules::Trial& trial);
  Result<std::string> key_of(const rules::Trial& trial, const Place& place);
  Result<std::optional<TrialResult>> look_up(const rules::Trial& trial, const Place& place);
  Result<TrialResult> find_or_run(const rules::Trial& trial, const Place& place);
  Result<TrialResult> run_and_doubt(const rules::Trial& trial, const Place& place, Start start);
  Result<TrialResult> run(const rules::Trial& trial, const Place& place, Start start);
  std::string pace_key(const rules::Trial& trial) const;
  bool is_held_to_pace(const rules::Trial& trial) const;
  Invocation invocation_of(const rules::Trial& trial) const;
  Result<> prepare(const rules::Trial& trial, const Place& place, Start start);
  Result<bool> bring_to(const rules::Trial& trial, const Place& place, bool is_new);

  const EffectContext& context_;
  Commands& commands_;
  std::stop_token stop_;
  Range range_;
  Mode mode_;
  ResultCache cache_;
  const Time begun_ = now();
  int count_ = 0;
};

}  // namespace grid
