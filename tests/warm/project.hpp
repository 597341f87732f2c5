#pragma once

#include <fmt/core.h>

#include "tests/harness/workspace.hpp"

namespace grid::test {

/// A project whose cards merge by themselves. With a sandbox, only its trees can be written.
class Project : public Workspace {
 public:
  void begin(const std::string& sandbox, const std::string& set_up, const std::string& tests,
             Json patch = Json::object()) {
    commit({{".gitignore", "node_modules\n.venv\nout\n"}});
    patch["accounts"]["script"]["sandbox"] = sandbox;
    if (sandbox != "off") {
      patch["accounts"]["script"]["command"] = Words{"sh", stage() / "agent.sh"};
      patch["accounts"]["script"]["readable"] = Words{stage() / "agent.sh"};
      work("echo $GRID_CARD >card$GRID_CARD.txt");
    }
    patch["delivery"] = "merge";
    configure(patch);
    ctl({"init", "--name", "shop", "--test", tests, "--setup", set_up});
  }

  /// What the executor of each later card does.
  void work(const std::string& code) {
    script("executor", {code + "; review"});
    // In the sandbox, where the harness's agent could not write its notes.
    write_file(stage() / "agent.sh", R"(cat >/dev/null
      [ "$GRID_ROLE" = executor ] || exec printf '## Verification\n```grid\nverdict: pass\n```\n'
      printf '## Summary\nDone.\n'
    )" + code + "\n");
  }

  Json quick(int status = 0) const {
    return json({"quick", "fix a typo", "--timeout", "90"}, status);
  }

  /// How often a command of that purpose has run for cards. The try of `init` is not counted.
  std::size_t runs_of(const std::string& purpose) const {
    std::size_t count = 0;
    for (const Json& event : events("command.ran")) {
      if (event["data"]["run"]["purpose"] == purpose) ++count;
    }
    return count;
  }

  /// The folder of the store's one entry, once it has its spare copy.
  fs::path entry() const {
    const std::vector<fs::path> entries = paths_in(folder() / "warm/entries");
    BOOST_TEST_REQUIRE(entries.size() == 1U);
    BOOST_TEST_REQUIRE(eventually([&] { return is_there(entries.front() / "spare"); }));
    return entries.front();
  }
};

}  // namespace grid::test
