#include "tests/git/project.hpp"

namespace grid::test {
namespace {

struct Working : Project {
  git::Opened opened = open();

  Error refusal(const git::Repo& repo) const {
    return error_of(git::save_work(repo, tree, "Work"));
  }
  std::string rescued(const std::string& path) const {
    return show("refs/grid/ws/7/saved/uncommitted", path);
  }
  void sign_with(const std::string& program) const {
    git({"config", "commit.gpgSign", "true"});
    git({"config", "gpg.program", script(beside("signer"), program)});
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(saving, Working)

BOOST_AUTO_TEST_CASE(all_that_is_left_is_committed_with_trailers) {
  set_awkward_settings();
  BOOST_TEST(save() == first);
  const Paths names = {"two words", "new\nline", "*", ":(top)x", "-rf", "日本語/é"};
  for (const std::string& name : names) edit(name, "odd");
  fs::remove(tree.path / "a.txt");
  edit("a.txt/inner", "a folder now");
  fs::remove_all(tree.path / "src");
  fs::create_directory_symlink("a.txt", tree.path / "src");

  const std::string saved = save();
  for (const std::string& name : names) BOOST_TEST(show(saved, name) == "odd");
  BOOST_TEST(agent({"status", "--porcelain", "-uall"}) == "");
  BOOST_TEST(git({"log", "-1", "--format=%B", saved}) ==
             "Do the work\n\nGrid-Card: 7\nGrid-Workspace: ws");
  BOOST_TEST(is_pinned(saved));
  BOOST_TEST(save() == saved);
}

BOOST_AUTO_TEST_CASE(an_edit_that_was_staged_and_undone_is_nothing) {
  edit("a.txt", "changed\n");
  agent({"add", "a.txt"});
  edit("a.txt", "a\n");
  hook("pre-commit", "exit 1");
  BOOST_TEST(save() == first);
}

BOOST_AUTO_TEST_CASE(copied_and_kept_out_files_reach_no_commit) {
  write(".worktreeinclude", "*.env\n");
  write("conf/a.env", "secret");
  open();
  edit("deps/x/y.js", "installed");
  BOOST_TEST(join(must(git::untracked(repo(), tree.path)), "|") == "deps/");
  must(git::keep_out(repo(), tree.path, {"deps/"}));
  edit(".gitignore", "");
  edit("conf/new.txt", "work");
  BOOST_TEST(join(must(git::untracked(repo(), tree.path)), "|") == "conf/new.txt");

  const std::string expected = ".gitignore a.txt conf/new.txt src/b.txt";
  agent({"add", "--all"});
  BOOST_TEST(files_in(save()) == expected);
  agent({"add", "--all"});
  edit("a.txt", "more");
  BOOST_TEST(files_in(close().saved) == expected);
}

BOOST_AUTO_TEST_CASE(a_nested_repository_is_committed_only_if_its_very_path_is_declared) {
  agent({"init", "--quiet", "lib"});
  commit_in(tree.path / "lib", {{"lib.txt", "one\n"}});
  const std::pair<std::string, bool> cases[] = {
      {"path = libs/core", false}, {"path = core\n\tbranch = lib", false},
      {"path = lib", true},        {"path = \"lib\"", true},
      {"path=lib/", true},         {"path = lib # ours", true}};
  for (const auto& [lines, is_declared] : cases) {
    agent({"rm", "--quiet", "--cached", "--ignore-unmatch", "lib"});
    agent({"commit", "--quiet", "--allow-empty", "--message=Start without it"});
    edit(".gitmodules", "[submodule \"core\"]\n\t" + lines + "\n");
    agent({"add", "--all"});
    const std::string saved = save();
    BOOST_TEST(git({"ls-tree", "--name-only", saved, "lib"}) == (is_declared ? "lib" : ""), lines);
  }
}

BOOST_AUTO_TEST_CASE(a_hook_cannot_slip_a_kept_out_file_in) {
  edit("secret", "x");
  must(git::keep_out(repo(), tree.path, {"secret"}));
  edit("a.txt", "work");
  hook("pre-commit", "git add --all");
  BOOST_TEST(has(refusal(repo()).message, "secret"));
  BOOST_TEST(tip(tree.branch) == first);
  BOOST_TEST(git({"log", "--all", "--oneline", "--", "secret"}) == "");
}

BOOST_AUTO_TEST_CASE(a_refusing_hook_is_quoted_and_the_work_is_kept) {
  hook("pre-commit", "git diff --cached --name-only -- '*.txt'; echo is untidy >&2; exit 128");
  edit("a.txt", "work");
  const Error error = refusal(repo());
  BOOST_TEST(error.code == "hook_refused");
  BOOST_TEST(has(error.message, "a.txt\nis untidy"));
  BOOST_TEST(rescued("a.txt") == "work");
  BOOST_TEST(content_of(tree.path / "a.txt") == "work");
  BOOST_TEST(tip(tree.branch) == first);
}

BOOST_AUTO_TEST_CASE(a_hook_that_undoes_the_change_refuses_nothing) {
  hook("pre-commit", "git checkout HEAD -- a.txt");
  edit("a.txt", "a \n");
  BOOST_TEST(agent({"diff", "--name-only", first, save()}) == "");
}

BOOST_AUTO_TEST_CASE(commits_are_signed) {
  sign_with(R"(cat >/dev/null; printf '\n[GNUPG:] SIG_CREATED \n' >&2
               printf -- '-----BEGIN PGP SIGNATURE-----\nmark\n-----END PGP SIGNATURE-----\n')");
  edit("a.txt", "work");
  BOOST_TEST(has(git({"cat-file", "commit", save()}), "gpgsig"));
}

BOOST_AUTO_TEST_CASE(a_signer_that_fails_or_hangs_is_no_hook) {
  edit("a.txt", "work");
  sign_with("read passphrase </dev/tty; exit 1");
  BOOST_TEST(refusal(repo()).code == "signing_failed");
  BOOST_TEST(rescued("a.txt") == "work");

  edit("a.txt", "more work");
  sign_with("exec sleep 600");
  BOOST_TEST(refusal(impatient()).code == "git_timeout");
  BOOST_TEST(rescued("a.txt") == "more work");
  BOOST_TEST(tip(tree.branch) == first);
}

BOOST_AUTO_TEST_CASE(work_is_rescued_with_no_identity) {
  write_file(home() / ".gitconfig", "[user]\nuseConfigOnly = true\n");
  edit("a.txt", "work");
  BOOST_TEST(refusal(repo()).code == "git_failed");
  BOOST_TEST(rescued("a.txt") == "work");
}

BOOST_AUTO_TEST_CASE(a_stale_index_lock_is_cleared) {
  write(".git/worktrees/7/index.lock", "");
  backdate(root() / ".git/worktrees/7/index.lock");
  edit("a.txt", "work");
  BOOST_TEST(show(save(), "a.txt") == "work");
}

BOOST_AUTO_TEST_CASE(the_branch_follows_an_agent_that_left_it) {
  agent({"switch", "--create", "theirs"});
  const std::string theirs = commit_in(tree.path, {{"one", "1"}});
  edit("two", "2");
  BOOST_TEST(files_in(save()) == ".gitignore a.txt one src/b.txt two");
  BOOST_TEST(tip("theirs") == theirs);

  agent({"switch", "--detach", first});
  edit("three", "3");
  BOOST_TEST(files_in(save()) == ".gitignore a.txt one src/b.txt three two");

  agent({"checkout", "--orphan", "fresh"});
  edit("four", "4");
  const std::string saved = save();
  BOOST_TEST(tip(tree.branch) == saved);
  BOOST_TEST(must(git::merge_base(repo(), saved, theirs)) == theirs);
}

BOOST_AUTO_TEST_CASE(an_unfinished_rebase_or_bisect_loses_nothing) {
  const std::string own = commit_in(tree.path, {{"a.txt", "ours\n"}});
  commit({{"a.txt", "theirs\n"}});
  BOOST_TEST(!try_git_in(tree.path, {"rebase", "trunk"}).ok());
  edit("a.txt", "both\n");
  BOOST_TEST(show(save(), "a.txt") == "both");
  BOOST_TEST(is_pinned(own));

  const std::string last = commit_in(tree.path, {{"a.txt", "last\n"}});
  agent({"bisect", "start", last, first});
  BOOST_TEST(save() == last);
  BOOST_TEST(has(agent({"status"}), "On branch grid/7-cart\nnothing to commit"));
}

BOOST_AUTO_TEST_CASE(the_branch_is_not_moved_under_the_user) {
  agent({"switch", "--detach"});
  git({"switch", tree.branch});
  edit("a.txt", "work");
  BOOST_TEST(refusal(repo()).code == "branch_in_use");
  BOOST_TEST(tip(tree.branch) == first);
  BOOST_TEST(rescued("a.txt") == "work");
}

BOOST_AUTO_TEST_CASE(a_merge_fast_forwards_where_it_can) {
  git({"config", "merge.ff", "false"});
  const std::string base = commit({{"new", "1"}});
  BOOST_TEST(must(git::merge_into(repo(), tree, base)).tip == base);
}

BOOST_AUTO_TEST_CASE(a_merge_saves_the_work_first_and_carries_trailers) {
  const std::string base = commit({{"lock.json", "tracked"}});
  set_awkward_settings();
  edit("lock.json", "generated");
  must(git::keep_out(repo(), tree.path, {"lock.json"}));
  edit("a.txt", "work");
  const std::string merged = must(git::merge_into(repo(), tree, base)).tip;
  BOOST_TEST(show(merged, "a.txt") == "work");
  BOOST_TEST(show(merged, "lock.json") == "tracked");
  BOOST_TEST(git({"log", "-1", "--format=%b", merged}) == "Grid-Card: 7\nGrid-Workspace: ws");
  BOOST_TEST(must(git::merge_into(repo(), tree, base)).tip == merged);
}

BOOST_AUTO_TEST_CASE(conflicts_stay_until_the_work_is_saved) {
  const std::string base = commit({{"a.txt", "theirs\n"}, {"deps/list", "tracked"}});
  set_awkward_settings();
  must(git::keep_out(repo(), tree.path, {"deps"}));
  edit("a.txt", "ours\n");
  const git::Merged merged = must(git::merge_into(repo(), tree, base));
  BOOST_TEST(join(merged.conflicts, "|") == "a.txt");
  BOOST_TEST(open().tip == merged.tip);
  BOOST_TEST(join(must(git::merge_into(repo(), tree, base)).conflicts, "|") == "a.txt");

  edit("a.txt", "ours\n");
  const std::string saved = save();
  BOOST_TEST(tip(saved + "^2") == base);
  BOOST_TEST(show(saved, "deps/list") == "tracked");
}

BOOST_AUTO_TEST_CASE(a_merge_hook_is_not_passed_by_trying_again) {
  const std::string base = commit({{"new", "1"}});
  const std::string own = work({{"a.txt", "work"}});
  hook("pre-merge-commit", "exec sleep 600");
  BOOST_TEST(error_of(git::merge_into(impatient(), tree, base)).code == "git_timeout");
  hook("pre-merge-commit", "exit 1");
  BOOST_TEST(error_of(git::merge_into(repo(), tree, base)).code == "hook_refused");
  BOOST_TEST(save() == own);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
