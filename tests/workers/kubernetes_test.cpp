// Cards in the real Kubernetes of one-node.sh, in the namespace and the role that Grid ships.

#include <csignal>

#include "effects/platform/processes.hpp"
#include "events/home.hpp"
#include "tests/workers/far.hpp"

namespace grid::test {
namespace {

struct InCluster : Far {
  InCluster() {
    BOOST_TEST_REQUIRE(!own_variable("CLUSTER_STATE").empty(), "start this through one-node.sh");
    kubectl({"apply", "--filename", source_folder() / "packaging/kubernetes/workers.yaml"});
  }

  static Words admin(const Words& arguments) {
    Words words{own_variable("KUBECTL"), "--kubeconfig=" + own_variable("KUBECONFIG")};
    words.insert(words.end(), arguments.begin(), arguments.end());
    return words;
  }

  std::string kubectl(const Words& arguments) const {
    const Finished finished = must(run_to_end({admin(arguments), "/", environment}));
    BOOST_TEST_REQUIRE(finished.ok(), finished.err);
    return std::string(trim(finished.out));
  }

  static Json runner(const Json& patch = Json::object()) {
    Json settings{{"kind", "kubernetes"},
                  {"command", admin({"--as=system:serviceaccount:grid:grid"})},
                  {"namespace", "grid-workers"},
                  {"image", box},
                  {"cpus", 0.5},
                  {"memory", "256Mi"}};
    settings.merge_patch(patch);
    return settings;
  }

  std::string names_of(const std::string& kinds) const {
    return kubectl(
        {"get", kinds, "--namespace=grid-workers", "--selector=grid/worker", "--output=name"});
  }

  std::string pod_of(const std::string& card) const {
    const std::string pods = names_of("pods");
    for (const std::string_view pod : lines_of(pods)) {
      if (pod.starts_with("pod/grid-" + card + "-")) return std::string(pod);
    }
    BOOST_FAIL("card " << card << " has no pod among " << pods);
    return {};
  }

  /// This test's own, since it has a process namespace to itself.
  static void signal_api_server(int signal) {
    for (const os::ProcessStatus& status : os::all_processes()) {
      if (status.name == "kube-apiserver") os::send_signal(status.process, signal);
    }
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(kubernetes, InCluster)

BOOST_AUTO_TEST_CASE(a_mission_of_three_waves_outlives_the_daemon_a_pod_and_the_api_server) {
  write_file(folder() / "pod.yaml",
             "metadata:\n  labels: {team: shop}\nspec:\n  containers:\n"
             "  - name: work\n    env: [{name: FROM_TEMPLATE, value: 'yes'}]\n");
  start_far(runner({{"pod_template", "pod.yaml"}}), three_waves(),
            {{"accounts", {{"script", {{"env", {{"LOGIN", "AGENTS_LOGIN"}}}}}}}});
  launch({"--route=pipeline", "--skip-scout"});

  await_holding("2");
  const std::string pod =
      kubectl({"get", pod_of("2"), "--namespace=grid-workers", "--output=yaml"});
  for (const char* part : {"team: shop", "FROM_TEMPLATE", "memory: 256Mi", "cpu: 500m"})
    BOOST_TEST(has(pod, part), part);
  BOOST_TEST(!has(pod, "AGENTS_LOGIN"));
  BOOST_TEST(has(names_of("networkpolicies"), "grid-2-"));
  kill_daemon();
  let_go("2");

  await_holding("3");
  kubectl({"delete", pod_of("3"), "--namespace=grid-workers", "--wait=false"});
  await_holding("3", 2);
  let_go("3");

  await_holding("4");
  signal_api_server(SIGSTOP);
  await_activity("4", "waiting for the runner far");
  signal_api_server(SIGCONT);
  let_go("4");

  expect_three_waves_landed();
  BOOST_TEST(in_the_end([&] { return names_of("jobs,pods,networkpolicies").empty(); }));
}

BOOST_AUTO_TEST_CASE(a_card_that_waits_says_why_and_starts_no_run) {
  start_far(runner(), {});
  const auto expect_to_wait_for = [&](const std::string& reason) {
    const std::string id = json({"quick", "fix " + reason, "--detach"})["id"].dump();
    await_activity(id, reason);
    ctl({"stop", id});
    wait_at(id, "stopped");
    BOOST_TEST(in_the_end([&] { return names_of("jobs").empty(); }));
  };

  configure_far(runner({{"cpus", 900}}), {});
  expect_to_wait_for("Insufficient cpu");
  configure_far(runner({{"image", "localhost/none:1"}}), {});
  expect_to_wait_for("localhost/none:1");
  configure_far(runner(), {});
  kubectl({"create", "quota", "full", "--hard=pods=0", "--namespace=grid-workers"});
  expect_to_wait_for("exceeded quota");
  kubectl({"delete", "quota", "full", "--namespace=grid-workers"});

  BOOST_TEST(events("run.started").empty());
}

BOOST_AUTO_TEST_CASE(a_refused_login_is_named) {
  configure_far(runner({{"command", admin({"--token=wrong"})}}), {});
  try_ctl({"init", "--test", "sh tests/run.sh"});

  BOOST_TEST(has(ctl({"doctor"}, 1), "the cluster refuses the login"));
  BOOST_TEST(has(run(4)["waiting"].dump(), "the cluster refuses the login"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
