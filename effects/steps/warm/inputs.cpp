#include "effects/steps/warm/inputs.hpp"

#include <fcntl.h>

#include <algorithm>

#include "effects/git/call.hpp"
#include "effects/platform/watching.hpp"
#include "effects/process/child.hpp"
#include "effects/settings/detect.hpp"
#include "events/support/digest.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::warm {
namespace {

/// The user's other programs need watches too.
constexpr std::size_t most_watches = 8000;

Paths names_but_git(const fs::path& folder) {
  Paths names = names_in(folder);
  std::erase(names, ".git");
  return names;
}

std::string digest_of_names(const Paths& names) {
  return sha256({"folder", git::join_with_nul(names)});
}

std::string digest_of_file(const fs::path& path) {
  const Result<Fd> file = open_file(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  struct stat status {};
  if (!file || ::fstat(file->get(), &status) != 0) return "unreadable";
  std::string digest = (status.st_mode & S_IXUSR) != 0 ? "program" : "file";
  for (std::string part; !(part = read_all(file->get(), limits::mib).value_or("")).empty();)
    digest = sha256({digest, part});
  return digest;
}

/// Package managers open these, and list the folders around them, whatever else is there.
bool is_always_read(std::string_view path) {
  return file_name(path).starts_with('.') || is_dependency_file(file_name(path));
}

}  // namespace

Result<Listing> list_tree(const fs::path& tree) {
  Listing listing;
  GRID_TRY(walk(tree, names_but_git(tree), [&](const std::string& path, const struct stat& status) {
    using enum fs::file_type;
    listing[path] = S_ISDIR(status.st_mode) ? directory : regular;
    if (S_ISLNK(status.st_mode)) listing[path] = symlink;
    return Onward::enter;
  }));
  return listing;
}

std::string digest_at(const fs::path& tree, const std::string& path) {
  std::error_code gone;
  switch (kind_of_file(tree / path)) {
    case fs::file_type::regular:
      return digest_of_file(tree / path);
    case fs::file_type::symlink:
      return sha256({"link", fs::read_symlink(tree / path, gone).native()});
    case fs::file_type::directory:
      return digest_of_names(names_but_git(tree / path));
    default:
      return "missing";
  }
}

bool has_inputs(const fs::path& tree, const std::vector<SetUpInput>& inputs) {
  return std::all_of(inputs.begin(), inputs.end(), [&](const SetUpInput& input) {
    return digest_at(tree, input.path) == input.digest;
  });
}

InputWatch::InputWatch(fs::path tree, const Listing& before)
    : tree_(std::move(tree)), before_(before), watches_(os::open_watches()) {
  Result<os::Pipe> pipe = os::make_pipe();
  if (!pipe || !watches_ || !add_watches()) {
    watches_ = Fd();
    return;
  }
  is_complete_ = true;
  farewell_ = std::move(*pipe);
  listener_ = std::jthread([this](const std::stop_token& stop) { listen(stop); });
}

bool InputWatch::add_watches() {
  Paths folders{""};
  for (const auto& [path, kind] : before_) {
    if (kind == fs::file_type::directory) folders.push_back(path + "/");
  }
  if (folders.size() > most_watches) return false;
  for (const std::string& folder : folders) {
    const std::optional<int> watch = os::watch_opening(watches_, tree_ / folder);
    if (!watch) return false;
    folders_[*watch] = folder;
  }
  return true;
}

void InputWatch::listen(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    await_readable({watches_.get(), farewell_.read.get()}, Instant::max());
    take_changes();
  }
}

void InputWatch::take_changes() {
  for (const os::Change& change : os::read_changes(watches_)) {
    const bool is_read = change.kind == os::Change::Kind::read;
    if (change.kind != os::Change::Kind::changed && !is_read) {
      is_complete_ = false;
    } else if (change.name.empty()) {
      // Many programs open a folder only to come back to it.
      if (is_read) listed_.insert(folders_[change.watch]);
    } else if (const auto found = before_.find(folders_[change.watch] + change.name);
               found != before_.end() && found->second == fs::file_type::regular) {
      opened_.insert(found->first);
    }
  }
}

void InputWatch::end() {
  if (!listener_.joinable()) return;
  listener_.request_stop();
  farewell_.write = Fd();
  listener_.join();
  take_changes();
  watches_ = Fd();
}

/// Those in which a new file might have been read too. Nearly every program lists the root, so
/// that counts only for its own files.
std::set<std::string> InputWatch::searched_folders() const {
  std::set<std::string> searched;
  for (const std::string& path : opened_) {
    if (is_always_read(path)) continue;
    if (!contains(path, '/')) searched.insert("");
    for (std::size_t at = path.find('/'); at != std::string::npos; at = path.find('/', at + 1))
      searched.insert(path.substr(0, at + 1));
  }
  std::erase_if(searched, [&](const std::string& folder) { return !listed_.contains(folder); });
  return searched;
}

Result<std::vector<SetUpInput>> InputWatch::inputs() const {
  if (!is_complete_) return failed("unwatched", "not all that it read could be seen");
  std::vector<SetUpInput> inputs;
  for (const auto& [path, kind] : before_) {
    // The system does not say through which link a file was reached.
    if (kind == fs::file_type::symlink || opened_.contains(path))
      inputs.push_back({path, digest_at(tree_, path)});
  }
  for (const std::string& folder : searched_folders()) {
    Paths names = names_but_git(tree_ / folder);
    std::erase_if(names, [&](const std::string& name) { return !before_.contains(folder + name); });
    inputs.push_back({folder.empty() ? "./" : folder, digest_of_names(names)});
  }
  return inputs;
}

}  // namespace grid::warm
