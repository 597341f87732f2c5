#include "effects/settings/moves.hpp"

#include <algorithm>

#include "effects/git/call.hpp"
#include "effects/settings/project_files.hpp"

namespace grid::settings {
namespace {

fs::path mark_of(const git::Repo& repo) {
  return fs::path(own_git_folder(repo)) / "grid-places";
}

/// The latest last. There are several since another workspace may not have heard of a move yet.
Words places_of(const git::Repo& repo) {
  return git::split_at_nul(read_file(mark_of(repo), file_bytes).value_or(""));
}

Result<> copy_settings(const fs::path& from, const fs::path& to) {
  GRID_TRY(make_folder(to));
  std::vector<std::string_view> names{stored_file, detected_file};
  for (const CheckoutFile& which : checkout_files) names.push_back(which.copy);
  for (const std::string_view name : names) {
    if (!is_there(from / name)) continue;
    GRID_TRY(replace_file(to / name, GRID_TRY(read_file(from / name)), Durability::synced));
  }
  return {};
}

}  // namespace

Result<fs::path> follow_move(const Home& home, const git::Repo& repo) {
  const Words places = places_of(repo);
  const auto last = std::find_if(places.rbegin(), places.rend(), [&](const std::string& place) {
    return is_there(project_folder(home, place));
  });
  if (last == places.rend() || *last == repo.root.native()) return fs::path();
  GRID_TRY(copy_settings(project_folder(home, *last), project_folder(home, repo.root)));
  return fs::path(*last);
}

void mark_place(const git::Repo& repo) {
  Words places = places_of(repo);
  if (!places.empty() && places.back() == repo.root.native()) return;
  std::erase(places, repo.root.native());
  places.push_back(repo.root);
  std::ignore = replace_file(mark_of(repo), git::join_with_nul(places), Durability::synced);
}

}  // namespace grid::settings
