#include "effects/runners/remote/courier/packing.hpp"

#include <algorithm>
#include <climits>

#include "effects/process/environment.hpp"
#include "effects/runners/remote/worker/layout.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

bool is_a_commits_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_plain_name(const fs::path& name) {
  return !name.empty() && name != "." && name != ".." && lower_ascii(name.native()) != ".git";
}

}  // namespace

Result<> send_commits(Link& link, const RemoteOrder& order, const WorkerGreeting& worker) {
  if (!worker.needs_commits) return {};
  const fs::path bundle = fs::absolute(layout::bundle_name);
  Program git{{"git", "bundle", "create", "--quiet", bundle, "--ignore-missing", "HEAD"},
              order.folder,
              own_environment()};
  git.deadline = std::chrono::hours(1);
  for (const NamedCommit& ref : order.tree->refs) git.argv.push_back(ref.name);
  for (const std::string_view commit : lines_of(worker.commits)) {
    if (is_a_commits_id(commit)) git.argv.push_back("^" + std::string(commit));
  }
  git.argv.emplace_back("--");
  git.environment["LC_ALL"] = "C";
  const Finished made = GRID_TRY(run_to_end(git));
  if (made.err.find("empty bundle") != std::string::npos) return {};  // It has a later commit.
  if (!made.ok())
    return failed("git_failed", "no bundle can be made: " + one_line(tail_of(made.err, 300)));
  const Result<> sent =
      send_file(link, bundle, fs::path(layout::jobs) / order.id / layout::bundle_name);
  remove_file(bundle);
  return sent.and_then([&] { return link.send(Cue::files_end); });
}

Result<> send_tree_files(Link& link, const RemoteOrder& order) {
  for (const std::string& name : order.tree->files) {
    const fs::path file = fs::path(order.folder) / name;
    // Where a link has replaced a folder, the old paths lead to any file of the user's.
    const bool is_in_the_tree = real_path(file.parent_path()) == file.parent_path();
    GRID_TRY(is_in_the_tree ? send_file(link, file, file)
                            : link.send(FilePiece{file, FileShape::gone}));
  }
  return link.send(Cue::files_end);
}

Result<> send_cargo(Link& link, const RemoteOrder& order) {
  const auto is_other_cargo = [&](const fs::path& path) {
    return std::any_of(order.cargo.begin(), order.cargo.end(),
                       [&](const Cargo& cargo) { return cargo.path == path; });
  };
  for (const Cargo& cargo : order.cargo) {
    for (const fs::path& inner : files_below(cargo.source)) {
      if (!inner.empty() && is_other_cargo(cargo.path / inner)) continue;
      GRID_TRY(send_file(link, below(cargo.source, inner), below(cargo.path, inner)));
    }
  }
  return link.send(Cue::files_end);
}

Result<Destination> way_home(const RemoteOrder& order, const fs::path& path) {
  std::vector<Cargo> places = order.cargo;
  std::erase_if(places, [](const Cargo& cargo) { return !cargo.returns; });
  if (order.kind == RemoteKind::writer || order.kind == RemoteKind::tests)
    places.push_back({order.folder, order.folder});
  const Cargo* innermost = nullptr;
  for (const Cargo& place : places) {
    if (!path.native().starts_with(place.path + "/")) continue;
    if (innermost == nullptr || place.path.size() > innermost->path.size()) innermost = &place;
  }
  const fs::path inner =
      innermost == nullptr ? "" : path.native().substr(innermost->path.size() + 1);
  if (innermost == nullptr || !inner.is_relative() || inner.empty() ||
      path.native().size() >= PATH_MAX || contains(path.native(), '\0') ||
      !std::all_of(inner.begin(), inner.end(), is_plain_name)) {
    return refused("bad_path", "it sent a file that it may not write: " +
                                   shorten(printable(path.native()), 200));
  }
  return Destination{innermost->source, inner};
}

}  // namespace grid::remote
