#include "effects/recognizer/guards/secrets.hpp"

#include <fmt/core.h>

#include <cstring>

#include "effects/recognizer/read/words.hpp"
#include "events/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::size_t largest_secret_file = 256 * limits::kib;
constexpr std::size_t shortest_value = 8;
constexpr std::string_view way_out = "; it must be taken out of the branch's history";

const Pattern named_value =
    R"re((?i)(?:secret|token|passw|pass\b|pwd|key|credential|auth|salt|dsn|webhook)[\w.-]*["']?[ \t]*[=:][ \t]*)re"
    R"re((?:"([^"\n]+)"|'([^'\n]+)'|([^\s"',]+)))re";
const Pattern url_password = R"(://[^\s:/@]*:([^\s@/]+)@)";
/// A token by its look, under any name: a line of a key file, or a long run of random characters.
const Pattern long_token = R"((?m)(?:^|[=:"' ])([A-Za-z0-9+_-][A-Za-z0-9+/_-]{23,}))";
const Pattern stand_in =
    R"((?i)change[-_ ]?(?:me|this|it)|your[-_ ]|placeholder|xxxx|^[<$/.~]|\.(?:pem|json|key)$|)"
    R"(^https?://[^/]*(?:/[a-z0-9/._-]{0,24})?$|^(?:password|postgres|localhost)\d*$)";

bool has_any(std::string_view text, int (*is_of_class)(int)) {
  return std::any_of(text.begin(), text.end(),
                     [&](unsigned char character) { return is_of_class(character) != 0; });
}

bool is_distinctive(std::string_view value) {
  if (value.size() < shortest_value || stand_in.found_in(value)) return false;
  const bool has_digits = has_any(value, isdigit);
  if (!has_any(value, isalpha)) return has_digits && value.size() >= 16;
  return has_digits || value.size() >= (has_any(value, ispunct) ? 12 : 16);
}

std::vector<std::string_view> values_in(std::string_view text) {
  std::vector<std::string_view> values = named_value.all_in(text);
  for (const std::string_view password : url_password.all_in(text)) values.push_back(password);
  for (const std::string_view token : long_token.all_in(text)) {
    if (has_any(token, isdigit) && has_any(token, isupper) && has_any(token, islower)) {
      values.push_back(token);
    }
  }
  std::erase_if(values, [](std::string_view value) { return !is_distinctive(value); });
  return values;
}

/// Installed packages are copied too, and share files with anything.
std::uintmax_t size_if_private(const fs::path& root, const std::string& file) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(root / file, error);
  return error || is_vendored(file) ? 0 : size;
}

/// The copied files by the ids that git would give them.
Result<std::map<std::string, std::string>> objects_of(const git::Repo& repo,
                                                      std::vector<std::string> files) {
  constexpr std::size_t batch = 200;
  std::erase_if(
      files, [&](const auto& file) { return size_if_private(repo.root, file) < shortest_value; });
  std::map<std::string, std::string> objects;
  for (std::size_t first = 0; first < files.size(); first += batch) {
    git::Arguments arguments = {"hash-object", "--no-filters", "--"};
    for (std::size_t i = first; i < std::min(first + batch, files.size()); ++i)
      arguments.push_back(files[i]);
    const std::string output = GRID_TRY(ask_git(repo, arguments));
    std::size_t next = first;
    for (const std::string_view object : lines_of(output))
      objects.emplace(object, files.at(next++));
  }
  return objects;
}

/// A file as some commit of the branch wrote it.
struct Version {
  std::string commit;
  std::string path;
  std::string object;
};

/// Of a merge, only what it has from neither parent.
Result<std::vector<Version>> versions_in(const git::Repo& repo, const Case& subject) {
  static const Pattern written = R"(^:.*\b1[02]0\d{3} (?:\w{40,} )+?(\w{40,}) [A-Z]+$)";
  const std::string commits = GRID_TRY(ask_git(repo, {"rev-list", "--reverse", "--end-of-options",
                                                      subject.base + ".." + subject.commit, "--"}));
  std::vector<Version> versions;
  for (const std::string_view commit : lines_of(commits)) {
    const std::string listing =
        GRID_TRY(ask_git(repo, {"diff-tree", "-r", "-z", "-c", "--raw", "--root", "--no-commit-id",
                                "--no-renames", "--no-abbrev", std::string(commit), "--"}));
    const std::vector<std::string_view> fields = fields_of(listing);
    for (std::size_t at = 0; at + 1 < fields.size(); at += 2) {
      const std::string_view object = written.first_in(fields[at]);
      if (object.empty()) continue;
      versions.push_back({std::string(commit), std::string(fields[at + 1]), std::string(object)});
    }
  }
  return versions;
}

