#pragma once

#include "effects/cards/report.hpp"
#include "effects/context/effects.hpp"
#include "effects/context/workspace_context.hpp"
#include "effects/git/worktree.hpp"

namespace grid {

/// All that the effect of one intent works with: the card as it was then, its repository, and a
/// folder in which the effect can leave notes for a repetition of itself.
class EffectContext {
 public:
  /// The card must have a live run or step.
  EffectContext(const WorkspaceContext& workspace, const rules::World& world, CardId card,
                TakeGitLease take_lease);
  /// Whoever uses its folder removes it.
  EffectContext(const WorkspaceContext& workspace, const rules::World& world,
                const rules::Operation& operation, TakeGitLease take_lease);
  /// For a request that only reads the card's repository.
  static EffectContext for_reading(const WorkspaceContext& workspace, rules::World world,
                                   CardId card);
  /// For the project's commands alone, under a card 0 that has the project's settings. Only one at
  /// a time may run any.
  static EffectContext for_project(const WorkspaceContext& workspace, rules::World world,
                                   ProjectId project);

  const WorkspaceContext& workspace() const { return workspace_; }
  const rules::World& world() const { return world_; }
  const rules::Card& card() const { return *card_; }
  const Settings& settings() const { return card().settings(); }
  const git::Repo& repo() const { return repo_; }

  /// Where it is, or else is to be.
  git::Worktree worktree() const;
  /// Where its run works: the worktree, a throwaway one for a role that judges the work, or an
  /// empty folder for one that must not see the code.
  fs::path working_folder() const;
  /// The branch that the work is for.
  const std::string& target() const;
  /// A place for a temporary worktree.
  fs::path scratch(std::string_view purpose) const;
  fs::path throwaway() const { return scratch("judged"); }
  /// Where else the project's code lies.
  std::vector<fs::path> checkouts_beside(const fs::path& folder) const;
  /// Makes a scratch worktree afresh, the first time that this intent asks under `name`.
  Result<> renew_scratch(const std::string& name, const fs::path& folder,
                         const std::string& commit) const;
  /// For the project's own commands, and under an agent's.
  Environment environment() const;
  /// Fails, with the code "no_environment", if a restart has lost a secret that belongs in it.
  Result<> require_environment() const;
  /// With all its credentials.
  Environments::Pointer project_environment() const {
    return workspace_.environments->of(repo_.root);
  }

  /// Tells this intent from any other, in any log.
  const std::string& token() const { return token_; }
  fs::path folder() const { return workspace_.card_folder(card_->id) / token_; }
  /// Removes what ended runs and the card's earlier intents left, whose outcomes are in the log by
  /// now.
  void clear_earlier_folders() const;
  /// What `find` gave the first time that this intent asked for `name`.
  Result<std::string> once(const std::string& name,
                           const std::function<Result<std::string>()>& find) const;

  /// Runs `act` in the repository's turn.
  template <class Act>
  auto writing(Act act) const {
    const auto turn = take_lease_();
    return act();
  }

  /// The plan that the card's work is held to. Empty if no planner made one.
  Result<Plan> plan() const;
  /// The same, with what its finished subcards were to provide and wire, and with the tests that
  /// they or its masterplan may change.
  Result<Plan> plan_with_subcards() const;
  /// One of the project's commands; empty if there is none. One that was erased is an error.
  Result<std::string> command(const std::optional<Blob>& command) const;

  Waits::Noted note_wait(Wait wait) const {
    return workspace_.waits->note(card_->id, std::move(wait));
  }
  /// Whether the workspace's disk or the repository's is full. If so it first waits for room, for
  /// some minutes or until `is_stopped`.
  bool has_met_a_full_disk(const std::function<bool()>& is_stopped) const;

 private:
  EffectContext(const WorkspaceContext& workspace, rules::World world,
                std::shared_ptr<const rules::Card> card, TakeGitLease take_lease,
                std::string token);

  const WorkspaceContext& workspace_;
  rules::World world_;
  std::shared_ptr<const rules::Card> card_;
  TakeGitLease take_lease_;
  git::Repo repo_;
  std::string token_;
};

/// Empty if no planner made one.
Result<Plan> plan_of(const WorkspaceContext& workspace, const rules::Card& planned);
/// The worktree that the card has.
git::Worktree worktree_of(const WorkspaceContext& workspace, const rules::Card& card);
const std::string& target_of(const rules::Card& card);
/// What its branch is called, unless that is taken.
std::string usual_branch(const rules::Card& card);

}  // namespace grid
