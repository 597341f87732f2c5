// Detached worktrees, for tests and merges.

#include "effects/git/parts/kept_out.hpp"
#include "effects/git/parts/nested.hpp"
#include "effects/git/parts/refs.hpp"
#include "effects/git/worktree.hpp"

namespace grid::git {
namespace {

bool is_scratch(const Site& site) {
  return site.sound && site.claim == Claim{};
}

/// Is there from before a worktree is added until it is claimed. After a crash between the two, it
/// would otherwise pass for someone else's, and be kept for ever.
fs::path intent_for(const fs::path& path) {
  return path.string() + ".adding";
}

void drop_intent(const fs::path& path) {
  std::error_code ignored;
  fs::remove(intent_for(path), ignored);
}

Result<Site> add_scratch(const Repo& repo, const fs::path& path, const std::string& commit) {
  GRID_TRY(make_folder(path.parent_path()));
  GRID_TRY(replace_file(intent_for(path), ""));
  Result<Site> site = add_worktree(repo, path, {}, commit);
  if (site) drop_intent(path);
  return site;
}

Result<Site> survey_scratch(const Repo& repo, const fs::path& path) {
  Site site = GRID_TRY(survey(repo, path));
  if (site.sound && !site.claim && is_there(intent_for(site.path))) {
    GRID_TRY(record_claim(site, {}));
  }
  drop_intent(site.path);
  if (!site.claim || site.claim->branch.empty()) return site;
  return refused("not_scratch", path.string() + " is a card's worktree, not a scratch one");
}

/// What a job left in it goes, but a nested repository is nobody's to delete: that is moved aside.
Result<> remove_scratch(const Repo& repo, const Site& site) {
  if (!is_scratch(site)) return vacate(repo, site);
  return require_no_nested_work(repo, site) ? demolish(site) : vacate(repo, site);
}

}  // namespace

Result<> open_scratch(const Repo& repo, const fs::path& path, const std::string& commit) {
  Site site = GRID_TRY(survey_scratch(repo, path));
  const std::string wanted = GRID_TRY(full_id(repo, commit));
  if (!is_scratch(site) || resolve(repo, site.path, "HEAD").value_or("") != wanted) {
    GRID_TRY(remove_scratch(repo, site));
    site = GRID_TRY(add_scratch(repo, site.path, wanted));
  } else if (is_furnished(site)) {
    return {};
  }
  return furnish(repo, site);
}

Result<> close_scratch(const Repo& repo, const fs::path& path) {
  const Site site = GRID_TRY(survey_scratch(repo, path));
  clear_rubble(site.path);
  const bool is_foreign = !site.registered() || (site.sound && !site.claim);
  if (is_foreign) return {};
  return remove_scratch(repo, site);
}

}  // namespace grid::git
