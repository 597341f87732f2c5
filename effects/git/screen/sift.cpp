#include "effects/git/screen/sift.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <map>
#include <set>

#include "effects/git/crypt.hpp"
#include "effects/git/screen/tokens.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

constexpr std::uintmax_t largest_file = 10 * limits::mib;
constexpr std::string_view too_large = "a file of over 10 MiB";
constexpr std::string_view in_plain_text =
    "a file for git-crypt that git would store in plain text, for lack of its key or attribute";
constexpr std::string_view encrypted_twice = "a file that git-crypt would encrypt a second time";
constexpr std::uintmax_t largest_pointer = 200;

using Suspects = std::vector<Unwanted>;
using Sizes = std::map<std::string, std::uintmax_t>;

/// Of the files and folders among `paths` that one of the commits holds.
Result<Sizes> sizes_in(const Repo& repo, const std::vector<std::string>& commits,
                       std::set<std::string> paths) {
  // Git reads a line for each.
  std::erase_if(paths, [](const std::string& path) { return path.find('\n') != path.npos; });
  Sizes sizes;
  for (const std::string& commit : commits) {
    Call call{repo.root, {"--no-replace-objects", "cat-file", "--batch-check=%(objectsize)"}};
    for (const std::string& path : paths) call.input += commit + ":" + path + "\n";
    const std::string answers = GRID_TRY(query(repo, call));
    auto path = paths.begin();
    for (const std::string_view answer : lines_of(answers)) {
      if (path == paths.end()) break;
      if (const auto size = parse_count(answer)) sizes[*path] = std::max(sizes[*path], *size);
      ++path;
    }
  }
  return sizes;
}

class Sieve {
 public:
  Sieve(const Repo& repo, const NewFiles& offer) : repo_(repo), offer_(offer) {}

  Result<Suspects> run() {
    GRID_TRY(sift_by_name());
    GRID_TRY(sift_by_size_and_privacy());
    GRID_TRY(sift_by_content());
    GRID_TRY(sift_by_encryption());
    Suspects unwanted;
    for (auto& [file, found] : found_) unwanted.push_back(std::move(found));
    if (unwanted.empty()) return unwanted;
    const Paths accepted = GRID_TRY(accepted_paths(repo_));
    std::erase_if(unwanted, [&](const auto& one) { return any_names(accepted, one.file.path); });
    return unwanted;
  }

 private:
  using Doubts = std::map<const NewFile*, Suspicion>;

  Result<> sift_by_name() {
    Paths paths;
    for (const NewFile& file : offer_.files) paths.push_back(file.path);
    const std::vector<std::optional<Suspicion>> suspicions = junk_among(paths);
    Doubts doubts;
    for (std::size_t at = 0; at < paths.size(); ++at) {
      if (!suspicions[at]) continue;
      doubts.emplace(&offer_.files[at], *suspicions[at]);
      judged_by_name_.insert(&offer_.files[at]);
    }
    return keep_unless_meant(doubts);
  }

  Result<> sift_by_size_and_privacy() {
    Doubts doubts;
    for (const NewFile& file : offer_.files) {
      if (found_.contains(&file)) continue;
      if (const auto suspicion = private_by_name(file.path)) {
        doubts.emplace(&file, *suspicion);
      } else if (file.size > largest_file) {
        doubts.emplace(&file, Suspicion{Nuisance::junk, file.path, too_large});
      }
    }
    return keep_unless_meant(doubts);
  }

  Result<> sift_by_content() {
    std::vector<const NewFile*> files;
    for (const NewFile& file : offer_.files) {
      const auto found = found_.find(&file);
      const bool is_read = found == found_.end() ? file.size <= largest_file
                                                 : found->second.why.kind == Nuisance::junk &&
                                                       file.size <= largest_pointer;
      if (is_read) files.push_back(&file);
    }
    Doubts doubts;
    GRID_TRY(offer_.read(files, [&](const NewFile& file, std::string_view content) -> Result<> {
      if (content.starts_with("version https://git-lfs.github.com/")) found_.erase(&file);
      look_for_tokens(file, content);
      const std::optional<Suspicion> suspicion = junk_by_content(file.path, content);
      if (suspicion && !judged_by_name_.contains(&file)) doubts.emplace(&file, *suspicion);
      return {};
    }));
    return keep_unless_meant(doubts);
  }

  /// A secret is in its place where git-crypt encrypts it, and nothing else may be there.
  Result<> sift_by_encryption() {
    if (offer_.bases.empty()) return {};
    Paths paths;
    for (const NewFile& file : offer_.files) paths.push_back(file.path);
    const auto meant = GRID_TRY(meant_for_git_crypt(repo_, offer_.bases.front(), paths));
    const bool is_unlocked = !crypt_keys(repo_).empty();
    std::vector<const NewFile*> files;
    for (const NewFile& file : offer_.files) {
      const auto found = found_.find(&file);
      const bool is_suspect = found != found_.end();
      if (file.size == 0 || (is_suspect && found->second.why.kind != Nuisance::secret)) continue;
      const bool is_meant = meant.contains(file.path);
      const bool will_be_encrypted = offer_.to_be_encrypted.contains(file.path);
      if (file.size <= largest_file) {
        if (is_meant || will_be_encrypted || (is_suspect && is_unlocked)) files.push_back(&file);
      } else if (is_meant && !will_be_encrypted && file.object.empty()) {
        note_plain_text(file);
      }
    }
    return offer_.read(files, [&](const NewFile& file, std::string_view content) -> Result<> {
      const bool will_be_encrypted = offer_.to_be_encrypted.contains(file.path);
      if (will_be_encrypted && is_encrypted(content)) {
        found_[&file] = {file, {Nuisance::junk, file.path, encrypted_twice}};
      } else if (will_be_encrypted || is_encrypted(content)) {
        found_.erase(&file);
      } else if (meant.contains(file.path)) {
        note_plain_text(file);
      }
      return {};
    });
  }

