#pragma once

#include "tests/delivery/project.hpp"

namespace grid::test {

/// A project with a bare `origin`, which a colleague pushes to as well.
class Clone : public Project {
 public:
  Clone() {
    git({"clone", "--quiet", "--bare", "--template=", root(), origin()});
    git({"clone", "--quiet", "--template=", origin(), colleague()});
    git({"remote", "add", "origin", origin()});
    git({"fetch", "--quiet", "origin"});
    program(origin() / "hooks/post-receive",
            fmt::format("cut -d' ' -f3 >>'{}'", beside("pushes").native()));
  }

  fs::path origin() const { return beside("origin.git"); }
  fs::path colleague() const { return beside("colleague"); }

  void start_with(const std::string& delivery) {
    start();
    set("delivery", delivery);
  }

  std::string remote_tip(const std::string& branch = "trunk") const {
    return git_in(origin(), {"rev-parse", branch});
  }

  std::string colleague_pushes(const Files& files, const std::string& branch = "trunk") const {
    git_in(colleague(), {"fetch", "--quiet"});
    git_in(colleague(), {"switch", "--quiet", "--detach", "origin/" + branch});
    std::string commit = commit_in(colleague(), files);
    git_in(colleague(), {"push", "--quiet", "origin", "HEAD:" + branch});
    return commit;
  }

  /// The refs that were pushed to, one a line.
  std::string pushes() const { return read_file(beside("pushes")).value_or(""); }
};

}  // namespace grid::test
