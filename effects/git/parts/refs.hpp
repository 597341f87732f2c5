#pragma once
// Refs. Under refs/grid/<workspace id>/<card>/ an owner has:
//   branch/<name>        the commit that its branch was forked from; this marks it as the owner's
//   tip                  where that branch was last seen, should someone delete it
//   commits/<commit>     a pin
//   saved/<label>        the latest snapshot of that kind
//   candidates/<step>-*  what make_candidate answered
//   history              takes the place of pins and candidates once the worktree is closed

#include "effects/git/call.hpp"

namespace grid::git {

/// Ends in "/".
std::string refs_of(const Owner& owner);
std::string branch_ref(std::string_view branch);

struct Ref {
  std::string name;  // In full.
  std::string commit;
  std::string alias_of;  // Set if it is symbolic.
};
using Refs = std::vector<Ref>;

/// Takes the patterns and filters of `git for-each-ref`.
Result<Refs> list_refs(const Repo& repo, const Arguments& selection);
/// Only the refs `enough`, if all of them can be had without git; otherwise the whole selection.
Result<Refs> list_refs(const Repo& repo, const Arguments& selection,
                       const std::vector<std::string>& enough);
/// Empty if it is not among them.
std::string commit_of(const Refs& refs, std::string_view name);
/// Those that start with `prefix`, named without it.
Refs refs_under(const Refs& refs, std::string_view prefix);
/// The error names the branches that there are.
Result<Ref> find_branch(const Refs& refs, const std::string& branch);
Result<Ref> find_branch(const Repo& repo, const std::string& branch);

/// The full id of a commit, as seen from `folder`. Fails if there is no such commit.
Result<std::string> resolve(const Repo& repo, const fs::path& folder, const std::string& commit);
/// The same from the root, but a full id is taken on trust: for what git is about to be given.
Result<std::string> full_id(const Repo& repo, const std::string& commit);

/// Changes to Grid's own refs and branches, made together or not at all.
class Transaction {
 public:
  /// Fails if it exists.
  Transaction& create(const std::string& ref, const std::string& commit);
  Transaction& set(const std::string& ref, const std::string& commit);
  /// With `expected`, fails unless the ref is there.
  Transaction& remove(const std::string& ref, const std::string& expected = {});
  Transaction& pin(const Owner& owner, const std::string& commit);
  /// Pins it too.
  Transaction& save_as(const Owner& owner, std::string_view label, const std::string& commit);

  /// Runs no git if all is already so.
  Result<> apply(const Repo& repo) const;

 private:
  struct Command {
    std::string text;
    std::string needless_at;  // With the ref at this commit, there is nothing to do.
  };

  std::map<std::string, Command> commands_;  // By ref, since git takes one for each.
};

}  // namespace grid::git
