// Grid shares the repository with a person: their files, branches, hooks and keys.

#include "tests/delivery/project.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(users_files, Project)

BOOST_AUTO_TEST_CASE(unrelated_work_survives_a_landing) {
  commit({{".gitignore", "*.log\n"}, {"staged.txt", "old\n"}});
  start();
  write("staged.txt", "staged\n");
  git({"add", "staged.txt"});
  const Files mine{{"staged.txt", "staged, then edited\n"},
                   {"README.md", "# Shop\r\nhalf a thou"},
                   {"notes.txt", "untracked\n"},
                   {"debug.log", "ignored\n"}};
  for (const auto& [path, text] : mine) write(path, text);
  const std::string before = status();

  run();

  BOOST_TEST(is_there(root() / "card1.py"));
  for (const auto& [path, text] : mine) BOOST_TEST(read(path) == text);
  BOOST_TEST(git({"show", ":staged.txt"}) == "staged");
  BOOST_TEST(status() == before);
  BOOST_TEST(git({"diff", "--name-only", "trunk@{1}", "trunk"}) == "card1.py");
}

BOOST_AUTO_TEST_CASE(an_overlapping_edit_stops_the_landing_whatever_autostash_says) {
  git({"config", "merge.autoStash", "true"});
  start();
  const std::string base = tip();
  write("README.md", "# My shop\n");
  script("executor", {"work && echo 'It can search.' >>README.md && review"});
  const std::string id = launch();

  const std::string message = stops_at(id, "conflict");

  BOOST_TEST(has(message, "README.md"));
  BOOST_TEST(has(message, root().native()));
  BOOST_TEST(read("README.md") == "# My shop\n");
  BOOST_TEST(git({"stash", "list"}) == "");
  BOOST_TEST(tip() == base);

  git({"restore", "README.md"});
  expect_retry_lands(id);
  BOOST_TEST(read("README.md") == "# Shop\nIt can search.\n");
}

BOOST_AUTO_TEST_CASE(an_untracked_or_ignored_file_in_the_way_is_not_overwritten) {
  start();
  const std::string id = launch_held("work && git add card1.py");
  write("card1.py", "mine\n");
  release();
  BOOST_TEST(has(stops_at(id, "conflict"), "card1.py"));

  // Left to itself, git would overwrite it now.
  write(".git/info/exclude", read(".git/info/exclude") + "card1.py\n");
  ctl({"retry", id});
  BOOST_TEST(has(stops_at(id, "conflict"), "card1.py"));
  BOOST_TEST(read("card1.py") == "mine\n");

  fs::remove(root() / "card1.py");
  expect_retry_lands(id);
}

BOOST_AUTO_TEST_CASE(a_rebase_of_the_base_is_left_to_finish) {
  commit({{"NEWS", "news\n"}});
  start();
  const std::string base = tip();
  const std::string id = launch_held();
  BOOST_TEST(!try_git_in(root(), {"rebase", "--exec", "false", "HEAD~1"}).ok());
  release();

  BOOST_TEST(has(stops_at(id, "conflict"), "rebase"));
  BOOST_TEST(tip() == base);

  git({"rebase", "--continue"});
  expect_retry_lands(id);
  BOOST_TEST(status() == "");
}

BOOST_AUTO_TEST_CASE(a_base_that_is_checked_out_elsewhere_is_updated_there) {
  start();
  git({"switch", "--quiet", "--create", "mine"});
  git({"worktree", "add", "--quiet", beside("linked"), "trunk"});

  run();

  BOOST_TEST(is_there(beside("linked/card1.py")));
  BOOST_TEST(git_in(beside("linked"), {"status", "--porcelain"}) == "");
  BOOST_TEST(!is_there(root() / "card1.py"));
  BOOST_TEST(status() == "");
}

BOOST_AUTO_TEST_CASE(a_detached_checkout_is_neither_worked_in_nor_moved) {
  start();
  git({"switch", "--quiet", "--detach"});
  const std::string head = commit({{"experiment.txt", "mine\n"}});

  run();

  BOOST_TEST(join(landed(), " ") == "README.md card1.py tests/run.sh");
  BOOST_TEST(calls("executor").at(0).folder != root());
  BOOST_TEST(tip("HEAD") == head);
  BOOST_TEST(status() == "");
}

