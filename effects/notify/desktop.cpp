#include "effects/notify/desktop.hpp"

#include <absl/strings/str_replace.h>

#include "effects/process/environment.hpp"
#include "events/support/text.hpp"

namespace grid::notify {
namespace {

using Argv = std::vector<std::string>;

/// A notification's body is markup, and notify-send reads backslashes in it too.
std::string escaped(std::string_view text) {
  return absl::StrReplaceAll(escape_markup(text), {{"\\", "\\\\"}});
}

/// The best first. The names are those of the freedesktop.org sound theme.
std::vector<Argv> players_for(Notification kind) {
  const std::string sound = kind == Notification::complete ? "complete" : "message";
  const std::string file = "/usr/share/sounds/freedesktop/stereo/" + sound + ".oga";
  return {{"canberra-gtk-play", "--id", sound}, {"pw-play", file}, {"paplay", file}};
}

bool succeeds(const Argv& argv, const Environment& environment) {
  const auto finished = run_to_end({.argv = argv,
                                    .folder = "/",
                                    .environment = inheritable(environment, {"XAUTHORITY"}),
                                    .deadline = std::chrono::seconds(5)});
  return finished && finished->ok();
}

}  // namespace

void tell_desktop(const Notice& notice, const Environment& environment) {
  if (value_of(environment, "DISPLAY").empty() && value_of(environment, "WAYLAND_DISPLAY").empty())
    return;
  if (notice.ways.desktop) {
    succeeds({"notify-send", "--app-name=Grid", "--", one_line(notice.headline()),
              escaped(notice.message())},
             environment);
  }
  if (!notice.ways.sound) return;
  for (const Argv& player : players_for(notice.kind)) {
    if (succeeds(player, environment)) return;
  }
}

}  // namespace grid::notify
