#include "effects/steps/warm/walk.hpp"

#include <dirent.h>

#include <algorithm>
#include <memory>

namespace grid::warm {
namespace {

struct CloseListing {
  void operator()(DIR* listing) const { ::closedir(listing); }
};

/// With plain strings, since there may be a hundred thousand.
Result<Paths> list_folder(const std::string& folder) {
  const std::unique_ptr<DIR, CloseListing> listing(::opendir(folder.c_str()));
  if (!listing) return system_failure("list " + folder);
  Paths names;
  while (const dirent* entry = ::readdir(listing.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::sort(names.begin(), names.end());
  return names;
}

Result<> walk_from(const std::string& root, const std::string& path, const Visitor& visit) {
  const std::string whole = root + "/" + path;
  struct stat status {};
  if (::lstat(whole.c_str(), &status) != 0) return system_failure("look at " + whole);
  if (GRID_TRY(visit(path, status)) == Onward::skip || !S_ISDIR(status.st_mode)) return {};
  const std::string prefix = path + "/";
  for (const std::string& name : GRID_TRY(list_folder(whole)))
    GRID_TRY(walk_from(root, prefix + name, visit));
  return {};
}

}  // namespace

Result<> walk(const fs::path& root, const Paths& paths, const Visitor& visit) {
  for (const std::string& path : paths) GRID_TRY(walk_from(root.native(), path, visit));
  return {};
}

Paths names_in(const fs::path& folder) {
  return list_folder(folder).value_or(Paths());
}

}  // namespace grid::warm
