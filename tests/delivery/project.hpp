#pragma once

#include <fmt/core.h>

#include "tests/harness/workspace.hpp"

namespace grid::test {

/// A workspace whose user goes on working in the repository.
class Project : public Workspace {
 public:
  std::string tip(const std::string& revision = "trunk") const {
    return git({"rev-parse", revision});
  }
  std::string status() const { return git({"status", "--porcelain"}); }
  std::string read(const fs::path& path) const { return content_of(root() / path); }
  void set(const std::string& key, const std::string& value) const {
    ctl({"config", "set", key, value});
  }

  static fs::path program(const fs::path& path, const std::string& code) {
    write_file(path, "#!/bin/sh\n" + code + "\n");
    fs::permissions(path, fs::perms::owner_all);
    return path;
  }
  fs::path hook(const std::string& name, const std::string& code) const {
    return program(root() / ".git/hooks" / name, code);
  }

  /// Starts a mission whose executor does `work`, and returns once it waits for release().
  std::string launch_held(const std::string& work = "work", const std::string& repair = "exit 1") {
    script("executor", {work + " && hold && review", repair + " && review"});
    const std::string id = launch();
    await_hold();
    return id;
  }

  /// What the checkpoint that the card must stop at says.
  std::string stops_at(const std::string& id, const std::string& kind) const {
    return wait_at(id, kind)["waiting"]["message"];
  }

  /// `retry` must be all that it takes, with no further run of the executor.
  void expect_retry_lands(const std::string& id) const {
    const std::size_t runs = calls("executor").size();
    ctl({"retry", id});
    wait_done(id);
    BOOST_TEST(contains(landed(), "card" + id + ".py"));
    BOOST_TEST(calls("executor").size() == runs);
  }

  /// The latest delivery.
  Json delivered() const {
    const std::vector<Json> all = events("work.delivered");
    return all.empty() ? Json::object() : all.back()["data"];
  }

  std::string warnings() const {
    std::string all;
    for (const Json& warning : events("warning.raised")) all += warning["data"].dump();
    return all;
  }

  /// Every path in every commit that a ref leads to, Grid's own included.
  std::string ever_committed() const { return git({"log", "--all", "--name-only", "--format="}); }

  /// The commits that commands of that purpose ran on.
  Words commits_of(const std::string& purpose) const {
    Words commits;
    for (const Json& event : events("command.ran")) {
      const Json& ran = event["data"]["run"];
      if (ran["purpose"] == purpose) commits.push_back(ran["commit"]);
    }
    return commits;
  }
};

}  // namespace grid::test
