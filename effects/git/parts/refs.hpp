#pragma once
// Refs. Under refs/grid/<workspace id>/<card>/ an owner has:
//   branch/<name>        the commit that its branch was forked from; this is what makes it the
//   owner tip                  where that branch was last seen, should someone delete it
//   commits/<commit>     a pin
//   saved/<label>        the latest snapshot of that kind
//   candidates/<step>-*  what make_candidate answered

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
/// Empty if it is not among them.
std::string commit_of(const Refs& refs, std::string_view name);
/// Those that start with `prefix`, named without it.
Refs refs_under(const Refs& refs, std::string_view prefix);
/// The error names the branches that there are.
Result<Ref> find_branch(const Refs& refs, const std::string& branch);

/// The full id of a commit, as seen from `folder`.
Result<std::string> resolve(const Repo& repo, const fs::path& folder, const std::string& commit);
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

  Result<> apply(const Repo& repo) const;

 private:
  std::map<std::string, std::string> commands_;  // By ref, since git takes one for each.
};

}  // namespace grid::git
