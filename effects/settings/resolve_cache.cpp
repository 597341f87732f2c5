#include "effects/settings/resolve_cache.hpp"

#include "effects/settings/resolve.hpp"

namespace grid::settings {

std::shared_ptr<const InForce> ResolveCache::resolve(const std::string& owner, Layer layer,
                                                     const FilePointer& workspace) {
  const std::lock_guard lock(mutex_);
  Known& known = known_[owner];
  if (known.workspace != workspace || known.layer != layer) {
    const Layer full = with_defaults(layer, *workspace->reading);
    InForce in_force{settings::resolve(full), write_listing(list_of(full, *workspace->reading))};
    known = {std::move(layer), workspace, std::make_shared<const InForce>(std::move(in_force))};
  }
  return known.in_force;
}

}  // namespace grid::settings
