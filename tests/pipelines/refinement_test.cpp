// Refinement and the UX gate, on a small web app with a real server.

#include "tests/harness/workspace.hpp"

namespace grid::test {
namespace {

/// Its button calls a function that does not exist, and the page presses it when asked to.
constexpr const char* shop_front = R"html(<!doctype html><title>Shop</title>
<button onclick="byu()">Buy</button><p id="cart">empty</p>
<script>
function buy() { document.getElementById('cart').textContent = 'one item'; }
if (location.search === '?press') document.querySelector('button').click();
</script>
)html";

constexpr const char* press_the_button = R"sh(
browse() {
  "$GRID_BROWSER" --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync $([ "$(id -u)" != 0 ] || echo --no-sandbox) \
    --user-data-dir="$PWD/.profile" "$@" "$GRID_URL/?press" 2>/dev/null
}
browse --screenshot=pressed.png --dump-dom >page.txt
[ -e pressed.png ] || browse --screenshot=pressed.png
if grep -q 'id="cart">empty' page.txt; then
  block 'findings: [{severity: critical, title: Buy does nothing}]' 'personas: [a shopper, the owner]'
fi
)sh";

class WebApp : public Workspace {
 public:
  explicit WebApp(
      const std::string& server = "exec python3 -m http.server $PORT --bind 127.0.0.1") {
    commit({{"index.html", shop_front}});
    start();
    ctl({"config", "set", "dev_server",
         "echo $$ >'" + (stage() / "server").string() + "'; " + server});
  }

  bool server_is_alive() const { return is_alive(std::stoi(content_of(stage() / "server"))); }
  std::string skipped() const { return events("refinement.skipped").at(0)["data"]["reason"]; }
};

}  // namespace

BOOST_AUTO_TEST_SUITE(refinement)

BOOST_FIXTURE_TEST_CASE(a_browser_finds_the_broken_button_and_the_fix_is_delivered, WebApp) {
  script("e2e-exerciser", {std::string("echo Pressed it.;") + press_the_button});
  script("visual-inspector", {"block 'findings: [oh'"});
  script("synthesizer", {"grep -q 'Buy does nothing' \"$call/prompt\" && echo '## Plan' && "
                         "block 'findings: [{severity: critical, title: Mend Buy}, {severity: "
                         "minor, title: Plain}]'"});
  script("executor",
         {"if [ \"$GRID_CARD\" = 1 ]; then work; else sed -i s/byu/buy/ index.html; fi; review"});

  BOOST_TEST(run()["refinement"] == 2);
  const Json refined = wait_done("2");

  BOOST_TEST(has(git({"show", "trunk:index.html"}), "onclick=\"buy()\""));
  BOOST_TEST_REQUIRE(calls("persona").size() == 2U);
  BOOST_TEST(has(calls("persona")[0].prompt + calls("persona")[1].prompt, "Persona: the owner"));
  BOOST_TEST(calls("executor").size() == 2U);
  BOOST_TEST(has(events("warning.raised").at(0)["data"]["message"].get<std::string>(),
                 "ended without a result"));
  BOOST_TEST_REQUIRE(refined["attachments"].size() == 1U);
  const fs::path screenshot = refined["attachments"][0].get<std::string>();
  BOOST_TEST(eventually([&] { return read_file(screenshot).value_or("").starts_with("\x89PNG"); }));
  BOOST_TEST(eventually([&] { return is_there(root() / ".grid/REFINEMENT_PLAN.md"); }));
  BOOST_TEST(events("refinement.started").size() == 1U);
  BOOST_TEST(!server_is_alive());
  BOOST_TEST(fs::is_empty(folder() / "worktrees"));
}

BOOST_AUTO_TEST_CASE(a_server_that_ends_or_never_answers_undoes_nothing) {
  for (const auto& [server, reason] : {std::pair{"echo no such module; exit 1", "no such module"},
                                       {"exec sleep 100", "did not answer"}}) {
    WebApp app(server);
    app.ctl({"config", "set", "dev_server_timeout_seconds", "1"});

    BOOST_TEST(app.run()["resolution"] == "done");
    app.ctl({"wait", "2", "--timeout", "60"}, 1);

    BOOST_TEST(has(app.skipped(), reason));
    BOOST_TEST(contains(app.landed(), "card1.py"));
    BOOST_TEST(!app.server_is_alive());
  }
}

BOOST_FIXTURE_TEST_CASE(on_request_the_plan_waits_and_a_stop_ends_the_server, WebApp) {
  script("persona", {"hold; echo Fine."});
  ctl({"refine", "--detach"});
  await_hold();
  kill_daemon();
  ctl({"stop", "1"});
  BOOST_TEST(eventually([&] { return !server_is_alive(); }));

  release();
  ctl({"daemon", "resume-stopped", "1"});
  wait_at("1", "plan");

  BOOST_TEST(calls("synthesizer").size() == 1U);
  BOOST_TEST(!server_is_alive());
}

BOOST_FIXTURE_TEST_CASE(resume_takes_up_a_stopped_refinement, WebApp) {
  script("persona", {"hold; echo Fine."});
  ctl({"refine", "--detach"});
  await_hold();
  ctl({"stop", "1"});
  release();

  const Json resumed = json({"resume", "1", "--timeout", "90"}, 4);

  BOOST_TEST(resumed["id"] == 1);
  BOOST_TEST(resumed["waiting"]["kind"] == "plan");
  BOOST_TEST(calls("synthesizer").size() == 1U);
}

BOOST_FIXTURE_TEST_CASE(screenshots_whose_names_have_one_slug_are_all_kept, WebApp) {
  script("visual-inspector", {"for name in 'cart page' cart-page cart-page-2; do echo $name "
                              ">\"$name.png\"; done; echo Fine."});
  ctl({"refine", "--detach"});

  const Json refinement = wait_at("1", "plan");

  Words kept;
  for (const Json& attachment : refinement["attachments"]) {
    const fs::path file = attachment.get<std::string>();
    BOOST_TEST_REQUIRE(eventually([&] { return is_there(file); }));
    kept.emplace_back(trim(content_of(file)));
  }
  std::sort(kept.begin(), kept.end());
  BOOST_TEST(join(kept, ", ") == "cart page, cart-page, cart-page-2");
}

BOOST_FIXTURE_TEST_CASE(the_ux_auditor_is_blind_and_judges_once, WebApp) {
  environment["GRID_AUTO_REFINE"] = "false";
  script("ux-auditor", {"ls -A >$T/seen; echo 'The cart is hard to find.'; block \"score: $((60 + "
                        "10 * GRID_CARD))\""});

  const Json failed = json({"run", "implement search", "--ux-gate=80"}, 1);

  BOOST_TEST(failed["resolution"] == "done");
  BOOST_TEST(failed["ux_gate"]["score"] == 70);
  BOOST_TEST(has(failed["ux_gate"]["reasons"].get<std::string>(), "hard to find"));
  BOOST_TEST(content_of(stage() / "seen") == "");
  BOOST_TEST(has(skipped(), "auto_refine"));
  BOOST_TEST(json({"run", "implement sorting", "--ux-gate=80"})["ux_gate"]["passed"] == true);
  BOOST_TEST(calls("executor").size() == 2U);
  BOOST_TEST(!server_is_alive());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
