#include "effects/sandbox/sandbox.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "effects/sandbox/places.hpp"
#include "events/text.hpp"

namespace grid::sandbox {
namespace {

using Arguments = std::vector<std::string>;

/// A folder that a workspace has only as it is seen from inside.
constexpr const char* mark_name = "in-the-sandbox";

/// With no capabilities not even root can undo a mount, and with its own processes alone in sight
/// a program can reach no other's files or variables. The supervisor still sees the whole tree.
const Arguments foundation = {"--ro-bind",    "/",     "/",          "--dev", "/dev",
                              "--proc",       "/proc", "--cap-drop", "ALL",   "--unshare-pid",
                              "--unshare-ipc"};

/// Through these a program could have a command run outside.
constexpr std::array service_sockets = {"/run/docker.sock", "/run/podman/podman.sock",
                                        "/run/containerd/containerd.sock", "/run/systemd/private",
                                        "/run/dbus/system_bus_socket"};

fs::path door_of(const Home& home) {
  return home.daemon() / "door";
}

/// Empty if it does not exist.
fs::path real(const fs::path& path) {
  std::error_code missing;
  return path.is_absolute() ? fs::canonical(path, missing) : fs::path();
}

/// How a path looks from inside. At one path the later of these wins.
enum class View { temporary, shown, writable, readable, hidden, shut };

/// A map is in the order in which mounts must be made: a folder before all that it holds.
class Views {
 public:
  void add(const fs::path& path, View view) {
    const fs::path place = real(path);
    if (place.empty() || place == "/") return;
    View& known = views_.try_emplace(place, view).first->second;
    known = std::max(known, view);
  }

  /// If a temporary folder covers `path`, shows the whole entry of that folder that holds it:
  /// programs need what is installed beside them.
  void uncover(const fs::path& path) {
    for (const fs::path& spelling : {path.lexically_normal(), real(path)}) {
      for (fs::path entry = spelling; entry.has_relative_path(); entry = entry.parent_path()) {
        const auto above = views_.find(entry.parent_path());
        const bool is_covered = above != views_.end() && above->second == View::temporary;
        if (is_covered && entry.has_filename() && !real(entry).empty()) {
          views_.try_emplace(entry, View::shown);
        }
      }
    }
  }

  void add_mounts(Arguments& arguments) const {
    for (const auto& [path, view] : views_) {
      if (view == View::temporary || view == View::hidden) {
        arguments.insert(arguments.end(), {"--tmpfs", path});
      } else {
        arguments.insert(arguments.end(), {view == View::writable ? "--bind" : "--ro-bind",
                                           view == View::shut ? "/dev/null" : path, path});
      }
    }
  }

  /// Last, since mounts inside them need folders to be made.
  void seal_hidden(Arguments& arguments) const {
    for (const auto& [path, view] : views_) {
      if (view == View::hidden) arguments.insert(arguments.end(), {"--remount-ro", path});
    }
  }

