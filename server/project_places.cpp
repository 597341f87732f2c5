#include "server/project_places.hpp"

namespace grid::server {

std::shared_ptr<const ProjectPlace> ProjectPlaces::of(const rules::World& world,
                                                      ProjectId project) {
  const rules::ProjectEntry& entry = world.workspace().project(project);
  const rules::Project& state = *world.project(project);
  const Environments::Pointer environment = workspace_.environments->of(entry.root);
  const std::lock_guard lock(mutex_);
  Known& known = known_[project];
  if (known.entry != entry || known.version != state.version || known.environment != environment) {
    ProjectPlace place{entry.name, workspace_.repo_of(world, project), state.trusted};
    known = {entry, state.version, environment,
             std::make_shared<const ProjectPlace>(std::move(place))};
  }
  return known.place;
}

}  // namespace grid::server
