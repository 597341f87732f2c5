
#include "effects/git/crypt.hpp"
#include "effects/git/own_state/parts.hpp"
#include "effects/pattern.hpp"
#include "effects/process/beneath.hpp"
#include "effects/process/environment.hpp"

namespace grid::git {
namespace {

/// Any other may hold a login under a name that nobody could foresee.
constexpr std::array harmless_sections = {
    "add",       "advice", "am",     "apply",   "author",  "blame",  "branch",    "checkout",
    "committer", "core",   "diff",   "feature", "fetch",   "filter", "gitflow",   "grep",
    "hooks",     "i18n",   "index",  "init",    "lfs",     "log",    "merge",     "pull",
    "push",      "rebase", "remote", "safe",    "secrets", "status", "submodule", "extensions"};

constexpr std::array harmless_keys = {"user.name", "user.email", "user.useconfigonly",
                                      "commit.cleanup"};

/// They name a login, a program of the user's desktop, or a place that differs inside.
constexpr std::array dropped_names = {
    "askpass",     "attributesfile", "bare",          "editor",       "excludesfile", "fsmonitor",
    "gitproxy",    "gpgsign",        "hookspath",     "pager",        "proxy",        "pushoption",
    "receivepack", "refstorage",     "storage",       "serveroption", "sshcommand",   "templatedir",
    "uploadpack",  "worktree",       "worktreeconfig"};

bool is_harmless(const Setting& setting) {
  if (contains(harmless_keys, setting.key)) return true;
  return contains(harmless_sections, setting.section()) &&
         !contains(dropped_names, setting.name()) &&
         !looks_like_credential(setting.name(), setting.value);
}

}  // namespace

std::string without_login(std::string url) {
  static const RE2 login(R"(\b((?i:https?|ftps?)://)[^/\s]*@)", RE2::Latin1);
  static const RE2 query(R"(\b((?i:https?)://[^\s?]*)\?\S*)", RE2::Latin1);
  RE2::GlobalReplace(&url, login, "\\1");
  RE2::GlobalReplace(&url, query, "\\1");
  return url;
}

std::vector<Setting> harmless_settings(const Config& config, Scope scope) {
  std::vector<Setting> kept;
  for (Setting setting : config.settings) {
    if (setting.scope != scope) continue;
    setting.key = without_login(setting.key);
    setting.value = without_login(setting.value);
    if (is_harmless(setting)) kept.push_back(std::move(setting));
  }
  do_without_crypt_keys(kept);
  // The key stays outside, whatever the system's settings ask for.
  for (const char* key : {"commit.gpgSign", "tag.gpgSign"})
    kept.push_back({.key = key, .value = "false"});
  // With the refs of a copy, git would take much for garbage, and only waste time on it.
  if (scope == Scope::repository) kept.push_back({.key = "gc.auto", .value = "0"});
  return kept;
}

fs::path global_folder(const Environment& variables) {
  const fs::path named = value_of(variables, "XDG_CONFIG_HOME");
  return (named.empty() ? fs::path(value_of(variables, "HOME")) / ".config" : named) / "git";
}

Result<> copy_global_settings(const Repo& repo, const Config& config, const fs::path& tree,
                              const fs::path& copy) {
  GRID_TRY(make_folder(copy));
  std::vector<Setting> settings = harmless_settings(config, Scope::user);
  for (const auto& [key, name] :
       {std::pair{"core.excludesfile", "ignore"}, std::pair{"core.attributesfile", "attributes"}}) {
    fs::path file = config.path(repo, key);
    if (file.empty()) file = global_folder(repo.environment) / name;
    if (file.is_relative() || is_within(file.lexically_normal(), tree)) {
      settings.push_back({.key = key, .value = file});  // A run may have put a link there.
    } else if (is_file(file)) {
      GRID_TRY(copy_beneath(file, copy, name));
    }
  }
  return write_beneath(copy, "config", config_text(settings));
}

}  // namespace grid::git
