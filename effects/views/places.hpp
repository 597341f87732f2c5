#pragma once
// Where the views are kept.

#include "effects/views/shelf.hpp"
#include "effects/work/site.hpp"

namespace grid::views {

Place place_of(const rules::World& world, ProjectId project);
/// The folder that its policy names, unless a later mission has taken that over.
Place place_of(const rules::World& world, const rules::Card& mission);

/// Opens shelves, and asks git what it tracks only when its index has changed.
class Places {
 public:
  explicit Places(const Site& site) : site_(site) {}

  Result<Shelf> open(const rules::World& world, ProjectId project, const Place& place);

 private:
  struct Tracked {
    fs::file_time_type index_time;
    std::set<std::string> files;
  };

  const Site& site_;
  std::map<fs::path, Tracked> tracked_;
};

}  // namespace grid::views
