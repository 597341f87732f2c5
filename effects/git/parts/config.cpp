#include "effects/git/parts/config.hpp"

#include <fmt/core.h>

namespace grid::git {
namespace {

Scope scope_named(std::string_view name) {
  if (name == "command") return Scope::command;
  return name == "local" || name == "worktree" ? Scope::repository : Scope::user;
}

std::string in_quotes(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
  }
  return quoted + '"';
}

}  // namespace

Result<Config> Config::of(const Repo& repo, const fs::path& git_folder) {
  constexpr std::string_view in_a_file = "file:";
  const Paths fields =
      GRID_TRY(read_paths(without_hook_context(repo), git_folder,
                          {"--git-dir=" + git_folder.string(), "--work-tree=.", "config", "--list",
                           "-z", "--show-scope", "--show-origin"}));
  Config config;
  for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
    const std::string& origin = fields[at + 1];
    const std::string& entry = fields[at + 2];
    const std::size_t end = entry.find('\n');
    config.settings.push_back(
        {.scope = scope_named(fields[at]),
         .file = origin.starts_with(in_a_file) ? git_folder / origin.substr(in_a_file.size()) : "",
         .key = entry.substr(0, end),
         .value = end == std::string::npos ? "true" : entry.substr(end + 1)});
  }
  return config;
}

std::string Config::value(std::string_view key) const {
  const auto last = std::find_if(settings.rbegin(), settings.rend(),
                                 [&](const Setting& setting) { return setting.key == key; });
  return last == settings.rend() ? "" : last->value;
}

fs::path Config::path(const Repo& repo, std::string_view key) const {
  const std::string text = value(key);
  return text.starts_with("~/") ? value_of(repo.environment, "HOME") + text.substr(1) : text;
}

std::string config_text(const std::vector<Setting>& settings) {
  std::string text;
  std::string heading;
  for (const Setting& setting : settings) {
    const std::size_t first = setting.key.find('.');
    const std::size_t last = setting.key.rfind('.');
    std::string own(setting.section());
    if (first != last) own += " " + in_quotes(setting.key.substr(first + 1, last - first - 1));
    if (std::exchange(heading, own) != own) text += fmt::format("[{}]\n", own);
    text += fmt::format("\t{} = {}\n", setting.name(), in_quotes(setting.value));
  }
  return text;
}

fs::path lfs_objects(const Repo& repo, const Config& config, const fs::path& common) {
  const fs::path storage = config.path(repo, "lfs.storage");
  return common / (storage.empty() ? "lfs" : storage) / "objects";
}

}  // namespace grid::git
