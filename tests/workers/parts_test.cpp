// What needs no runner: the link, the reading of pods, and the settings.

#include "effects/runners/remote/courier/packing.hpp"
#include "effects/runners/remote/hosts/pods.hpp"
#include "effects/sandbox/network/proxy/sockets.hpp"
#include "tests/workers/far.hpp"

namespace grid::test {
namespace {

struct Homeward {
  Scratch here;
  RemoteOrder order{.kind = RemoteKind::writer,
                    .folder = here / "tree",
                    .cargo = {{here / "own", "/home/ada/.claude", true},
                              {here / "shown", "/home/ada/.agents", false}}};
  remote::Arrivals arrivals{here / "arrivals",
                            [this](const fs::path& path) { return remote::way_home(order, path); },
                            {.bytes = 1000, .files = 5}};

  Result<> arrive(const std::string& name, const std::string& bytes,
                  FileShape shape = FileShape::plain) {
    return arrivals.take({order.folder + "/" + name, shape, bytes});
  }
};

remote::Standing standing_of(const char* pod_status) {
  return remote::standing_of(Json::object(), {{"status", Json::parse(pod_status)}});
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(links, Homeward)

BOOST_AUTO_TEST_CASE(a_worker_writes_only_where_its_job_could) {
  for (const char* name :
       {"../x", "a/../../x", ".git", ".GIT/hooks/x", "a/.git/config", "/etc/x", "", "a/", "."})
    BOOST_TEST(!arrive(name, "x"), name);
  for (const char* path :
       {"/home/ada/.agents/x", "/home/ada/.claude.json", "/home/ada/.bashrc", "x"})
    BOOST_TEST(!remote::way_home(order, path), path);
  BOOST_TEST(must(remote::way_home(order, "/home/ada/.claude/a/b")).top == here / "own");
  order.kind = RemoteKind::reader;
  BOOST_TEST(!arrive("x", "x"));
}

BOOST_AUTO_TEST_CASE(no_link_that_it_has_sent_is_followed) {
  write_file(here / "outside/file", "mine");
  must(arrive("way", here / "outside", FileShape::link));
  must(arrivals.settle());

  must(arrive("way/file", "", FileShape::gone));
  must(arrive("way/file", "theirs"));

  BOOST_TEST(!arrivals.settle());
  BOOST_TEST(content_of(here / "outside/file") == "mine");
}

BOOST_AUTO_TEST_CASE(files_past_the_limit_change_nothing) {
  write_file(here / "tree/a", "saved");
  must(arrive("a", "new"));

  BOOST_TEST(arrive("b", std::string(1000, 'x')).error().code == "too_large");
  BOOST_TEST(content_of(here / "tree/a") == "saved");
}

BOOST_AUTO_TEST_CASE(what_is_no_frame_breaks_the_link) {
  for (const std::string& junk : {std::string("Welcome to the host\n"),
                                  std::string("\0\0\0\10\377\377\377\377\1\2\3\4", 12)}) {
    auto [ours, theirs] = must(network::open_channel());
    write_all(theirs.get(), junk);
    remote::Link link(std::move(ours), Fd());
    BOOST_TEST(has(link.receive().error().message, "damaged"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(pods)

BOOST_AUTO_TEST_CASE(a_pod_that_has_ended_says_why) {
  const remote::Standing starved = standing_of(R"({"containerStatuses": [{"state": {"running": {}}},
      {"state": {"terminated": {"reason": "OOMKilled"}}}]})");
  BOOST_TEST((starved.is == remote::Standing::Is::ended));
  BOOST_TEST(starved.reason == "its pod ran out of memory");
  BOOST_TEST(standing_of(R"({"phase": "Failed", "reason": "Evicted", "message": "Low on disk."})")
                 .reason == "its pod has ended (Evicted: Low on disk.)");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(runner_settings, Far)

BOOST_AUTO_TEST_CASE(amounts_are_taken_as_either_tool_writes_them) {
  start({{"runners", {{"far", {{"kind", "container"}}}}}});
  for (const auto& [key, typed, held] : {std::tuple{"memory", "4g", "4096Mi"},
                                         {"memory", "512m", "512Mi"},
                                         {"memory", "1.5 GiB", "1536Mi"},
                                         {"cpus", "500m", "0.5"},
                                         {"cpus", "2", "2"}}) {
    const std::string name = std::string("runners.far.") + key;
    ctl({"config", "set", name, typed});
    BOOST_TEST(has(ctl({"config", "get", name}), held), typed);
  }
  ctl({"config", "set", "runners.far.memory", "512"}, 2);
  ctl({"config", "set", "runners.far.cpus", "0"}, 2);
}

BOOST_AUTO_TEST_CASE(a_runner_that_is_not_there_never_falls_back_on_this_machine) {
  start({{"runners", {{"far", {{"kind", "container"}}}}}});

  BOOST_TEST(has(try_ctl({"card", "new", "x", "--runner=fra"}).err, "did you mean far"));
  BOOST_TEST(has(try_ctl({"config", "set", "runner", "fra"}).err, "did you mean far"));
  BOOST_TEST(has(run(4, {"--runner=far"})["waiting"].dump(), "the runner far has no image"));
  BOOST_TEST(calls("executor").empty());
}

BOOST_AUTO_TEST_CASE(with_no_agent_here_the_account_is_asked_for) {
  environment["PATH"] = "/usr/bin:/bin";
  const Json far{{"kind", "container"}, {"image", "localhost/box:1"}};
  start({{"accounts", nullptr}, {"runner", "far"}, {"runners", {{"far", far}}}});

  BOOST_TEST(has(try_ctl({"quick", "fix typo"}).err, "config set default_account"));
  BOOST_TEST(has(ctl({"doctor"}, 1), "no account is chosen for the runner far"));
}

BOOST_AUTO_TEST_CASE(a_card_may_stay_on_this_machine) {
  start({{"runners", {{"far", {{"kind", "container"}}}}}});
  ctl({"config", "set", "runner", "far"});

  run(0, {"--runner=local"});

  BOOST_TEST(calls("executor").size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
