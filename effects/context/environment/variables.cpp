#include "effects/context/environment/variables.hpp"

#include <algorithm>

#include "effects/pattern.hpp"
#include "effects/process/environment.hpp"
#include "effects/settings/mask.hpp"
#include "events/home.hpp"
#include "events/support/digest.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

bool names_a_setting(const std::string& name) {
  static const RE2 by_its_ending(
      "(?i).*(?:DATABASE|DB|SCHEMA|HOST|HOSTS|PORT|ADDR|USER|NAME|EMAIL|ENV|ENVIRONMENT|MODE|LEVEL|"
      "PROFILE|REGION|ZONE|PROJECT|PROJECT_ID|NAMESPACE|CONTEXT|STAGE|TARGET|VERSION|TOOLCHAIN|"
      "HOME|DIR|DIRS|ROOT|PREFIX|PATH|FILE|CONFIG_GLOBAL|MODULE|MODEL|FLAGS|OPTS|OPTIONS|TIMEOUT|"
      "JOBS|URL|URI|ENDPOINT|PROXY|REGISTRY)");
  static const RE2 as_a_whole(
      R"(LANG|LANGUAGE|LC_\w+|TZ|SHELL|TERM|EDITOR|VISUAL|PAGER|CC|CXX|GOOS|GOARCH|GOPRIVATE|)"
      R"(KUBECONFIG|CONTAINER_CONNECTION|)"
      R"(GIT_SSH_COMMAND|GIT_CONFIG_(?:COUNT|KEY_\d+))");
  return full_match(name, by_its_ending) || full_match(name, as_a_whole);
}

bool is_a_switch(const std::string& value) {
  static const RE2 word("(?i)|0|1|true|false|yes|no|on|off");
  return full_match(value, word);
}

/// A socket or a key's file is no secret itself. The parts of a search path need not all exist.
bool is_a_path(const std::string& value) {
  const std::vector<std::string_view> parts = split(value, ':');
  const auto is_whole = [](std::string_view part) { return part.empty() || part.starts_with('/'); };
  const auto exists = [](std::string_view part) { return part.size() > 1 && is_there(part); };
  return std::all_of(parts.begin(), parts.end(), is_whole) &&
         std::any_of(parts.begin(), parts.end(), exists);
}

/// In other addresses a login with no password is mostly a token.
std::string without_database_user(std::string value) {
  static const RE2 user(R"(^((?:postgres|postgresql|mysql|mariadb)://)[\w-]+@)");
  RE2::Replace(&value, user, R"(\1)");
  return value;
}

}  // namespace

bool is_plainly_no_secret(const std::string& name, const std::string& value) {
  if (!check_text(name, "a name") || !check_text(value, "a value")) return false;
  if (is_a_switch(value) || (is_a_path(value) && !looks_like_credential("", value))) return true;
  if (looks_like_credential(name, value) || !names_a_setting(name)) return false;
  const std::string rest = without_database_user(value);
  return settings::mask_secrets(rest) == rest;
}

bool is_of_the_terminal(const std::string& name) {
  static const RE2 names(
      R"((?:TERM|SSH_|GPG_|TMUX|ZELLIJ|XDG_SESSION_|DBUS_|VSCODE_|KITTY_|KONSOLE_|ALACRITTY_|)"
      R"(WEZTERM_|GNOME_|VTE_|WT_|WSL_INTEROP|STARSHIP_|ATUIN_|DIRENV_|LS_COLORS|LESS)\w*|)"
      R"(COLORTERM|COLUMNS|LINES|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|WINDOWID|WINDOW|STY|PS1|)"
      R"(INVOCATION_ID|JOURNAL_STREAM|SYSTEMD_EXEC_PID|MANAGERPID)");
  return full_match(name, names);
}

bool is_of_the_user(const std::string& name) {
  static const RE2 names(
      R"(HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|XDG_\w+|SSL_CERT_(?:FILE|DIR)|)"
      R"((?i:(?:https?|all|no)_proxy))");
  return full_match(name, names);
}

std::string fingerprint_of(const Environment& variables) {
  static const std::string salt = random_bytes(32);
  std::string digests;
  for (const auto& [name, value] : variables) {
    if (is_of_the_terminal(name) || name.starts_with("GRID_")) continue;
    digests += sha256({name, "=", looks_like_credential(name, value) ? salt : "", value});
  }
  return sha256({digests});
}

}  // namespace grid
