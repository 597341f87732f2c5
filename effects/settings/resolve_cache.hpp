#pragma once
// What merged layers come to with every default, worked out again only when they have changed.

#include <map>
#include <memory>
#include <mutex>

#include "effects/settings/file_cache.hpp"
#include "effects/settings/listing.hpp"

namespace grid::settings {

struct InForce {
  Resolved resolved;
  ListingText listing;
};

/// Thread-safe.
class ResolveCache {
 public:
  /// The last answer is kept for each `owner`: a project's name, or none for the workspace.
  std::shared_ptr<const InForce> resolve(const std::string& owner, Layer layer,
                                         const FilePointer& workspace);

 private:
  struct Known {
    Layer layer;
    FilePointer workspace;
    std::shared_ptr<const InForce> in_force;
  };

  std::mutex mutex_;
  std::map<std::string, Known> known_;
};

}  // namespace grid::settings
