#include "effects/git/crypt.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "effects/git/parts/layout.hpp"
#include "effects/pattern.hpp"
#include "events/home.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

/// The name of its folder, and of the filter of its default key. Another's is "git-crypt-KEY".
constexpr std::string_view crypt_name = "git-crypt";

/// A file of the size that its encrypted version had, less the header, passes for that version. So
/// it does not look changed, and adding it stages no plain text.
constexpr const char* clean_without_key =
    R"sh(f=%f; [ "$(git cat-file -s ":0:$f" 2>/dev/null)" = $(($(wc -c <"$f") + 22)) ] && )sh"
    R"sh(exec git cat-file blob ":0:$f"; cat)sh";

using KeyNames = std::map<std::string, std::string>;  // By path.

/// Empty for another filter.
std::string key_of_filter(std::string_view filter) {
  if (filter == crypt_name) return "default";
  const std::string prefix = fmt::format("{}-", crypt_name);
  return filter.starts_with(prefix) ? std::string(filter.substr(prefix.size())) : "";
}

std::string key_of_setting(const Setting& setting) {
  const std::size_t first = setting.key.find('.') + 1;
  const std::size_t last = setting.key.rfind('.');
  if (last < first || (setting.section() != "filter" && setting.section() != "diff")) return {};
  return key_of_filter(std::string_view(setting.key).substr(first, last - first));
}

/// `call` is `git check-attr` with its options.
Result<KeyNames> keys_by_attributes(const Repo& repo, Call call, const Paths& paths) {
  call.arguments.insert(call.arguments.end(), {"-z", "--stdin", "filter"});
  call.input = join_with_nul(paths);
  const std::string answers = GRID_TRY(query(repo, call));
  const std::vector<std::string_view> fields = split(answers, '\0');
  KeyNames keys;
  for (std::size_t at = 0; at + 2 < fields.size(); at += 3) {
    if (std::string key = key_of_filter(fields[at + 2]); !key.empty())
      keys.emplace(fields[at], std::move(key));
  }
  return keys;
}

/// Spares all other projects three calls of git. A locked one shows only in its attributes.
bool may_use_git_crypt(const Repo& repo, const Paths& paths) {
  if (!crypt_keys(repo).empty()) return true;
  std::set<fs::path> seen;
  for (fs::path folder : paths) {
    while (!folder.empty() && seen.insert(folder.parent_path()).second) {
      folder = folder.parent_path();
      const fs::path file = repo.root / folder / ".gitattributes";
      if (is_file(file) &&
          read_file(file, limits::mib).value_or("").find(crypt_name) != std::string::npos)
        return true;
    }
  }
  return false;
}

}  // namespace

fs::path crypt_keys(const Repo& repo) {
  const fs::path git_folder = git_folder_of(repo.root);
  const fs::path keys = git_folder / crypt_name / "keys";
  return git_folder.empty() || paths_in(keys).empty() ? fs::path() : keys;
}

Result<> require_consent_to_decrypt(const Repo& repo) {
  if (crypt_keys(repo).empty()) return {};
  const Arguments consent{"config", "--type=bool", "--default=false", "grid.decrypt"};
  if (GRID_TRY(read_line(repo, repo.root, consent)) == "true") return {};
  return refused(
      "unlocked_with_git_crypt",
      "the repository is unlocked with git-crypt, so agents could read the files that it protects",
      fmt::format("allow that with `git -C {} config grid.decrypt true`, or run `git-crypt lock "
                  "--all` there; then retry",
                  shell_quoted(repo.root.native())));
}

Result<Arguments> options_with_crypt_keys(const Repo& repo) {
  Arguments options;
  const fs::path keys = crypt_keys(repo);
  if (keys.empty()) return options;
  const Config config = GRID_TRY(Config::of(repo, git_folder_of(repo.root)));
  for (const Setting& setting : config.settings) {
    const std::string key = key_of_setting(setting);
    if (key.empty() || (setting.name() != "smudge" && setting.name() != "clean")) continue;
    std::string file = shell_quoted((keys / key).native());
    RE2::GlobalReplace(&file, "%", "%%");
    options.insert(options.end(),
                   {"-c", fmt::format("{}={} --key-file={}", setting.key, setting.value, file)});
  }
  return options;
}

Result<> lend_crypt_keys(const Repo& repo, const fs::path& git_folder) {
  const fs::path keys = crypt_keys(repo);
  const fs::path link = git_folder / crypt_name;
  if (keys.empty() || is_there(link)) return {};
  // Relative, so that it still holds once the repository is moved.
  const fs::path target = keys.parent_path().lexically_relative(git_folder);
  if (::symlink(target.c_str(), link.c_str()) == 0) return {};
  return system_failure("create " + link.string());
}

void do_without_crypt_keys(std::vector<Setting>& settings) {
  std::erase_if(settings, [](const Setting& setting) {
    return !key_of_setting(setting).empty() && setting.name() != "clean";
  });
  for (Setting& setting : settings) {
    if (!key_of_setting(setting).empty()) setting.value = clean_without_key;
  }
}

bool is_encrypted(std::string_view content) {
  using namespace std::string_view_literals;
  return content.starts_with("\0GITCRYPT\0"sv);
}

Result<std::set<std::string>> meant_for_git_crypt(const Repo& repo, const std::string& commit,
                                                  const Paths& paths) {
  std::set<std::string> meant;
  if (!may_use_git_crypt(repo, paths)) return meant;
  // Before version 2.40, git reads a commit's attributes only from an index.
  const fs::path index = git_folder_of(repo.root) / ("grid-index-" + hex(random_bytes(8)));
  const auto with_index = [&](Arguments arguments) {
    arguments.insert(arguments.begin(),
                     {"-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"});
    return without_hooks({repo.root, std::move(arguments), "", {{"GIT_INDEX_FILE", index}}});
  };
  const Result<KeyNames> keys =
      query(repo, with_index({"read-tree", "--end-of-options", commit}))
          .and_then([&](const std::string& /*output*/) {
            return keys_by_attributes(repo, with_index({"check-attr", "--cached"}), paths);
          });
  remove_file(index);
  for (const auto& [path, key] : GRID_TRY(keys)) meant.insert(path);
  // The commit may be one of the card's, which has taken an attribute away.
  const Call in_checkout{repo.root, {"check-attr"}};
  for (const auto& [path, key] : GRID_TRY(keys_by_attributes(repo, in_checkout, paths)))
    meant.insert(path);
  return meant;
}

Result<std::set<std::string>> to_be_encrypted(const Repo& repo, const fs::path& checkout,
                                              const Paths& paths) {
  std::set<std::string> found;
  const fs::path keys = crypt_keys(repo);
  if (keys.empty() || paths.empty()) return found;
  for (const auto& [path, key] :
       GRID_TRY(keys_by_attributes(repo, {checkout, {"check-attr"}}, paths))) {
    if (is_there(keys / key)) found.insert(path);
  }
  return found;
}

Result<std::set<std::string>> decrypted_files(const Repo& repo) {
  if (crypt_keys(repo).empty()) return std::set<std::string>();
  return to_be_encrypted(repo, repo.root,
                         GRID_TRY(read_paths(repo, repo.root, {"ls-files", "-z"})));
}

}  // namespace grid::git
