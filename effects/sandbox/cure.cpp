#include "effects/sandbox/cure.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "effects/platform/paths.hpp"
#include "events/support/text.hpp"

namespace grid::sandbox {
namespace {

bool says_any(std::string_view reason, std::initializer_list<std::string_view> phrases) {
  return std::any_of(phrases.begin(), phrases.end(),
                     [&](std::string_view phrase) { return reason.find(phrase) != reason.npos; });
}

bool is_set_to(const fs::path& root, std::string setting, std::string_view value) {
  std::replace(setting.begin(), setting.end(), '.', '/');
  return trim(read_file(root / "proc/sys" / setting).value_or("")) == value;
}

bool is_a_container(const fs::path& root) {
  return is_there(root / ".dockerenv") || is_there(root / "run/.containerenv") ||
         is_there(root / "run/systemd/container") || is_there(root / "run/secrets/kubernetes.io");
}

std::string turn_on(std::string_view setting) {
  return fmt::format(
      "user namespaces are off; turn them on with `echo {} | sudo tee "
      "/etc/sysctl.d/99-userns.conf && sudo sysctl --system`",
      setting);
}

/// As packaging/apparmor.d/grid, but for wherever these programs are. A process gets its profile
/// when it starts, so the daemon must start again.
std::string load_profile() {
  const std::string name = os::program_folder() == "/usr/bin" ? "grid" : "grid-local";
  const std::string profile = fmt::format(
      R"(abi <abi/4.0>, profile {} "{}/{{gridd,grid-supervisor}}" flags=(unconfined) {{ userns, }})",
      name, os::program_folder().native());
  return fmt::format(
      "AppArmor allows user namespaces only to programs with a profile; give Grid one with `echo "
      "{0} | sudo tee /etc/apparmor.d/{1} && sudo apparmor_parser -r /etc/apparmor.d/{1} && "
      "gridctl server stop`",
      shell_quoted(profile), name);
}

}  // namespace

std::string cure_for(std::string_view reason, const fs::path& root) {
  if (says_any(reason, {"not installed"}))
    return "install it, as with `sudo apt install bubblewrap`";
  if (says_any(reason, {"execvp"}))
    return "check that the program runs, and add what it needs to the account's `readable`";
  // AppArmor lets a namespace be made, and then refuses all that is done in it.
  if (says_any(reason, {"uid map: Permission denied", "RTM_NEWADDR"})) return load_profile();
  if (!says_any(reason, {"namespace", "not permitted", "Permission denied", "No permission"}))
    return "fix that";
  if (is_set_to(root, "user.max_user_namespaces", "0"))
    return turn_on("user.max_user_namespaces=15000");
  if (is_set_to(root, "kernel.unprivileged_userns_clone", "0"))
    return turn_on("kernel.unprivileged_userns_clone=1");
  if (is_a_container(root)) {
    return "this container must allow user namespaces; with Docker, start it with `--security-opt "
           "seccomp=unconfined --security-opt apparmor=unconfined --security-opt "
           "systempaths=unconfined`";
  }
  if (is_set_to(root, "kernel.apparmor_restrict_unprivileged_userns", "1")) return load_profile();
  return "allow bubblewrap to make user namespaces";
}

Error with_way_out(Error error, const std::string& account) {
  if (error.code != "no_sandbox") return error;
  error.hint += fmt::format("{}let agents run any command as you: `gridctl config set {} off`",
                            error.hint.empty() ? "" : "; or else ",
                            shell_quoted("accounts." + account + ".sandbox"));
  return error;
}

}  // namespace grid::sandbox
