#include "tests/workers/far.hpp"

#include <thread>

namespace grid::test {
namespace {

constexpr const char* functions = R"sh(prompt=$(cat)
work() { echo "$GRID_CARD" >"card$GRID_CARD.txt"; }
review() {
  printf '## Summary\nDone.\n\n## Review\n### Summary\nAdded a file.\n### Changes\nOne file.\n'
  printf '### How to verify\nRun the tests.\n### Risks\nNone.\n'
}
plan() { printf '## Plan\nAdd a file.\n\n## Tasks\n- [ ] Write it\n\n## Related\nNone.\n'; }
hold() {
  gridctl note HOLDING >&2
  until gridctl log "$GRID_CARD" 2>/dev/null | grep -q GO_ON; do sleep 0.3; done
}
)sh";

}  // namespace

bool in_the_end(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(2);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(200));
  }
  return true;
}

void Far::configure_far(const Json& runner, const Roles& roles, const Json& patch) {
  Roles all = roles;
  all.insert(
      {{"planner", "plan"},
       {"executor", "work; review"},
       {"integrator", "review"},
       {"verifier", R"(printf '## Verification\nIt holds.\n```grid\nverdict: pass\n```\n')"}});
  std::string script = std::string(functions) + "case $GRID_ROLE in\n";
  for (const auto& [role, code] : all) script.append(role).append(") ").append(code) += "\n;;\n";
  // Only the image has that shell.
  Json settings{{"runner", "far"},
                {"runners", {{"far", runner}}},
                {"accounts", {{"script", {{"command", Words{"ash", "-c", script + "esac"}}}}}}};
  settings.merge_patch(patch);
  configure(settings);
}

void Far::start_far(const Json& runner, const Roles& roles, const Json& patch) {
  configure_far(runner, roles, patch);
  ctl({"init", "--name", "shop", "--test", "sh tests/run.sh"});
}

void Far::await_holding(const std::string& card, std::size_t times) const {
  BOOST_TEST_REQUIRE(
      in_the_end([&] {
        const std::string notes = try_ctl({"log", card, "--type", "note"}).out;
        const auto lines = lines_of(notes);
        const auto is_holding = [](std::string_view line) { return has(line, "HOLDING"); };
        return std::cmp_greater_equal(std::count_if(lines.begin(), lines.end(), is_holding), times);
      }),
      ctl({"log"}));
}

void Far::let_go(const std::string& card) const {
  ctl({"note", "--card", card, "GO_ON"});
}

void Far::await_activity(const std::string& ref, const std::string& words) const {
  BOOST_TEST_REQUIRE(in_the_end([&] { return has(card(ref)["activity"].dump(), words); }),
                     ctl({"log"}) << card(ref)["activity"]);
}

std::string Far::executors_endings(int card) const {
  Words found;
  for (const Json& event : events("run.ended")) {
    if (event["card"] == card && event["data"]["role"] == "executor")
      found.push_back(event["data"]["ending"]);
  }
  return join(found, " ");
}

Far::Roles Far::three_waves() {
  return {{"planner", R"sh(plan; [ "$GRID_CARD" != 1 ] || printf '```grid\nsubcards:
- {key: a, title: First, tasks: [Write it]}
- {key: b, title: Second, blocked_by: [a], tasks: [Write it]}
- {key: c, title: Third, blocked_by: [b], tasks: [Write it]}\n```\n')sh"},
          {"executor", R"sh(echo ticked >>"card$GRID_CARD.txt";
gridctl card tick "$GRID_CARD" 1 >&2; hold; echo done >>"card$GRID_CARD.txt"; review)sh"}};
}

void Far::expect_three_waves_landed() const {
  BOOST_TEST_REQUIRE(in_the_end([&] { return card("1")["settled"] == true; }), ctl({"log"}));
  BOOST_TEST_REQUIRE(card("1")["resolution"] == "done", ctl({"log"}));
  BOOST_TEST(executors_endings(2) == "reported");
  BOOST_TEST(executors_endings(3) == "lost reported");
  BOOST_TEST(executors_endings(4) == "reported");
  BOOST_TEST(git({"show", "trunk:card2.txt"}) == "ticked\ndone");
  BOOST_TEST(git({"show", "trunk:card3.txt"}) == "ticked\nticked\ndone");
  BOOST_TEST(git({"show", "trunk:card4.txt"}) == "ticked\ndone");
  BOOST_TEST(git({"rev-list", "--count", "trunk"}) == "4");
}

}  // namespace grid::test