BOOST_AUTO_TEST_CASE(a_foreign_branch_of_the_same_name_is_left_alone) {
  const std::string name = "grid/1-implement-search";
  git({"switch", "--quiet", "--create", name});
  const std::string foreign = commit({{"foreign.txt", "theirs\n"}});
  git({"switch", "--quiet", "trunk"});
  start();

  run();

  const std::string used = events("worktree.ready").at(0)["data"]["branch"];
  BOOST_TEST((used.starts_with(name) && used != name), "it worked on " << used);
  BOOST_TEST(tip(name) == foreign);
  BOOST_TEST(!contains(landed(), "foreign.txt"));
}

BOOST_AUTO_TEST_CASE(all_that_a_rejected_card_held_is_saved) {
  commit({{".gitignore", "*.log\n"}});
  start();
  const std::string id = file_card("Add a cart", {"--stage", "prepare", "--skip-plan-approval"});
  const fs::path tree = wait_at(id, "review")["worktree"].get<std::string>();
  write_file(tree / "README.md", "edited by hand\n");
  write_file(tree / "untracked.txt", "by hand\n");
  write_file(tree / "debug.log", "ignored\n");

  ctl({"reject", id});
  ctl({"wait", id}, 1);

  const std::string saved = events("worktree.removed").at(0)["data"]["saved"];
  BOOST_TEST(git({"for-each-ref", "--points-at", saved, "refs/grid/"}) != "");
  BOOST_TEST(join(landed(saved), " ") ==
             ".gitignore README.md card1.py tests/run.sh untracked.txt");
  BOOST_TEST(git({"show", saved + ":README.md"}) == "edited by hand");
  BOOST_TEST(!is_there(tree));
  BOOST_TEST(!contains(landed(), "card1.py"));
}

BOOST_AUTO_TEST_CASE(a_worktree_whose_work_cannot_be_saved_is_kept) {
  start();
  const std::string id = file_card("Add a cart", {"--stage", "prepare", "--skip-plan-approval"});
  const fs::path tree = wait_at(id, "review")["worktree"].get<std::string>();
  write_file(tree / "untracked.txt", "by hand\n");
  hook("reference-transaction", "! grep -q refs/grid/");

  ctl({"reject", id});
  ctl({"wait", id}, 1);

  BOOST_TEST(content_of(tree / "untracked.txt") == "by hand\n");
  BOOST_TEST(events("worktree.removed").empty());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(bases, Project)

BOOST_AUTO_TEST_CASE(the_base_is_detected_and_never_assumed) {
  git({"branch", "master"});
  git({"branch", "main"});
  git({"branch", "--move", "trunk", "develop"});
  const std::string stale = tip("master");
  commit({{"NEWS", "news\n"}});
  configure();

  BOOST_TEST(has(ctl({"init", "--test", "sh tests/run.sh"}), "develop"));
  git({"switch", "--quiet", "master"});
  run();

  BOOST_TEST(join(landed("develop"), " ") == "NEWS README.md card1.py tests/run.sh");
  BOOST_TEST(tip("master") == stale);
  BOOST_TEST(tip("main") == stale);
}

BOOST_AUTO_TEST_CASE(unpushed_commits_are_built_on_and_nothing_is_pushed) {
  git({"clone", "--quiet", "--bare", ".", beside("origin")});
  git({"remote", "add", "origin", beside("origin")});
  git({"fetch", "--quiet", "origin"});
  git({"branch", "--set-upstream-to=origin/trunk"});
  const std::string published = git({"ls-remote", "origin"});
  const std::string local = commit({{"unpushed.txt", "mine\n"}});
  start();

  // With a remote and nobody to ask, the work is left on its branch.
  run();
  const Json ready = events("worktree.ready").at(0)["data"];
  BOOST_TEST(ready["base"] == local);
  BOOST_TEST(tip() == local);
  BOOST_TEST(git({"diff", "--name-only", "trunk", ready["branch"]}) == "card1.py");

  set("delivery", "merge");
  run();
  BOOST_TEST(contains(landed(), "card2.py"));
  BOOST_TEST(git({"ls-remote", "origin"}) == published);
}

BOOST_AUTO_TEST_CASE(a_repository_needs_a_commit_but_an_empty_one_will_do) {
  git({"rm", "--quiet", "-r", "."});
  git({"update-ref", "-d", "refs/heads/trunk"});
  configure();

  const Finished refusal = try_ctl({"run", "implement search"});
  BOOST_TEST(!refusal.ok());
  BOOST_TEST(has(refusal.err, "git commit"));
  BOOST_TEST(events("card.filed").empty());

  commit({});
  ctl({"init", "--test", "true"});
  run();
  BOOST_TEST(join(landed(), " ") == "card1.py");
}

BOOST_AUTO_TEST_CASE(no_agent_runs_when_the_worktree_cannot_be_made) {
  start();
  fs::remove(folder() / "worktrees");
  write_file(folder() / "worktrees", "a file where the folder belongs");
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "failure"), "worktrees"));
  BOOST_TEST(events("run.started").empty());

  fs::remove(folder() / "worktrees");
  ctl({"retry", id});
  wait_done(id);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(hooks_and_signing, Project)

