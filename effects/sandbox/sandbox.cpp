#include "effects/sandbox/sandbox.hpp"

#include <unistd.h>

#include <atomic>

#include "effects/platform/paths.hpp"
#include "effects/process/handover.hpp"
#include "effects/process/layers.hpp"
#include "effects/sandbox/cure.hpp"
#include "effects/sandbox/mounts.hpp"
#include "effects/sandbox/network/proxy/order.hpp"
#include "effects/sandbox/packages.hpp"
#include "events/support/text.hpp"

namespace grid::sandbox {
namespace {

/// With no capabilities not even root can undo a mount, and with its own processes alone in sight
/// a program can reach no other's files or variables. The supervisor still sees the whole tree.
const Arguments foundation = {"--dev",      "/dev", "--proc",        "/proc",
                              "--cap-drop", "ALL",  "--unshare-pid", "--unshare-ipc"};

fs::path sockets_folder(const Home& home) {
  return home.daemon() / "door";
}

Failure no_sandbox(std::string_view reason) {
  return failed("no_sandbox", "the sandbox cannot start: " + shorten(one_line(reason), 300),
                cure_for(reason));
}

/// Bubblewrap's command line, up to the program's own.
Result<Arguments> command_for(const Arguments& root, const Arguments& binds,
                              const Environment& daemon) {
  const auto bubblewrap = find_program("bwrap", value_of(daemon, "PATH") + ":/usr/bin:/bin");
  if (!bubblewrap) return no_sandbox("bubblewrap is not installed");
  Arguments command{*bubblewrap};
  command.insert(command.end(), root.begin(), root.end());
  command.insert(command.end(), foundation.begin(), foundation.end());
  command.insert(command.end(), binds.begin(), binds.end());
  command.emplace_back("--");
  return command;
}

Result<Arguments> plain_command(const Environment& daemon) {
  return command_for({"--ro-bind", "/", "/"}, {}, daemon);
}

Arguments under_layers(Arguments layers, const Arguments& command) {
  layers.insert(layers.begin(), {os::program_folder() / supervisor_name, std::string(layers_mode)});
  layers.emplace_back("--");
  layers.insert(layers.end(), command.begin(), command.end());
  return layers;
}

Result<> try_out(Arguments command) {
  command.insert(command.end(), {"/bin/sh", "-c", ":"});
  const Result<Finished> tried = run_to_end({.argv = std::move(command), .folder = "/"});
  if (!tried) return no_sandbox(tried.error().message);
  GRID_TRY(require_start(tried->err));
  if (!tried->ok()) return no_sandbox(tried->err);
  return {};
}

/// A system may grant namespaces to bubblewrap and to no other program.
Layering layering_here(const Environment& daemon) {
  static std::atomic<bool> has_worked = false;
  const auto try_under_layers = [](const Arguments& plain) {
    return try_out(under_layers({}, plain));
  };
  if (!has_worked && plain_command(daemon).and_then(try_under_layers)) has_worked = true;
  return has_worked ? Layering::possible : Layering::impossible;
}

/// The daemon's socket, and the mark by which gridctl knows where it is.
void add_sockets(Arguments& binds, const Home& home) {
  const fs::path inside = real_path(home.folder());
  binds.insert(binds.end(), {"--ro-bind", sockets_folder(home), inside / home.daemon().filename(),
                             "--dir", inside / home.mark().filename()});
}

}  // namespace

Result<Program> confine(Program program, const Bounds& bounds, const Environment& daemon,
                        Trial trial) {
  GRID_TRY(make_folder(sockets_folder(bounds.home)));
  GRID_TRY(make_folder(bounds.own_home));
  GRID_TRY(copy_npm_settings(bounds, program.environment));
  const View view = view_for(bounds, program.environment);
  Mounts mounts = GRID_TRY(prepare_mounts(view, bounds.own_home, layering_here(daemon)));
  add_sockets(mounts.binds, bounds.home);
  const network::Enclosure enclosure =
      GRID_TRY(network::enclose(bounds.reach, program.environment));
  mounts.binds.insert(mounts.binds.end(), enclosure.options.begin(), enclosure.options.end());
  mounts.binds.insert(mounts.binds.end(), mounts.seals.begin(), mounts.seals.end());
  mounts.binds.insert(mounts.binds.end(), {"--remount-ro", "/", "--chdir", program.folder});

  Arguments command = GRID_TRY(command_for({}, mounts.binds, daemon));
  if (!mounts.layers.empty()) command = under_layers(std::move(mounts.layers), command);
  command.insert(command.begin(), enclosure.launcher.begin(), enclosure.launcher.end());
  if (trial == Trial::first) GRID_TRY(try_out(command));
  program.argv.insert(program.argv.begin(), command.begin(), command.end());
  for (const auto& [name, value] : enclosure.variables) program.environment[name] = value;
  program.environment["TMPDIR"] = "/tmp";
  return program;
}

Result<> require_start(std::string_view errors) {
  if (!errors.ends_with(network::not_started_line)) return {};
  errors.remove_suffix(network::not_started_line.size());
  return no_sandbox(trim(errors));
}

Result<> check_machine(const Environment& daemon) {
  return plain_command(daemon).and_then(try_out);
}

Result<> share_sockets(const Home& home) {
  GRID_TRY(make_folder(sockets_folder(home)));
  for (const fs::path& path : paths_in(home.daemon())) {
    if (kind_of_file(path) != fs::file_type::socket) continue;
    const fs::path second_name = sockets_folder(home) / path.filename();
    remove_file(second_name);
    if (::link(path.c_str(), second_name.c_str()) != 0)
      return system_failure("let sandboxed runs reach the daemon");
  }
  return {};
}

}  // namespace grid::sandbox
