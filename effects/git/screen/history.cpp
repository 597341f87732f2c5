#include "effects/git/screen/history.hpp"

#include "effects/git/inspect.hpp"
#include "effects/git/parts/head.hpp"
#include "effects/git/parts/refs.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

using Files = std::vector<const NewFile*>;

Result<std::string> ask_about_objects(const Repo& repo, const char* option, const Files& files) {
  Call call{repo.root, {"--no-replace-objects", "cat-file", option}};
  for (const NewFile* file : files) call.input += file->object + "\n";
  return query(repo, call);
}

Result<> measure(const Repo& repo, std::vector<NewFile>& versions) {
  if (versions.empty()) return {};
  Files files;
  for (const NewFile& version : versions) files.push_back(&version);
  const std::string answers =
      GRID_TRY(ask_about_objects(repo, "--batch-check=%(objectsize)", files));
  const std::vector<std::string_view> lines = lines_of(answers);
  for (std::size_t at = 0; at < versions.size(); ++at) {
    const auto size = at < lines.size() ? parse_count(lines[at]) : std::nullopt;
    if (!size) return failed("git_failed", "git cannot read " + versions[at].path);
    versions[at].size = *size;
  }
  return {};
}

/// Each comes between a line with its size and a line end.
Result<> read_batch(const Repo& repo, const Files& batch, const ContentVisitor& visit) {
  if (batch.empty()) return {};
  const std::string output = GRID_TRY(ask_about_objects(repo, "--batch=%(objectsize)", batch));
  std::string_view rest = output;
  for (const NewFile* file : batch) {
    const std::string header = std::to_string(file->size) + "\n";
    if (!rest.starts_with(header) || rest.size() <= header.size() + file->size)
      return failed("git_failed", "git cannot read " + file->path);
    GRID_TRY(visit(*file, rest.substr(header.size(), file->size)));
    rest.remove_prefix(header.size() + file->size + 1);
  }
  return {};
}

/// `change` has a colon for each parent, a mode and an id for each of them and for the commit, and
/// letters.
void add_change(NewFiles& offer, const std::string& commit, std::string_view change,
                const std::string& path) {
  const std::size_t parents = change.find_first_not_of(':');
  const std::vector<std::string_view> words = split(change, ' ');
  const std::string_view mode = words.at(parents);
  if (mode == "000000") offer.removed.push_back(path);
  if (mode.starts_with("10") || mode.starts_with("12"))
    offer.files.push_back({path, 0, std::string(words.at(2 * parents + 1)), commit});
}

}  // namespace

Result<> read_objects(const Repo& repo, const Files& files, const ContentVisitor& visit) {
  Files batch;
  std::uintmax_t bytes = 0;
  for (const NewFile* file : files) {
    batch.push_back(file);
    bytes += file->size;
    if (bytes < 8 * limits::mib) continue;
    GRID_TRY(read_batch(repo, std::exchange(batch, {}), visit));
    bytes = 0;
  }
  return read_batch(repo, batch, visit);
}

Result<NewFiles> files_written_between(const Repo& repo, const std::string& base,
                                       const std::string& tip) {
  NewFiles offer{.bases = {base}, .read = [&repo](const Files& files, const ContentVisitor& visit) {
                   return read_objects(repo, files, visit);
                 }};
  const std::string commits =
      GRID_TRY(read(repo, repo.root,
                    {"--no-replace-objects", "rev-list", "--reverse", "--topo-order",
                     "--end-of-options", base + ".." + tip, "--"}));
  if (commits.empty()) return offer;
  const Paths fields = split_at_nul(
      GRID_TRY(query(repo, {repo.root,
                            {"--no-replace-objects", "diff-tree", "--stdin", "-r", "-z", "-c",
                             "--raw", "--root", "--no-renames", "--no-abbrev"},
                            commits})));
  std::string commit;
  for (std::size_t at = 0; at < fields.size(); ++at) {
    if (!fields[at].starts_with(':')) {
      commit = fields[at];
    } else if (at + 1 < fields.size()) {
      add_change(offer, commit, fields[at], fields[at + 1]);
      ++at;
    }
  }
  GRID_TRY(measure(repo, offer.files));
  return offer;
}

Result<> uncommit(const Repo& repo, const Worktree& tree, const std::string& first,
                  const std::string& base) {
  const WorktreeState worktree = GRID_TRY(enter(repo, tree.path));
  GRID_TRY(return_to_branch(repo, worktree, tree.owner));
  const std::string clean = resolve(repo, repo.root, first + "^").value_or(base);
  // This comes first: should the rest be cut short, the next save only makes a needless merge.
  if (!GRID_TRY(holds(repo, clean, base)))
    GRID_TRY(replace_file(worktree.git_folder / "MERGE_HEAD", base + "\n"));

  const std::string own = refs_of(tree.owner);
  Transaction transaction;
  for (const Ref& pin : GRID_TRY(list_refs(repo, {"--contains=" + first, own + "commits"})))
    transaction.remove(pin.name);
  transaction.set(branch_ref(worktree.claim->branch), clean).set(own + "tip", clean);
  return transaction.pin(tree.owner, clean).apply(repo);
}

}  // namespace grid::git