  void note_plain_text(const NewFile& file) {
    found_[&file] = {
        .file = file, .why = {Nuisance::secret, file.path, in_plain_text}, .may_be_saved = false};
  }

  /// A plan that names a file of source does not speak for a token in it.
  void look_for_tokens(const NewFile& file, std::string_view content) {
    const bool may_be_a_key = is_among_tests(file.path) && contains(offer_.named, file.path);
    for (const Token& token : tokens_in(content)) {
      if ((token.is_private_key && may_be_a_key) || is_in_a_base(token.mark)) continue;
      const auto line = 1 + std::count(content.data(), token.text.data(), '\n');
      found_[&file] = {
          file, {Nuisance::secret, file.path, token.what}, static_cast<std::uint32_t>(line)};
      return;
    }
  }

  /// The value goes by standard input, since anyone can see arguments.
  bool is_in_a_base(std::string_view value) {
    const auto [known, is_new] = in_a_base_.try_emplace(std::string(value), false);
    if (!is_new || offer_.bases.empty()) return known->second;
    Call call{repo_.root,
              {"--no-replace-objects", "grep", "--quiet", "--text", "--fixed-strings", "-f", "-"},
              known->first + "\n"};
    call.arguments.insert(call.arguments.end(), offer_.bases.begin(), offer_.bases.end());
    call.arguments.emplace_back("--");
    return known->second = query(repo_, call).has_value();
  }

  /// Naming src/ does not name src/node_modules/, and a secret has to be named by itself.
  bool is_named(const NewFile& file, const Suspicion& why) const {
    if (why.kind == Nuisance::secret) return contains(offer_.named, file.path);
    return std::any_of(offer_.named.begin(), offer_.named.end(), [&](const std::string& name) {
      const bool is_a_pattern_for_such =
          file_name(name).starts_with("*.") && why.place == file.path;
      return names(name, file.path) && (is_a_pattern_for_such || name.starts_with(why.place));
    });
  }

  Result<> keep_unless_meant(Doubts doubts) {
    std::erase_if(doubts, [&](const auto& doubt) { return is_named(*doubt.first, doubt.second); });
    if (doubts.empty()) return {};
    std::set<std::string> paths(offer_.removed.begin(), offer_.removed.end());
    for (const auto& [file, why] : doubts) paths.insert(why.place);
    const Sizes tracked = GRID_TRY(sizes_in(repo_, offer_.bases, std::move(paths)));

    std::set<std::pair<std::string_view, std::uintmax_t>> moved;
    for (const std::string& path : offer_.removed) {
      if (tracked.contains(path)) moved.emplace(file_name(path), tracked.at(path));
    }
    for (const auto& [file, why] : doubts) {
      const auto before = tracked.find(why.place);
      const bool is_tracked =
          before != tracked.end() && (why.what != too_large || before->second > largest_file / 2);
      if (!is_tracked && !moved.contains({file_name(file->path), file->size}))
        found_.try_emplace(file, Unwanted{*file, why});
    }
    return {};
  }

  const Repo& repo_;
  const NewFiles& offer_;
  std::map<const NewFile*, Unwanted> found_;
  std::set<const NewFile*> judged_by_name_;
  std::map<std::string, bool> in_a_base_;
};

}  // namespace

Result<std::vector<Unwanted>> sift(const Repo& repo, const NewFiles& offer) {
  if (offer.files.empty()) return Suspects();
  return Sieve(repo, offer).run();
}

Result<Paths> accepted_paths(const Repo& repo) {
  const Arguments arguments = {"config", "-z", "--get-all", "grid.keep"};
  const Finished finished = GRID_TRY(try_read(repo, repo.root, arguments));
  if (finished.timed_out || finished.status > 1) return git_failure(repo, arguments, finished);
  return split_at_nul(finished.out);
}

bool names(std::string_view name, const std::string& path) {
  if (name.starts_with("./")) name.remove_prefix(2);
  if (name.ends_with('/')) name.remove_suffix(1);
  if (name.find_first_not_of("*./") == std::string_view::npos) return false;
  if (path.starts_with(name) && (path.size() == name.size() || path[name.size()] == '/'))
    return true;
  return ::fnmatch(std::string(name).c_str(), path.c_str(), 0) == 0;
}

bool any_names(const Paths& list, const std::string& path) {
  return std::any_of(list.begin(), list.end(),
                     [&](const std::string& name) { return names(name, path); });
}

}  // namespace grid::git
