// What Grid's own git sets off for a card.

#include "tests/hooks/hooked.hpp"

namespace grid::test {

BOOST_FIXTURE_TEST_SUITE(hooks, Hooked)

BOOST_AUTO_TEST_CASE(every_hook_runs_and_none_outside) {
  const Words names{"pre-commit",    "prepare-commit-msg", "commit-msg", "post-commit",
                    "post-checkout", "pre-merge-commit",   "post-merge", "pre-push"};
  start_sandboxed({{"delivery", "merge-push"}, {"squash", false}});
  colleague_pushes({{"OLD", "news\n"}});
  for (const std::string& name : names)
    hook(name, fmt::format("echo {} {}; {}", name, to("ran"), try_to_leave()));
  hook("reference-transaction",
       fmt::format("grep refs/heads/trunk {}; {}", to("ran"), try_to_leave()));
  const std::string id = launch_held();
  colleague_pushes({{"NEWS", "news\n"}});
  release();

  wait_done(id);

  const std::string ran = noted("ran");
  for (const std::string& name : names) BOOST_TEST(contains(lines_of(ran), name), name);
  BOOST_TEST(has(ran, tip() + " refs/heads/trunk\n"));
  BOOST_TEST(!has_left());
}

BOOST_AUTO_TEST_CASE(a_hook_stages_files_and_edits_the_message_and_git_signs_that) {
  shell(R"sh(ssh-keygen -q -t ed25519 -N '' -f ~/key; echo "ada@example.com $(cat ~/key.pub)" >~/all
git config gpg.format ssh; git config gpg.ssh.allowedSignersFile ~/all
git config user.signingKey ~/key; git config commit.gpgSign true)sh");
  environment["SSH_AUTH_SOCK"] = home() / "agent";
  start_sandboxed();
  hook("pre-commit",
       "echo '# Tidy' >>card1.py; git add card1.py; git rm -q README.md\n" +
           fmt::format("(cat {}/key; echo $SSH_AUTH_SOCK) {}", home().native(), to("seen")));
  hook("commit-msg", "echo 'Reviewed-by: Hook' >>\"$1\"");

  quick();

  BOOST_TEST(has(read("card1.py"), "# Tidy"));
  BOOST_TEST(!contains(landed(), "README.md"));
  BOOST_TEST(git({"log", "-1", "--format=%G? %(trailers:key=Reviewed-by)"}) ==
             "G Reviewed-by: Hook");
  BOOST_TEST(noted("seen") == "\n");
}

BOOST_AUTO_TEST_CASE(a_hook_cannot_stage_a_submodule) {
  start_sandboxed();
  hook("pre-commit", "git update-index --add --cacheinfo 160000,$(git rev-parse HEAD),lib");

  BOOST_TEST(has(quick(4)["waiting"].dump(), "lib is a repository"));
}

BOOST_AUTO_TEST_CASE(filters_and_merge_drivers_run_inside) {
  commit({{".gitattributes", "*.txt filter=loud\nlist merge=both\n"},
          {"loud.sh", "tr a-z A-Z\n"},
          {"both.sh", "cat \"$2\" >>\"$1\"\n"},
          {"list", ""}});
  git({"config", "filter.loud.clean", "echo %f" + to("filtered") + "; sh loud.sh"});
  git({"config", "merge.both.driver", try_to_leave() + "; sh both.sh %A %B"});
  start_sandboxed();
  const std::string id = launch_held(fmt::format(
      "echo '{}' >>loud.sh; echo soft >\"it's.txt\"; echo agent >list", try_to_leave()));
  commit({{"list", "user\n"}});
  release();

  wait_done(id);

  BOOST_TEST(git({"show", "trunk:it's.txt"}) == "SOFT");
  BOOST_TEST(has(noted("filtered"), "it's.txt\n"));
  BOOST_TEST(read("list") == "user\nagent\n");
  BOOST_TEST(!has_left());
}

BOOST_AUTO_TEST_CASE(a_hook_finds_what_it_names_in_the_checkout) {
  commit({{".gitignore", "node_modules\n"}, {"scripts/words", "echo beside\n"}});
  program(root() / "scripts/hook", ". \"$(dirname \"$(readlink -f \"$0\")\")/words\"" + to("ran"));
  commit({});
  program(root() / "node_modules/lint/run", "echo installed");
  hook("commit-msg",
       fmt::format("({0}/node_modules/lint/run; cd {0}; ls *.py) {1}", root().native(), to("ran")));
  fs::create_symlink("../../scripts/hook", root() / ".git/hooks/pre-commit");
  start_sandboxed();

  quick();

  BOOST_TEST(noted("ran").starts_with("beside\ninstalled\ncard1.py\n"));
}

BOOST_AUTO_TEST_CASE(a_global_folder_of_hooks) {
  program(home() / "hooks/pre-commit", "ls *.py" + to("ran") + "; " + try_to_leave());
  git({"config", "--global", "core.hooksPath", "~/hooks"});
  start_sandboxed();

  quick();

  BOOST_TEST(noted("ran") == "card1.py\n");
  BOOST_TEST(!has_left());
}

BOOST_AUTO_TEST_CASE(a_hook_whose_sandbox_cannot_start_stops_the_card) {
  const fs::path real = *find_program("bwrap", environment["PATH"]);
  program(beside("bin/bwrap"),
          fmt::format("test ! -e {}/broken && exec {} \"$@\"", stage().native(), real.native()));
  environment["PATH"] = beside("bin").string() + ":" + environment["PATH"];
  start_sandboxed();
  hook("pre-commit", "echo ran" + to("ran"));
  script("executor", {"work; touch \"$T/broken\"; review"});

  BOOST_TEST(has(quick(4)["waiting"].dump(), "the sandbox cannot start"));
  BOOST_TEST(!has(git({"log", "--branches", "--name-only"}), "card1.py"));
  BOOST_TEST(noted("ran") == "");

  fs::remove(stage() / "broken");
  expect_retry_lands("1");
  BOOST_TEST(noted("ran") == "ran\n");
}

BOOST_AUTO_TEST_CASE(pre_push_judges_the_work_and_sends_it_back) {
  for (const char* sandbox : {"bubblewrap", "off"}) {
    BOOST_TEST_INFO_SCOPE(sandbox);
    Hooked project;
    project.environment["GH_TOKEN"] = "dummy";
    project.start_in(sandbox, {{"delivery", "push"}, {"setup_command", "echo set-up >installed"}});
    project.hook("pre-push",
                 "if [ -e untidy ]; then echo TIDY_UP; exit 1; fi\n"
                 "echo $1 $(cat - installed) $(git branch --show-current) $GH_TOKEN" +
                     project.to("ran"));
    project.script("executor", {"work; touch untidy; review", "rm untidy; review"});

    project.quick();

    const std::string branch = project.delivered()["target"];
    BOOST_TEST(has(project.calls("executor").at(1).prompt, "TIDY_UP"));
    BOOST_TEST(project.pushes() == "refs/heads/" + branch + "\n");
    BOOST_TEST(project.noted("ran") ==
               fmt::format("origin refs/heads/{0} {1} refs/heads/{0} {2} set-up {0}\n", branch,
                           project.remote_tip(branch), std::string(40, '0')));
  }
}

BOOST_AUTO_TEST_CASE(a_merge_hook_has_what_set_up_installs) {
  start_in("off", {{"setup_command", "echo true >lint"}});
  const std::string id = launch_held();
  commit({{"NEWS", "news\n"}});
  hook("commit-msg", "sh lint");
  release();

  wait_done(id);

  BOOST_TEST(!contains(landed(), "lint"));
}

BOOST_AUTO_TEST_CASE(set_up_without_a_sandbox_leaves_nothing_pointing_into_a_worktree) {
  program(root() / "install", R"(hooks=$(git rev-parse --git-path hooks); mkdir -p $hooks
echo "LINT=$PWD/lint" >$hooks/post-merge; ln -sf "$PWD/lint" $hooks/commit-msg
git config merge.shop.driver "'$PWD/lint' %A")");
  commit({{"lint", ""}});
  start_in("off", {{"setup_command", "./install"}});

  quick();

  const std::string lint = root() / "lint";
  BOOST_TEST(read(".git/hooks/post-merge") == "LINT=" + lint + "\n");
  BOOST_TEST(fs::read_symlink(root() / ".git/hooks/commit-msg") == lint);
  BOOST_TEST(git({"config", "merge.shop.driver"}) == "'" + lint + "' %A");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