 private:
  std::map<fs::path, View> views_;
};

/// The daemon of another workspace would take a run of this one for its user.
void hide_workspaces(Views& views, const Home& home) {
  views.add(home.folder(), View::hidden);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(home.root, ignored)) {
    const Home other{home.root, entry.path().filename()};
    if (is_there(other.log()) && is_there(other.daemon())) views.add(entry.path(), View::hidden);
  }
}

void uncover_what_it_needs(Views& views, const Program& program, const Bounds& bounds) {
  views.uncover(program_folder());
  views.uncover(bounds.home.folder());
  for (const fs::path& path : bounds.readable) views.uncover(path);
  for (const char* name : {"HOME", "PATH"}) {
    if (!program.environment.contains(name)) continue;
    for (const std::string_view path : split(program.environment.at(name), ':'))
      views.uncover(path);
  }
}

/// Outside, Grid's git trusts .git, and in the user's own checkout Grid reads its settings.
void guard_folder(Views& views, const fs::path& folder, const Home& home) {
  const fs::path top = real(folder);
  std::vector<fs::path> trusted = {top / ".git"};
  if (!is_within(top, real(home.folder())))
    trusted.insert(trusted.end(), {top / ".grid", top / ".claude"});
  for (const fs::path& path : trusted) {
    // A link that a run has left could lead to what is hidden.
    if (real(path) == path) views.add(path, View::readable);
  }
}

Views views_for(const Program& program, const Bounds& bounds) {
  Views views;
  for (const fs::path folder : {"/tmp", "/var/tmp"}) views.add(folder, View::temporary);
  views.add(fmt::format("/run/user/{}", ::getuid()), View::temporary);
  uncover_what_it_needs(views, program, bounds);
  for (const char* socket : service_sockets) views.add(socket, View::shut);

  hide_workspaces(views, bounds.home);
  for (const fs::path& path : browser_profiles(program.environment))
    views.add(path, View::temporary);
  views.add(bounds.home.cards(), View::readable);
  for (const fs::path& path : package_caches(program.environment)) views.add(path, View::writable);
  for (const fs::path& path : bounds.writable) views.add(path, View::writable);
  for (const fs::path& path : bounds.readable) {
    // A program may be given the repository's own checkout to work in.
    if (real(path) != real(program.folder)) views.add(path, View::readable);
  }
  views.add(program.folder, bounds.may_write_folder ? View::writable : View::readable);
  guard_folder(views, program.folder, bounds.home);
  return views;
}

Failure no_sandbox(std::string_view reason) {
  return failed("no_sandbox", fmt::format("the sandbox cannot start: {}", reason),
                "install bubblewrap and allow it user namespaces, or go without: "
                "`gridctl config set accounts.NAME.sandbox off`");
}

/// Returns bubblewrap's command line, up to the program's own.
Result<Arguments> try_out(Arguments arguments, const Environment& daemon) {
  const std::string path = daemon.contains("PATH") ? daemon.at("PATH") + ":" : "";
  const auto bubblewrap = find_program("bwrap", path + "/usr/bin:/bin");
  if (!bubblewrap) return no_sandbox("bubblewrap is not installed");
  arguments.insert(arguments.begin(), *bubblewrap);
  arguments.emplace_back("--");

  Program trial{.argv = arguments, .folder = "/"};
  trial.argv.insert(trial.argv.end(), {"/bin/sh", "-c", ":"});
  const Result<Finished> tried = run_to_end(trial);
  if (!tried) return no_sandbox(tried.error().message);
  if (!tried->ok()) return no_sandbox(shorten(one_line(tried->err), 300));
  return arguments;
}

}  // namespace

Result<Program> confine(Program program, const Bounds& bounds, const Environment& daemon) {
  const Home& home = bounds.home;
  GRID_TRY(make_folder(door_of(home)));
  const fs::path inside = real(home.folder());
  const Views views = views_for(program, bounds);
  Arguments arguments = foundation;
  views.add_mounts(arguments);
  arguments.insert(arguments.end(), {"--ro-bind", door_of(home), inside / home.daemon().filename(),
                                     "--dir", inside / mark_name, "--chdir", program.folder});
  views.seal_hidden(arguments);

  arguments = GRID_TRY(try_out(std::move(arguments), daemon));
  program.argv.insert(program.argv.begin(), arguments.begin(), arguments.end());
  program.environment["TMPDIR"] = "/tmp";
  return program;
}

Result<> check_machine(const Environment& daemon) {
  GRID_TRY(try_out(foundation, daemon));
  return {};
}

Result<> open_door(const Home& home) {
  GRID_TRY(make_folder(door_of(home)));
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(home.daemon(), ignored)) {
    if (!entry.is_socket(ignored)) continue;
    const fs::path second_name = door_of(home) / entry.path().filename();
    fs::remove(second_name, ignored);
    if (::link(entry.path().c_str(), second_name.c_str()) != 0) {
      return system_failure("let sandboxed runs reach the daemon");
    }
  }
  return {};
}

bool is_inside(const Home& home) {
  return is_there(home.folder() / mark_name);
}

}  // namespace grid::sandbox
