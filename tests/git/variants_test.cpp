#include "effects/git/variants.hpp"

#include "tests/git/project.hpp"

namespace grid::test {
namespace {

struct Variants : Project {
  fs::path scratch = beside("scratch");

  std::string compose(const std::string& commit, const std::vector<git::Replacement>& all) const {
    return must(git::compose(repo(), commit, first, all, beside("index")));
  }
  void reset(const std::string& commit) const { must(git::reset_scratch(repo(), scratch, commit)); }
  auto second_of(const fs::path& path) const {
    const auto time = fs::last_write_time(scratch / path).time_since_epoch();
    return std::chrono::floor<std::chrono::seconds>(time).count();
  }
  void watch_hooks() const {
    for (const char* name : {"post-checkout", "post-index-change", "reference-transaction"}) {
      hook(name, "touch " + beside("hooked").string());
    }
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(variants, Variants)

BOOST_AUTO_TEST_CASE(a_variant_takes_files_from_the_base_or_as_given) {
  script(root() / "run.sh", "true");
  script(root() / "a.txt", "now a script");
  const std::string work = commit({{"new.txt", "new\n"}, {"src/b.txt", "changed\n"}});
  watch_hooks();
  const std::vector<git::Replacement> all{
      {"a.txt"}, {"new.txt"}, {".gitignore"}, {"never.txt"}, {"run.sh", "false\n"}};
  const std::string variant = compose(work, all);
  BOOST_TEST(!is_there(beside("hooked")));
  BOOST_TEST(files_in(variant) == ".gitignore a.txt run.sh src/b.txt");
  BOOST_TEST(git({"ls-tree", variant, "a.txt"}) == git({"ls-tree", first, "a.txt"}));
  BOOST_TEST(has(git({"ls-tree", variant, "run.sh"}), "100755"));
  BOOST_TEST(show(variant, "run.sh") == "false");
  BOOST_TEST(show(variant, "src/b.txt") == "changed");
  BOOST_TEST(git({"log", "-1", "--format=%P %at %ct", variant}) == work + " 1000000000 1000000000");
  BOOST_TEST(compose(work, all) == variant);
}

BOOST_AUTO_TEST_CASE(a_file_may_have_become_a_folder_and_a_folder_a_file) {
  git({"rm", "-rq", "a.txt", "src"});
  const std::string work = commit({{"a.txt/inner", "x\n"}, {"src", "y\n"}});
  const std::string variant = compose(work, {{"src/b.txt"}, {"a.txt"}});
  BOOST_TEST(must(git::tree_of(repo(), variant)) == tip(first + "^{tree}"));
  must(git::open_scratch(repo(), scratch, work));
  reset(variant);
  BOOST_TEST(content_of(scratch / "src/b.txt") == "b\n");
  reset(work);
  BOOST_TEST(content_of(scratch / "a.txt/inner") == "x\n");
}

BOOST_AUTO_TEST_CASE(a_reset_touches_only_what_differs) {
  const std::string work = commit({{"a.txt", "z\n"}, {"same.txt", "s\n"}});
  const std::string variant = compose(work, {{"a.txt"}});
  must(git::open_scratch(repo(), scratch, work));
  git_in(scratch, {"switch", "--quiet", "--create", "made-by-a-job"});
  for (const char* path : {"src/b.txt", "left/over", "left/x.env", "made/by-set-up"}) {
    write_file(scratch / path, "junk");
  }
  must(git::keep_out(repo(), scratch, {"made/"}));
  backdate(scratch / "same.txt");
  const auto untouched = second_of("same.txt");
  const auto changed = second_of("a.txt");
  watch_hooks();

  reset(variant);
  BOOST_TEST(!is_there(beside("hooked")));
  BOOST_TEST(git_in(scratch, {"status", "--short", "--ignored", "-uall"}) ==
             "?? made/by-set-up\n!! left/x.env");
  BOOST_TEST(git_in(scratch, {"rev-parse", "HEAD"}) == variant);
  BOOST_TEST(tip("made-by-a-job") == work);
  BOOST_TEST(second_of("same.txt") == untouched);
  BOOST_TEST(second_of("a.txt") > changed);
}

BOOST_AUTO_TEST_CASE(an_overwritten_file_is_never_stored_and_always_undone) {
  git({"config", "core.checkStat", "minimal"});
  script(root() / "run.sh", "exit 0");
  const std::string work = commit({});
  must(git::open_scratch(repo(), scratch, work));
  const std::string objects = git({"count-objects"});
  for (const char* mutant : {"#!/bin/sh\nexit 1\n", "#!/bin/sh\nexit 2\n"}) {
    const auto before = second_of("run.sh");
    must(git::overwrite_in_scratch(repo(), scratch, "run.sh", mutant));
    BOOST_TEST(content_of(scratch / "run.sh") == mutant);
    BOOST_TEST(git_in(scratch, {"diff", "--summary"}) == "");
    reset(work);
    BOOST_TEST(content_of(scratch / "run.sh") == "#!/bin/sh\nexit 0\n");
    BOOST_TEST(second_of("run.sh") >= before + 2);
  }
  BOOST_TEST(git({"count-objects"}) == objects);
}

BOOST_AUTO_TEST_CASE(nothing_outside_a_scratch_worktree_is_written) {
  must(git::open_scratch(repo(), scratch, first));
  fs::create_symlink(root() / "a.txt", scratch / "link");
  fs::create_symlink(root() / "src", scratch / "folder");
  for (const char* path : {"link", "folder/b.txt", "../project/a.txt", "missing"}) {
    BOOST_TEST(error_of(git::overwrite_in_scratch(repo(), scratch, path, "x")).code == "bad_path");
  }
  open();
  BOOST_TEST(error_of(git::reset_scratch(repo(), tree.path, first)).code == "not_scratch");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
