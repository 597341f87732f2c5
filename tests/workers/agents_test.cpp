// The real claude and codex in a container with no network, whose model is a script on this
// machine.

#include "tests/real_agents/real_agent.hpp"
#include "tests/workers/podman.hpp"

namespace grid::test {

BOOST_AUTO_TEST_SUITE(containers)

BOOST_FIXTURE_TEST_CASE(real_agents_tick_through_mcp_and_continue_their_conversations, Podman) {
  for (const char* kind : {"claude", "codex"}) {
    RealAgent agent(kind);
    agent.commit(
        {{"CLAUDE.md", "Prices are in WHOLE_CENTS.\n"}, {"AGENTS.md", "In WHOLE_CENTS.\n"}});
    const Json tick{{"tool", "mcp__grid__tick_task"}, {"input", {{"task", 1}}}};
    agent.serve({rule({shell_turn("rm broken"), report_turn()}, "", "THE_CART_IS_BROKEN"),
                 rule({shell_turn("id -u >who.txt; touch broken"), tick, report_turn()})});
    const Json far = runner_with_tools({fs::path(own_variable("AGENT_BIN")).parent_path()});
    agent.ctl({"config", "set", "runners.far", far.dump()});

    agent.run(0, {"--skip-scout", "--runner=far"});

    BOOST_TEST(agent.git({"show", "trunk:who.txt"}) == "1000");
    BOOST_TEST(!contains(agent.landed(), "by-planner"));
    BOOST_TEST(agent.events("task.ticked").at(0)["actor"]["kind"] == "agent");
    BOOST_TEST(agent.endings() == "reported reported");
    BOOST_TEST(agent.requests("executor").back().prompts.size() == 2U);
    BOOST_TEST(has(agent.requests("executor").back().body, "WHOLE_CENTS"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
