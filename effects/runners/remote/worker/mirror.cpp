#include "effects/runners/remote/worker/mirror.hpp"

#include <set>

#include "effects/process/beneath.hpp"
#include "effects/process/environment.hpp"
#include "effects/runners/remote/worker/layout.hpp"
#include "events/support/text.hpp"

namespace grid::remote {
namespace {

using Arguments = std::vector<std::string>;

constexpr const char* identity_note = "identity";
constexpr const char* digest_note = "digest";  // Is gone while the tree may differ.
constexpr const char* set_up_note = "set-up";
constexpr const char* kept_out_note = "kept-out";  // Patterns, as in .gitignore.
constexpr const char* untracked_note = "untracked";

Result<std::string> run_git(Arguments arguments, const fs::path& folder, Environment variables,
                            std::string input = {}) {
  const std::string verb = arguments.front();
  arguments.insert(arguments.begin(), "git");
  variables.insert({{"PATH", value_of(own_environment(), "PATH")},
                    {"GIT_CONFIG_NOSYSTEM", "1"},
                    {"GIT_CONFIG_GLOBAL", "/dev/null"}});
  const Result<Finished> ran = run_to_end({std::move(arguments), folder, std::move(variables),
                                           std::move(input), std::chrono::hours(1)});
  if (!ran) return failed("no_git", "the image has no git", "add it to the image");
  if (ran->ok()) return ran->out;
  return failed("git_failed", "git " + verb + " failed there: " + one_line(tail_of(ran->err, 300)));
}

Mirror::Paths paths_between_nuls(std::string_view text) {
  Mirror::Paths paths;
  for (const std::string_view path : split(text, '\0')) {
    if (!path.empty()) paths.emplace_back(path);
  }
  return paths;
}

std::string pattern_for(const std::string& path) {
  std::string pattern = "/";
  for (const char letter : path) {
    if (contains(std::string_view("\\*?[ "), letter)) pattern += '\\';
    pattern += letter == '\n' ? '?' : letter;
  }
  return pattern + "\n";
}

std::string object_format_for(const std::string& commit) {
  constexpr std::size_t sha1_digits = 40;
  return commit.size() == sha1_digits ? "--object-format=sha1" : "--object-format=sha256";
}

}  // namespace

Mirror::Mirror(const RemoteOrder& order)
    : order_(order),
      wanted_(*order.tree),
      folder_(order.folder),
      notes_(fs::path(layout::trees) / folder_.filename()) {}

Result<std::string> Mirror::in_store(Arguments arguments, std::string input) const {
  return run_git(std::move(arguments), "/", {{"GIT_DIR", layout::store}}, std::move(input));
}

Result<std::string> Mirror::in_tree(Arguments arguments) const {
  return run_git(std::move(arguments), folder_,
                 {{"GIT_DIR", layout::store},
                  {"GIT_WORK_TREE", folder_},
                  {"GIT_INDEX_FILE", notes_ / "index"},
                  {"GIT_CONFIG_COUNT", "1"},
                  {"GIT_CONFIG_KEY_0", "core.excludesFile"},
                  {"GIT_CONFIG_VALUE_0", notes_ / kept_out_note}});
}

bool Mirror::is_the_same_tree() const {
  return read_file(notes_ / identity_note) == wanted_.identity;
}

void Mirror::describe(WorkerGreeting& greeting) const {
  greeting.needs_set_up =
      wanted_.is_set_up && !(is_the_same_tree() && is_there(notes_ / set_up_note));
  if (is_there(layout::store)) {
    greeting.commits =
        in_store({"for-each-ref", "--count=500", "--sort=-creatordate", "--format=%(objectname)"})
            .value_or("");
  }
  const auto is_lacking = [&](const NamedCommit& ref) {
    return greeting.commits.find(ref.commit) == std::string::npos;
  };
  greeting.needs_commits = is_lacking({"HEAD", wanted_.head}) ||
                           std::any_of(wanted_.refs.begin(), wanted_.refs.end(), is_lacking);
}

Result<> Mirror::take_commits(const fs::path& bundle) const {
  if (!is_there(layout::store))
    GRID_TRY(
        in_store({"init", "--quiet", "--bare", "--template=", object_format_for(wanted_.head)}));
  if (!wanted_.shallow.empty()) GRID_TRY(write_beneath(layout::store, "shallow", wanted_.shallow));
  if (is_there(bundle)) {
    const Result<std::string> taken = in_store({"bundle", "unbundle", bundle});
    remove_file(bundle);
    if (!taken) return failed("bad_bundle", "the bundle is damaged: " + taken.error().message);
  }
  std::string asked = wanted_.head + "\n";
  for (const NamedCommit& ref : wanted_.refs) asked += ref.commit + "\n";
  // A branch may have moved before the bundle was made. Its line then ends in "missing".
  const std::string found = GRID_TRY(in_store({"cat-file", "--batch-check=%(objectname)"}, asked));
  std::string updates;
  const std::vector<std::string_view> lines = lines_of(found);
  for (const std::string_view id : std::set(lines.begin(), lines.end())) {
    if (!contains(id, ' '))
      updates.append("update refs/has/").append(id).append(" ").append(id) += "\n";
  }
  GRID_TRY(in_store({"update-ref", "--stdin"}, updates));
  return {};
}

Result<bool> Mirror::check_out(const fs::path& bundle) {
  if (const Result<> taken = take_commits(bundle); !taken) {
    remove_tree(layout::store);  // The next job then begins from nothing.
    remove_tree(layout::trees);
    return Failure(taken.error());
  }
  const bool must_be_exact = order_.kind == RemoteKind::reader || order_.kind == RemoteKind::writer;
  if (!is_the_same_tree()) {
    for (const fs::path& folder : {notes_, folder_}) {
      remove_tree(folder);
      GRID_TRY(make_folder(folder));
    }
    GRID_TRY(replace_file(notes_ / identity_note, wanted_.identity));
    GRID_TRY(keep_out(wanted_.kept_out));
  } else if (!must_be_exact && read_file(notes_ / digest_note) == wanted_.digest) {
    return false;
  }
  remove_file(notes_ / digest_note);
  GRID_TRY(note_times());
  GRID_TRY(in_tree({"read-tree", "--reset", "-u", wanted_.head}));
  GRID_TRY(in_tree({"clean", "-ffdq"}));
  GRID_TRY(make_jobs_git_folder());
  return true;
}

Result<> Mirror::note_times() {
  Paths changing = paths_between_nuls(
      GRID_TRY(in_tree({"diff-index", "-z", "--name-only", "--no-renames", wanted_.head, "--"})));
  changing.insert(changing.end(), wanted_.files.begin(), wanted_.files.end());
  for (const std::string& path : changing) {
    std::error_code missing;
    if (kind_of_file(folder_ / path) == fs::file_type::regular)
      times_[path] = fs::last_write_time(folder_ / path, missing);
  }
  return {};
}

Result<> Mirror::finish_checkout() const {
  // Some build tools count whole seconds, and would take a changed file for the old one.
  for (const auto& [path, before] : times_) {
    const auto earliest =
        std::chrono::floor<std::chrono::seconds>(before) + std::chrono::seconds(1);
    std::error_code missing;
    if (fs::last_write_time(folder_ / path, missing) < earliest && !missing)
      fs::last_write_time(folder_ / path, earliest, missing);
  }
  GRID_TRY(finish_jobs_index());
  if (order_.kind == RemoteKind::reader || order_.kind == RemoteKind::writer) return {};
  return replace_file(notes_ / digest_note, wanted_.digest);
}

/// With the index of a plain checkout, `git checkout --theirs` would give an agent its own side.
Result<> Mirror::finish_jobs_index() const {
  const std::string nul(1, '\0');
  const std::vector<std::pair<Arguments, std::string>> updates{
      {{"update-index", "--add", "--remove", "--replace", "-z", "--stdin"},
       join(wanted_.staged, nul)},
      {{"update-index", "-z", "--index-info"}, wanted_.conflicts},
      {{"update-index", "--skip-worktree", "-z", "--stdin"}, join(wanted_.filtered, nul)}};
  for (const auto& [arguments, input] : updates) {
    if (!input.empty()) GRID_TRY(run_git(arguments, folder_, {}, input));
  }
  return {};
}

Result<> Mirror::make_jobs_git_folder() const {
  const fs::path git_folder = folder_ / ".git";
  remove_tree(git_folder);
  GRID_TRY(
      run_git({"init", "--quiet", "--template=", object_format_for(wanted_.head)}, folder_, {}));
  const std::string settings = GRID_TRY(read_file(git_folder / "config"));
  const bool is_detached = wanted_.branch.empty();
  std::map<std::string, std::string> files{
      {"config", settings + "[user]\n\tname = Grid\n\temail = grid@localhost\n"},
      {"objects/info/alternates", std::string(layout::store) + "/objects\n"},
      {"info/exclude", read_file(notes_ / kept_out_note).value_or("")},
      {"HEAD", (is_detached ? wanted_.head : "ref: refs/heads/" + wanted_.branch) + "\n"}};
  for (const NamedCommit& ref : wanted_.refs) {
    if (is_there(fs::path(layout::store) / "refs/has" / ref.commit))
      files[ref.name] = ref.commit + "\n";
  }
  if (!is_detached) files["refs/heads/" + wanted_.branch] = wanted_.head + "\n";
  if (!wanted_.shallow.empty()) files["shallow"] = wanted_.shallow;
  for (const auto& [name, text] : files) GRID_TRY(write_beneath(git_folder, name, text));
  return copy_beneath(notes_ / "index", git_folder, "index");
}

Result<Mirror::Paths> Mirror::files() const {
  Paths paths = paths_between_nuls(
      GRID_TRY(in_tree({"ls-files", "-z", "--cached", "--others", "--exclude-standard"})));
  for (const std::string& path : wanted_.files) {
    if (!contains(wanted_.kept_out, path)) paths.push_back(path);
  }
  return paths;
}

Result<Mirror::Paths> Mirror::untracked() const {
  return in_tree({"ls-files", "-z", "--others", "--exclude-standard", "--directory"})
      .map(paths_between_nuls);
}

Result<> Mirror::keep_out(const Paths& paths) const {
  std::string patterns = read_file(notes_ / kept_out_note).value_or("");
  for (const std::string& path : paths) patterns += pattern_for(path);
  return replace_file(notes_ / kept_out_note, patterns);
}

Result<> Mirror::begin_set_up() const {
  remove_file(notes_ / set_up_note);
  return replace_file(notes_ / untracked_note, join(GRID_TRY(untracked()), std::string(1, '\0')));
}

Result<> Mirror::end_set_up(bool has_passed) const {
  const Paths listed = paths_between_nuls(GRID_TRY(read_file(notes_ / untracked_note)));
  const std::set<std::string> before(listed.begin(), listed.end());
  Paths made = GRID_TRY(untracked());
  std::erase_if(made, [&](const std::string& path) { return before.contains(path); });
  GRID_TRY(keep_out(made));
  return has_passed ? replace_file(notes_ / set_up_note, "") : Result<>{};
}

}  // namespace grid::remote