class Search {
 public:
  Search(const git::Repo& repo, const Diff& diff, const Secrets& secrets, Observations& seen)
      : repo_(repo), diff_(diff), secrets_(secrets), seen_(seen) {}

  void report(const Version& version, std::uint32_t line, std::string_view what) {
    if (!reported_.insert(version.path).second) return;
    seen_.push_back(
        {FindingKind::secret, version.path, line,
         fmt::format("commit {} holds {}{}", short_commit(version.commit), what, way_out)});
  }

  Result<> look_for_values(const Version& version) {
    if (secrets_.empty() || reported_.contains(version.path)) return {};
    const std::string text = GRID_TRY(text_of(version));
    for (const Secrets::Leak& leak : secrets_.found_in(text)) {
      if (GRID_TRY(is_on_base(leak.value))) continue;
      const std::string_view above = std::string_view(text).substr(0, leak.at);
      report(version, static_cast<std::uint32_t>(1 + std::count(above.begin(), above.end(), '\n')),
             fmt::format("a secret value from {} in this file", leak.file));
    }
    return {};
  }

 private:
  /// Of a huge file, as much as a command's output holds.
  Result<std::string> text_of(const Version& version) const {
    Finished finished = GRID_TRY(git::try_read(
        repo_, repo_.root, {"--no-replace-objects", "cat-file", "blob", version.object}));
    if (!finished.ok()) return failed("git_failed", "git cannot read " + version.path);
    return std::move(finished.out);
  }

  /// Read here rather than by `git grep`, whose arguments anyone could see.
  Result<bool> is_on_base(std::string_view value) {
    if (!on_base_) {
      on_base_.emplace();
      GRID_TRY(diff_.base.visit(diff_.base.at("."), [&](const Entry&, std::string_view text) {
        for (const Secrets::Leak& leak : secrets_.found_in(text)) on_base_->insert(leak.value);
      }));
    }
    return on_base_->contains(value);
  }

  const git::Repo& repo_;
  const Diff& diff_;
  const Secrets& secrets_;
  Observations& seen_;
  std::set<std::string> reported_;
  std::optional<std::set<std::string_view>> on_base_;
};

}  // namespace

Secrets Secrets::of(const fs::path& root, const std::vector<std::string>& files) {
  Secrets secrets;
  for (const std::string& file : files) {
    const std::uintmax_t size = size_if_private(root, file);
    if (size == 0 || size > largest_secret_file) continue;
    const auto text = read_file(root / file);
    if (!text) {
      secrets.unreadable_.push_back(file);
    } else if (text->find('\0') == std::string::npos) {
      for (const std::string_view value : values_in(*text))
        secrets.files_by_value_.emplace(value, file);
    }
  }
  return secrets;
}

std::vector<Secrets::Leak> Secrets::found_in(std::string_view text) const {
  std::vector<Leak> leaks;
  if (text.empty()) return leaks;
  for (const auto& [value, file] : files_by_value_) {
    const auto* at =
        static_cast<const char*>(::memmem(text.data(), text.size(), value.data(), value.size()));
    if (at != nullptr) leaks.push_back({value, file, static_cast<std::size_t>(at - text.data())});
  }
  return leaks;
}

Result<> find_secrets(const git::Repo& repo, const Case& subject, const Diff& diff,
                      const Secrets& secrets, Observations& seen) {
  if (subject.copied_files.empty()) return {};
  if (!secrets.unreadable().empty()) {
    return failed("unreadable", "cannot read " + join(secrets.unreadable(), ", "));
  }
  const std::set<std::string> paths(subject.copied_files.begin(), subject.copied_files.end());
  auto copies = GRID_TRY(objects_of(repo, subject.copied_files));
  for (const auto& [path, entry] : diff.base.entries()) copies.erase(entry.object);

  Search search(repo, diff, secrets, seen);
  const std::vector<Version> versions = GRID_TRY(versions_in(repo, subject));
  for (const Version& version : versions) {
    if (paths.contains(version.path)) {
      search.report(version, 0, "this file, which is private to the user's checkout");
    } else if (const auto copy = copies.find(version.object); copy != copies.end()) {
      search.report(version, 0, fmt::format("a copy of the private {} as this file", copy->second));
    } else {
      GRID_TRY(search.look_for_values(version));
    }
  }
  return {};
}

}  // namespace grid::recognizer
