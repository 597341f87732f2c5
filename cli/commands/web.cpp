// The board in a browser.

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <unistd.h>

#include "cli/commands/commands.hpp"
#include "cli/context.hpp"
#include "cli/syntax/values.hpp"
#include "events/home.hpp"

namespace grid::cli {
namespace {

Result<std::uint32_t> port_of(const Arguments& arguments) {
  const auto typed = arguments.value("port");
  if (!typed) return 0;
  if (const auto port = parse_positive(*typed, UINT16_MAX)) return *port;
  return bad_input("bad_port", "cannot read the port " + in_quotes(*typed),
                   "give a number from 1 to 65535");
}

/// Any user can read a command line, so the browser is given a private file that leads to `url`.
Result<fs::path> write_signpost(const std::string& url) {
  const fs::path file = GRID_TRY(Home::from_environment()).daemon() / "board.html";
  GRID_TRY(replace_file(file, fmt::format("<!doctype html>\n<title>Grid</title>\n"
                                          "<meta http-equiv=\"refresh\" content=\"0; url={0}\">\n"
                                          "<a href=\"{0}\">Open the board</a>\n",
                                          url)));
  return file;
}

/// Does not wait, since the opener may become the browser.
Result<> open_in_browser(const std::string& url) {
  std::string opener = "xdg-open";
  std::string file = GRID_TRY(write_signpost(url));
  const std::array<char*, 3> argv{opener.data(), file.data(), nullptr};
  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    ::posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
  }
  posix_spawnattr_t attributes;
  ::posix_spawnattr_init(&attributes);
  ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
  const int problem = ::posix_spawnp(nullptr, argv[0], &actions, &attributes, argv.data(), environ);
  ::posix_spawnattr_destroy(&attributes);
  ::posix_spawn_file_actions_destroy(&actions);
  if (problem == 0) return {};
  return failed("no_browser", "cannot start xdg-open, so open the address yourself");
}

}  // namespace

Result<Exit> open_board(Context& context) {
  const BoardRequest request{GRID_TRY(port_of(context.arguments))};
  const BoardAddress address = GRID_TRY(context.client.call<BoardAddress>(request));
  context.answer(address, address.url + "\n");
  if (context.arguments.is_on("no-open")) return Exit::done;
  if (const Result<> opened = open_in_browser(address.url); !opened) {
    context.console.warn(opened.error().message);
  }
  return Exit::done;
}

}  // namespace grid::cli
