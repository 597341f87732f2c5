// The systemd user unit that keeps a workspace's daemon running.

#include "cli/setup/service.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>

#include "cli/client/daemon.hpp"
#include "cli/commands/commands.hpp"
#include "cli/commands/server.hpp"
#include "cli/render/json.hpp"
#include "cli/setup/packaged.hpp"
#include "events/home.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::cli {
namespace {

/// One word of a unit file, which systemd takes as it is.
std::string unit_word(std::string_view text) {
  std::string word = "\"";
  for (const char character : text) {
    if (character == '%') {
      word += "%%";
    } else if (character == '"' || character == '\\' || (character >= 0 && character < ' ')) {
      word += fmt::format("\\x{:02x}", character);
    } else {
      word += character;
    }
  }
  return word + '"';
}

std::string instance_of(std::string_view workspace) {
  std::string name;
  for (const unsigned char byte : workspace) {
    const bool is_plain = std::isalnum(byte) != 0 || byte == '-' || byte == '_' || byte == '.';
    name += is_plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return name;
}

struct Unit {
  Home home;
  std::string name;
  fs::path folder;

  static Result<Unit> of_this_workspace() {
    const Home home = GRID_TRY(Home::from_environment());
    fs::path settings = own_variable("XDG_CONFIG_HOME");
    if (!settings.is_absolute()) settings = fs::path(own_variable("HOME")) / ".config";
    if (!settings.is_absolute()) return bad_input("no_home", "HOME is not set", "set it");
    return Unit{home, fmt::format("gridd@{}.service", instance_of(home.workspace)),
                settings / "systemd/user"};
  }

  fs::path file() const { return folder / name; }
  std::string home_line() const {
    return fmt::format("Environment={}\n", unit_word("GRID_HOME=" + home.root.string()));
  }
  /// Two homes may each have a workspace of this name.
  bool serves_another_home() const {
    const auto text = read_file(file());
    return text && text->find(home_line()) == std::string::npos;
  }
  bool is_enabled() const {
    return is_there(folder / "default.target.wants" / name) && !serves_another_home();
  }

  /// The packaged unit, with this gridd, this workspace, and the PATH that finds the agents.
  std::string text() const {
    return fmt::format("{}\n# From `gridctl server enable`.\nExecStart=\nExecStart={}\n{}",
                       packaged::unit, unit_word(gridd_program().native()), home_line()) +
           fmt::format("Environment={}\nEnvironment={}\n",
                       unit_word("GRID_WORKSPACE=" + home.workspace),
                       unit_word("PATH=" + own_variable("PATH")));
  }
};

/// What it prints goes to standard error.
Result<> systemctl(std::vector<std::string> words) {
  words.insert(words.begin(), {"systemctl", "--user"});
  std::vector<char*> argv;
  for (std::string& word : words) argv.push_back(word.data());
  argv.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  std::signal(SIGCHLD, SIG_DFL);
  pid_t pid = 0;
  const int problem = ::posix_spawnp(&pid, argv[0], &actions, nullptr, argv.data(), environ);
  ::posix_spawn_file_actions_destroy(&actions);
  int ending = -1;
  while (problem == 0 && ::waitpid(pid, &ending, 0) < 0 && errno == EINTR) {
  }
  if (ending == 0) return {};
  return failed("no_systemd",
                fmt::format("`{}` {}", join(words, " "), problem == 0 ? "failed" : "is not there"),
                "this needs a systemd user session; without one, have `gridctl server start` run "
                "at boot, as from a crontab's @reboot");
}

Result<Unit> own_unit() {
  const Unit unit = GRID_TRY(Unit::of_this_workspace());
  if (!unit.serves_another_home()) return unit;
  return refused("unit_taken",
                 fmt::format("{} is not for {}", unit.file().string(), unit.home.root.string()),
                 "remove that file, or use another GRID_WORKSPACE");
}

Result<> hand_over(const Unit& unit) {
  GRID_TRY(make_folder(unit.folder));
  GRID_TRY(replace_file(unit.file(), unit.text()));
  GRID_TRY(systemctl({"daemon-reload"}));
  GRID_TRY(systemctl({"enable", unit.name}));
  GRID_TRY(systemctl({"restart", unit.name}));
  if (await_daemon(unit.home)) return {};
  return failed("daemon_failed", "the unit is on, but its daemon does not come up",
                "see why with: journalctl --user --unit " + unit.name);
}

Exit report(Context& context, const Unit& unit, bool is_enabled, std::string_view text) {
  return context.answer_with(
      json_object({{"enabled", is_enabled ? "true" : "false"}, {"unit", json_string(unit.name)}}),
      text);
}

}  // namespace

void warn_unless_enabled(Context& context) {
  const auto unit = Unit::of_this_workspace();
  if (unit && unit->is_enabled()) return;
  context.console.warn(
      "this card fires only while the daemon runs, and nothing starts that after a reboot; "
      "`gridctl server enable` sees to it");
}

Result<Exit> enable_server(Context& context) {
  const Unit unit = GRID_TRY(own_unit());
  GRID_TRY(systemctl({"daemon-reload"}));  // Nothing is stopped where there is no systemd.
  const ServerStatus before = GRID_TRY(stop_daemon(context, {}));
  const Result<> handed = hand_over(unit);
  // Or its agents would finish with nobody to take their cards on.
  if (!handed && before.running) context.client.call<ServerStatus>(ServerStatusRequest{});
  GRID_TRY(handed);
  return report(
      context, unit, true,
      fmt::format("{0} runs the daemon now, and from each login on.\n"
                  "  To have it run while you are logged out: loginctl enable-linger\n"
                  "  A restart loses the secrets of each project's shell. Give it those "
                  "that all may use, such as an API key, with: systemctl --user edit {0}\n",
                  unit.name));
}

Result<Exit> disable_server(Context& context) {
  const Unit unit = GRID_TRY(own_unit());
  if (!unit.is_enabled()) return report(context, unit, false, unit.name + " is not on.\n");
  GRID_TRY(systemctl({"disable", unit.name}));
  remove_file(unit.file());
  return report(context, unit, false,
                unit.name + " is off. A daemon that is running goes on until it is stopped.\n");
}

}  // namespace grid::cli
