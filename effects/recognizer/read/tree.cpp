#include "effects/recognizer/read/tree.hpp"

#include <deque>

#include "effects/git/screen/history.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {

Result<std::string> ask_git(const git::Repo& repo, git::Arguments arguments) {
  arguments.insert(arguments.begin(), "--no-replace-objects");
  return git::read(repo, repo.root, arguments);
}

std::vector<std::string_view> fields_of(std::string_view output) {
  std::vector<std::string_view> fields = split(output, '\0');
  fields.pop_back();
  return fields;
}

Result<Tree> Tree::of(const git::Repo& repo, const std::string& commit) {
  static const Pattern format = R"((?s)(\d+) \w+ (\w+) +(\d+|-)\t(.+))";
  Tree tree;
  tree.repo_ = &repo;
  tree.commit_ = commit;
  const std::string listing =
      GRID_TRY(ask_git(repo, {"ls-tree", "-r", "-l", "-z", "--end-of-options", commit}));
  for (const std::string_view field : fields_of(listing)) {
    Entry entry;
    std::string mode;
    std::string size;
    if (!full_match(field, format, &mode, &entry.object, &size, &entry.path)) {
      return failed("git_failed", "git cannot read every file of " + short_commit(commit));
    }
    entry.size = parse_count(size).value_or(0);
    entry.is_file = mode.starts_with("100");
    tree.entries_.emplace(entry.path, entry);
  }
  return tree;
}

const Entry* Tree::find(std::string_view path) const {
  const auto found = entries_.find(path);
  return found == entries_.end() ? nullptr : &found->second;
}

std::vector<const Entry*> Tree::at(std::string_view path) const {
  if (const Entry* file = find(path)) return {file};
  const std::string prefix = path == "." ? "" : std::string(path) + "/";
  std::vector<const Entry*> below;
  for (auto next = entries_.lower_bound(prefix);
       next != entries_.end() && next->first.starts_with(prefix); ++next) {
    below.push_back(&next->second);
  }
  return below;
}

Result<> Tree::visit(const std::vector<const Entry*>& files, const Visitor& visitor) const {
  std::deque<git::NewFile> blobs;
  std::vector<const git::NewFile*> wanted;
  for (const Entry* file : files) {
    if (!file->is_file || file->size > largest_file) continue;
    blobs.push_back({file->path, file->size, file->object});
    wanted.push_back(&blobs.back());
  }
  const auto show = [&](const git::NewFile& blob, std::string_view content) -> Result<> {
    visitor(entries_.at(blob.path), content);
    return {};
  };
  return git::read_objects(*repo_, wanted, show);
}

Result<std::string> Tree::text_of(std::string_view path) const {
  const Entry* entry = find(path);
  std::string text;
  if (entry == nullptr) return text;
  if (entry->size > largest_file) return failed("too_long", entry->path + " is too large to read");
  GRID_TRY(visit({entry}, [&](const Entry&, std::string_view content) { text = content; }));
  return text;
}

Result<std::vector<const Entry*>> Tree::mentioning(const std::vector<std::string>& texts) const {
  if (texts.empty() || entries_.empty()) return std::vector<const Entry*>();
  git::Arguments arguments = {"--no-replace-objects", "grep",   "-l",        "-z",
                              "--fixed-strings",      "--text", "--no-color"};
  for (const std::string& text : texts) arguments.insert(arguments.end(), {"-e", text});
  arguments.insert(arguments.end(), {commit_, "--"});
  const Finished finished = GRID_TRY(git::try_read(*repo_, repo_->root, arguments));
  if (finished.status > 1 || finished.timed_out || finished.truncated) {
    return failed("git_failed", "git grep failed: " + one_line(finished.err));
  }
  std::vector<const Entry*> files;
  for (const std::string_view field : fields_of(finished.out)) {
    if (const Entry* file = find(field.substr(field.find(':') + 1))) files.push_back(file);
  }
  return files;
}

}  // namespace grid::recognizer
