#include "effects/recognizer/guards/secrets.hpp"

#include <fmt/core.h>

#include "effects/git/screen/history.hpp"
#include "effects/git/screen/tokens.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::size_t largest_secret_file = 256 * limits::kib;
constexpr std::size_t shortest_value = 8;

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

Committed committed(const git::NewFile& file, Observation seen) {
  seen.reason = fmt::format(
      "commit {} holds {}; take it out of the files, and out of the branch's history if this is "
      "the user's checkout",
      short_commit(file.commit), seen.reason);
  return {file.commit, std::move(seen)};
}

Committed copied_secret(const git::NewFile& file, std::uint32_t line, std::string what) {
  return committed(file, {FindingKind::secret, file.path, line, std::move(what)});
}

/// Looks for the copied files and their values.
class Search {
 public:
  Search(const git::Repo& repo, const Tree& base, const Secrets& secrets)
      : repo_(repo), base_(base), secrets_(secrets) {}

  Result<> look_at(const git::NewFile& file, std::vector<Committed>& leaks) {
    if (secrets_.empty()) return {};
    const std::string text = GRID_TRY(text_of(file));
    for (const Secrets::Leak& leak : secrets_.found_in(text)) {
      if (GRID_TRY(is_on_base(leak.value))) continue;
      const std::string_view above = std::string_view(text).substr(0, leak.at);
      const auto line =
          static_cast<std::uint32_t>(1 + std::count(above.begin(), above.end(), '\n'));
      leaks.push_back(
          copied_secret(file, line, fmt::format("a secret value from {} in this file", leak.file)));
      break;
    }
    return {};
  }

 private:
  /// Of a huge file, as much as a command's output holds.
  Result<std::string> text_of(const git::NewFile& file) const {
    Finished finished = GRID_TRY(git::try_read(
        repo_, repo_.root, {"--no-replace-objects", "cat-file", "blob", file.object}));
    if (!finished.ok()) return failed("git_failed", "git cannot read " + file.path);
    return std::move(finished.out);
  }

  /// Read here rather than by `git grep`, whose arguments anyone could see.
  Result<bool> is_on_base(std::string_view value) {
    if (!on_base_) {
      on_base_.emplace();
      GRID_TRY(base_.visit(base_.at("."), [&](const Entry&, std::string_view text) {
        for (const Secrets::Leak& leak : secrets_.found_in(text)) on_base_->insert(leak.value);
      }));
    }
    return on_base_->contains(value);
  }

  const git::Repo& repo_;
  const Tree& base_;
  const Secrets& secrets_;
  std::optional<std::set<std::string_view>> on_base_;
};

Result<std::vector<Committed>> find_copies(const git::Repo& repo, const Case& subject,
                                           const Secrets& secrets,
                                           const std::vector<git::NewFile>& files) {
  std::vector<Committed> leaks;
  if (subject.copied_files.empty()) return leaks;
  const std::set<std::string> paths(subject.copied_files.begin(), subject.copied_files.end());
  const Tree base = GRID_TRY(Tree::of(repo, subject.base));
  auto copies = GRID_TRY(objects_of(repo, subject.copied_files));
  for (const auto& [path, entry] : base.entries()) copies.erase(entry.object);

  const git::Paths accepted = GRID_TRY(git::accepted_paths(repo));
  Search search(repo, base, secrets);
  for (const git::NewFile& file : files) {
    if (git::any_names(accepted, file.path)) continue;
    // One that git-crypt has decrypted is tracked, and may change.
    if (paths.contains(file.path) && base.find(file.path) == nullptr) {
      leaks.push_back(copied_secret(file, 0, "this file, which is private to the user's checkout"));
    } else if (const auto copy = copies.find(file.object); copy != copies.end()) {
      leaks.push_back(copied_secret(
          file, 0, fmt::format("a copy of the private {} as this file", copy->second)));
    } else {
      GRID_TRY(search.look_at(file, leaks));
    }
  }
  return leaks;
}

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

Result<std::vector<Committed>> find_unwanted(const git::Repo& repo, const Case& subject,
                                             const Secrets& secrets) {
  git::NewFiles written = GRID_TRY(git::files_written_between(repo, subject.base, subject.commit));
  written.named = subject.named;
  std::vector<Committed> found = GRID_TRY(find_copies(repo, subject, secrets, written.files));
  for (const git::Unwanted& one : GRID_TRY(git::sift(repo, written))) {
    const bool is_secret = one.why.kind == git::Nuisance::secret;
    found.push_back(committed(one.file, {is_secret ? FindingKind::secret : FindingKind::junk,
                                         one.why.place, one.line, std::string(one.why.what)}));
  }

  std::map<std::string, std::size_t> ages;
  // The oldest first.
  const std::string messages = GRID_TRY(ask_git(
      repo, {"log", "-z", "--reverse", "--topo-order", "--no-show-signature", "--format=%H %B",
             "--end-of-options", subject.base + ".." + subject.commit, "--"}));
  for (const std::string_view message : fields_of(messages)) {
    const std::string commit(message.substr(0, message.find(' ')));
    ages.emplace(commit, ages.size());
    for (const git::Token& token : git::tokens_in(message)) {
      const std::string reason =
          fmt::format("the message of commit {} holds {}", short_commit(commit), token.what);
      found.push_back({commit, {.kind = FindingKind::secret, .reason = reason}});
    }
  }
  std::stable_sort(found.begin(), found.end(), [&](const Committed& one, const Committed& other) {
    return ages.at(one.commit) < ages.at(other.commit);
  });
  std::set<std::pair<FindingKind, std::string>> said;
  std::erase_if(found, [&](const Committed& one) {
    return !said.emplace(one.seen.kind, one.seen.file).second;
  });
  return found;
}

}  // namespace grid::recognizer
