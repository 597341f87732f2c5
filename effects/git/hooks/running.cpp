#include "effects/git/hooks/running.hpp"

#include "effects/git/hooks/drivers.hpp"
#include "effects/git/hooks/finding.hpp"
#include "effects/git/hooks/named_paths.hpp"
#include "effects/git/hooks/staged.hpp"
#include "effects/git/own_state/parts.hpp"
#include "effects/git/parts/layout.hpp"
#include "effects/process/beneath.hpp"
#include "events/home.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::git {
namespace {

/// Like git, the shell takes a file with no #! line for a script.
constexpr const char* plain_start = R"(exec "$0" "$@")";

/// What git tells its hooks. All else that it has is its own, such as the agent that signs.
bool is_for_hooks(std::string_view name) {
  return name.starts_with("GIT_AUTHOR_") || name.starts_with("GITHEAD_") || name == "GIT_EDITOR" ||
         name == "GIT_EXEC_PATH" || name == "GIT_PREFIX" || name == "GIT_REFLOG_ACTION" ||
         name == "GIT_LFS_SKIP_PUSH";
}

struct Tree {
  fs::path path;
  fs::path git_folder;
  bool is_gits = true;  // Not one that stands in for the user's checkout.
};

/// An empty one, for a card whose worktree is not there yet, or no longer.
Result<fs::path> make_empty_tree(const Asked& asked) {
  const fs::path path = asked.scratch / "tree";
  GRID_TRY(make_folder(path));
  GRID_TRY(replace_file(path / ".git", "gitdir: " + git_folder_of(asked.repo.root).string()));
  return path;
}

/// A sandbox shows the user's checkouts only to a card that works there.
Result<Tree> tree_for(const Asked& asked) {
  const Repo& repo = asked.repo;
  const fs::path own = real_path(repo.hooks->tree);
  const fs::path folder = real_path(asked.folder);
  const fs::path common = GRID_TRY(common_folder(repo));
  const bool is_grids = is_within(folder, repo.hooks->worktrees) ||
                        (is_within(folder, own) && !is_within(folder, common));
  Tree tree{folder};
  if (is_sandboxed(repo) && !is_grids)
    tree = {git_folder_of(own).empty() ? GRID_TRY(make_empty_tree(asked)) : own, {}, false};
  tree.git_folder = git_folder_of(tree.path);
  if (!is_sandboxed(repo) || is_within(tree.git_folder, common)) return tree;
  return refused("nested_work", folder.string() + " is a repository of its own",
                 "move it out of the worktree");
}

Program program_in(const Tree& tree, const Asked& asked, Arguments argv) {
  Program program{std::move(argv), tree.path, asked.repo.hooks->environment};
  Environment& variables = program.environment;
  for (const auto& [name, value] : asked.variables) {
    if (is_for_hooks(name)) variables[name] = value;
  }
  variables["GIT_TERMINAL_PROMPT"] = "0";
  if (variables.contains("GIT_EXEC_PATH")) variables["PATH"] += ":" + variables["GIT_EXEC_PATH"];
  return program;
}

Result<HooksFolder> hooks_folder_of(const Repo& repo, const Tree& tree) {
  const fs::path common = common_folder_of(tree.git_folder);
  if (common != GRID_TRY(common_folder(repo)))  // A submodule.
    return hooks_folder(repo, GRID_TRY(Config::of(repo, common)), common);
  if (tree.git_folder != git_folder_of(repo.root)) GRID_TRY(provide_hooks(repo, tree.path));
  return hooks_folder(repo);
}

Result<> take_message(const Tree& tree, const OwnState& state, const fs::path& named) {
  const fs::path file = tree.git_folder / named.filename();
  const auto message = read_beneath(state.copy, named.filename(), limits::mib);
  if (message) return replace_file(file, *message);
  return failed("hook_refused", "a git hook has left no commit message", "fix the hook");
}

/// `index` is the one that git has named, if any.
Result<int> run_confined(const Asked& asked, const Tree& tree, const std::string& name,
                         Program program, const fs::path& index) {
  const OwnState state = GRID_TRY(make_own_state(asked.repo, program, asked.scratch / "state"));
  if (!index.empty()) {
    GRID_TRY(copy_beneath(index, state.copy, "index"));
    program.environment["GIT_INDEX_FILE"] = tree.git_folder / "index";
  }
  // By this a hook tells what a landing has brought.
  if (!tree.is_gits)
    GRID_TRY(copy_earlier_head(asked.repo, git_folder_of(asked.folder), state.copy));
  const int status = asked.run(GRID_TRY(asked.repo.hooks->confine(program, state)));
  if (status != 0 || !tree.is_gits) return status;
  if (name == "pre-commit") GRID_TRY(take_staged(asked.repo, tree.path, index, state.copy));
  if (name.ends_with("commit-msg")) GRID_TRY(take_message(tree, state, program.argv.at(4)));
  return status;
}

/// Those that judge the work need what set-up has installed, and that is on the runner.
bool runs_with_the_tests(const std::string& name) {
  return name == "pre-commit" || name == "pre-merge-commit" || name == "pre-push" ||
         contains(message_hooks, name);
}

/// A worker has the commits, and lacks what is only staged.
Result<> pack_index(const Repo& repo, const Tree& tree, const fs::path& index,
                    const fs::path& copy) {
  GRID_TRY(copy_beneath(index, copy, "index"));
  const std::string staged =
      GRID_TRY(query(repo, {tree.path, {"write-tree"}, {}, {{"GIT_INDEX_FILE", copy / "index"}}}));
  return write_beneath(copy, "index.staged",
                       GRID_TRY(query(repo, {tree.path,
                                             {"pack-objects", "-q", "--revs", "--stdout"},
                                             staged + "^HEAD^{tree}\n"})));
}

/// `program` starts the hook at its path in the tree or in the tree's git folder.
Result<int> run_on_runner(const Asked& asked, const Tree& tree, const std::string& name,
                          Program program, const fs::path& index) {
  const Repo& repo = asked.repo;
  Program unused = program;
  const OwnState state = GRID_TRY(make_own_state(repo, unused, asked.scratch / "state"));
  const fs::path copy = real_path(state.copy);
  if (const fs::path hook = program.argv[3];
      !is_within(hook, tree.path) && !is_within(hook, tree.git_folder)) {
    GRID_TRY(copy_beneath(hook, copy, "hooks/" + name));
    program.argv[3] = copy / "hooks" / name;
  }
  for (std::string& argument : program.argv) {
    if (argument.starts_with(tree.git_folder.native() + "/"))
      argument.replace(0, tree.git_folder.native().size(), copy);
  }
  if (name.ends_with("commit-msg")) {
    const fs::path message = fs::path(program.argv.at(4)).filename();
    GRID_TRY(copy_beneath(tree.git_folder / message, copy, message));
    program.argv[4] = copy / message;
  }
  if (!index.empty()) {
    GRID_TRY(pack_index(repo, tree, index, copy));
    program.environment["GIT_INDEX_FILE"] = copy / "index";
    program.argv[2].insert(0, unpack_staged);
  }
  program.environment.erase("GIT_EXEC_PATH");
  program.input = asked.input;
  program.deadline = repo.timeout;

  const Finished ran = GRID_TRY(repo.hooks->run_elsewhere(program, copy));
  if (!ran.ok()) {
    const fs::path said = asked.scratch / "said";
    GRID_TRY(
        replace_file(said, ran.err + (ran.timed_out ? "The hook did not end in time.\n" : "")));
    return asked.run({{"/bin/sh", "-c", R"(cat "$0" >&2; exit 1)", said}, "/", repo.environment});
  }
  if (name == "pre-commit") GRID_TRY(take_staged(repo, tree.path, index, copy));
  if (name.ends_with("commit-msg")) GRID_TRY(take_message(tree, state, program.argv.at(4)));
  return 0;
}

/// A hook that git is not left to start. All that it printed is in `err`.
Result<Finished> run_without_git(const Repo& repo, const std::string& name, const Call& call) {
  Result<Finished> finished;
  const auto run = [&](Program program) {
    program.input = call.input;
    program.deadline = repo.timeout;
    finished = run_guarded(program, repo.lock);
    return finished ? finished->status : EXIT_FAILURE;
  };
  const Asked asked{repo, call.folder, call.variables, new_call_folder(repo), run, call.input};
  const Result<int> status = run_hook(asked, name, call.arguments);
  remove_tree(asked.scratch);
  GRID_TRY(status);
  if (finished) finished->err = finished->out + finished->err;
  return finished;
}

}  // namespace

