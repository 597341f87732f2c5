#include "actors/desk/project_places.hpp"

namespace grid::actors {

std::shared_ptr<const ProjectPlace> ProjectPlaces::of(const rules::World& world,
                                                      ProjectId project) {
  const rules::ProjectEntry& entry = world.workspace().project(project);
  const rules::Project& state = *world.project(project);
  const std::lock_guard lock(mutex_);
  Known& known = known_[project];
  if (known.entry != entry || known.version != state.version) {
    ProjectPlace place{entry.name,
                       site_.repo_at(entry.root, state.path, state.settings.value_or(Settings{})),
                       state.trusted};
    known = {entry, state.version, std::make_shared<const ProjectPlace>(std::move(place))};
  }
  return known.place;
}

}  // namespace grid::actors
