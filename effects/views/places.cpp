#include "effects/views/places.hpp"

#include "effects/context/whereabouts.hpp"
#include "effects/git/parts/layout.hpp"
#include "events/support/text.hpp"

namespace grid::views {
namespace {

constexpr const char* grid_folder = ".grid";
constexpr const char* mission_list = ".mission-views";

/// Empty if it names none.
fs::path output_folder(const rules::World& world, const rules::Card& card) {
  if (!card.mission || card.mission->policy.output_dir.empty()) return {};
  const fs::path root = world.workspace().project(card.project).root;
  return (root / card.mission->policy.output_dir / "").lexically_normal().parent_path();
}

bool is_taken_over(const rules::World& world, CardId card, const fs::path& folder) {
  for (CardId later = card + 1; later <= world.last_card(); ++later) {
    if (output_folder(world, *world.peek(later)) == folder) return true;
  }
  return false;
}

}  // namespace

Place place_of(const rules::World& world, ProjectId project) {
  return {world.workspace().project(project).root, grid_folder, ".views"};
}

Place place_of(const rules::World& world, const rules::Card& mission) {
  const fs::path root = world.workspace().project(mission.project).root;
  const fs::path chosen = output_folder(world, mission);
  if (chosen.empty() || is_taken_over(world, mission.id, chosen)) {
    return {root, fs::path(grid_folder) / "daemon" / mission.mission->id, mission_list};
  }
  // A settings file may be someone else's, so what it names must not lead out of the project.
  if (is_within(chosen, root) || fs::path(mission.mission->policy.output_dir).is_relative()) {
    return {root, chosen.lexically_relative(root), mission_list};
  }
  const fs::path real = real_path(chosen);
  const fs::path anchor = is_within(real, root) ? root : real.root_path();
  return {anchor, real.lexically_relative(anchor), mission_list};
}

Result<ManagedFolder> Places::open(const rules::World& world, ProjectId project,
                                   const Place& place) {
  const fs::path root = world.workspace().project(project).root;
  if (place.anchor != root) return ManagedFolder::open(place, {});
  GRID_TRY(require_repository(workspace_, world, project));

  const fs::path asked = *place.folder.begin() == grid_folder ? grid_folder : place.folder;
  std::error_code ignored;
  const auto index_time = fs::last_write_time(git::git_folder_of(root) / "index", ignored);
  auto known = tracked_.find(root / asked);
  if (known == tracked_.end() || known->second.index_time != index_time) {
    const git::Repo repo = workspace_.repo_of(world, project);
    const std::string listing =
        GRID_TRY(git::read(repo, root, {"--literal-pathspecs", "ls-files", "-z", "--", asked}));
    Tracked tracked{index_time};
    for (const std::string_view file : split(listing, '\0')) tracked.files.emplace(file);
    known = tracked_.insert_or_assign(root / asked, std::move(tracked)).first;
  }
  return ManagedFolder::open(place, known->second.files);
}

}  // namespace grid::views