Result<int> run_hook(const Asked& asked, const std::string& name, const Arguments& arguments) {
  const Repo& repo = asked.repo;
  const Tree tree = GRID_TRY(tree_for(asked));
  const HooksFolder folder = GRID_TRY(hooks_folder_of(repo, tree));
  const fs::path hook = find_hook(repo, folder, tree.path, name);
  if (hook.empty()) return 0;

  Program program = program_in(tree, asked, {"/bin/sh", "-c", plain_start, hook});
  program.argv.insert(program.argv.end(), arguments.begin(), arguments.end());
  const std::string named = tree.is_gits ? value_of(asked.variables, "GIT_INDEX_FILE") : "";
  const fs::path index = named.empty() ? "" : tree.path / named;
  const bool is_remote = repo.hooks->run_elsewhere && runs_with_the_tests(name) &&
                         is_within(tree.path, repo.hooks->worktrees);
  if (!is_sandboxed(repo) && !is_remote) {
    if (!index.empty()) program.environment["GIT_INDEX_FILE"] = index;
    return asked.run(program);
  }
  if (name == "pre-commit") program.argv[2] = start_and_pack_staged;
  if (folder.kind == HooksFolder::Kind::usual) program.argv[3] = tree.git_folder / "hooks" / name;
  return (is_remote ? run_on_runner : run_confined)(asked, tree, name, std::move(program), index);
}