BOOST_AUTO_TEST_CASE(work_that_is_made_again_on_a_newer_base_is_signed) {
  const fs::path key = beside("key");
  const Words generate{"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key};
  BOOST_TEST_REQUIRE(must(run_to_end({generate, root(), environment})).ok());
  write_file(beside("signers"), "ada@example.com " + content_of(beside("key.pub")));
  git({"config", "gpg.format", "ssh"});
  git({"config", "gpg.ssh.allowedSignersFile", beside("signers")});
  git({"config", "user.signingKey", key});
  git({"config", "commit.gpgSign", "true"});
  start();
  const std::string id = launch_held();
  const std::string moved = commit({{"NEWS", "news\n"}});
  release();

  wait_done(id);

  BOOST_TEST(git({"log", "--format=%G?", moved + "..trunk"}) == "G");
}

BOOST_AUTO_TEST_CASE(a_signer_that_wants_a_terminal_stops_the_card_and_keeps_the_work) {
  const fs::path signer = program(beside("signer"), "read pin </dev/tty || echo NO_PIN >&2; false");
  git({"config", "gpg.program", signer});
  git({"config", "commit.gpgSign", "true"});
  start();
  const std::string base = tip();
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "failure"), "sign"));
  BOOST_TEST(calls("executor").size() == 1U);
  BOOST_TEST(is_there(calls("executor").at(0).folder / "card1.py"));
  BOOST_TEST(git({"rev-list", "--branches"}) == base);

  git({"config", "commit.gpgSign", "false"});
  expect_retry_lands(id);
}

BOOST_AUTO_TEST_CASE(what_a_commit_hook_refuses_goes_back_to_the_executor) {
  start();
  hook("pre-commit", "if [ -e untidy ]; then echo TIDY_UP >&2; exit 1; fi");
  script("executor", {"work && touch untidy && review", "rm untidy && review"});

  run();

  const std::string feed = ctl({"watch", "1"});
  BOOST_TEST((has(feed, "TIDY_UP") && feed.find("TIDY_UP") == feed.rfind("TIDY_UP")), feed);
  BOOST_TEST(has(calls("executor").at(1).prompt, "TIDY_UP"));
  BOOST_TEST(contains(landed(), "card1.py"));
  BOOST_TEST(!has(git({"log", "--name-only", "trunk"}), "untidy"));
}

BOOST_AUTO_TEST_CASE(a_hook_that_refuses_the_merge_is_obeyed) {
  start();
  set("squash", "false");
  const fs::path gate = hook("pre-merge-commit", "echo NO_MERGES_TODAY >&2; exit 1");
  const std::string id = launch_held();
  const std::string moved = commit({{"NEWS", "news\n"}});
  release();

  BOOST_TEST(has(stops_at(id, "failure"), "NO_MERGES_TODAY"));
  BOOST_TEST(tip() == moved);

  fs::remove(gate);
  expect_retry_lands(id);
}

BOOST_AUTO_TEST_CASE(a_hook_that_hangs_is_ended_and_the_work_kept) {
  start();
  set("git_timeout_seconds", "2");
  const fs::path hanging =
      hook("pre-commit", fmt::format("echo $$ >'{}'; exec sleep 600", beside("pid").native()));
  const std::string id = launch();

  BOOST_TEST(has(stops_at(id, "failure"), "git commit"));
  BOOST_TEST(!is_alive(std::stoi(content_of(beside("pid")))));
  BOOST_TEST(!contains(landed(), "card1.py"));

  fs::remove(hanging);
  set("git_timeout_seconds", "600");
  expect_retry_lands(id);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