Result<int> run_driver(const Asked& asked, const std::string& command, const Arguments& values) {
  Program program =
      program_in(GRID_TRY(tree_for(asked)), asked, {"/bin/sh", "-c", fill_in(command, values)});
  OwnState state = GRID_TRY(make_own_state(asked.repo, program, asked.scratch / "state"));
  const Paths prefixes{value_of(program.environment, "HOME")};
  state.hooks_programs.clear();
  for (const fs::path& path : paths_named_in(command, prefixes)) {
    if (find_program(path.native(), "")) state.hooks_programs.push_back(path);
  }
  return asked.run(GRID_TRY(asked.repo.hooks->confine(std::move(program), state)));
}

Result<> run_push_hook(const Repo& repo, const fs::path& tree, const Push& push) {
  const Finished ended = GRID_TRY(run_without_git(
      repo, "pre-push",
      {tree, {push.remote, without_login(push.url)}, push.refs, {{"GIT_LFS_SKIP_PUSH", "1"}}}));
  if (ended.ok()) return {};
  if (ended.timed_out) return git_failure(repo, {"push"}, ended);
  return failed("hook_refused", "a git hook refused the push: " + complaint_of(ended),
                "fix what the hook reports");
}

Result<std::string> run_message_hooks(const Repo& repo, const fs::path& tree,
                                      const std::string& message) {
  const fs::path file = git_folder_of(tree) / "COMMIT_EDITMSG";
  GRID_TRY(replace_file(file, message));
  for (const std::string& name : message_hooks) {
    Call call{tree, {file}, "", {{"GIT_EDITOR", ":"}}};
    if (name == "prepare-commit-msg") call.arguments.emplace_back("message");
    const Finished ended = GRID_TRY(run_without_git(repo, name, call));
    if (ended.timed_out) return git_failure(repo, {"commit"}, ended);
    if (!ended.ok()) return failed("message_refused", complaint_of(ended));
  }
  return read_file(file, limits::mib);
}

fs::path new_call_folder(const Repo& repo) {
  const fs::path calls = repo.hooks->calls;
  // What a daemon left when it died. Its git may run on for a while, and must find them.
  const auto long_ago = fs::file_time_type::clock::now() - std::chrono::days(7);
  for (const fs::path& folder : paths_in(calls)) {
    std::error_code gone;
    if (fs::last_write_time(folder, gone) < long_ago && !gone) remove_tree(folder);
  }
  return calls / hex(random_bytes(8));
}

}  // namespace grid::git
