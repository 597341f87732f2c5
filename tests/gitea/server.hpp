#pragma once
// A real Gitea on loopback, from the PATH, with the users ada, bo and eve.

#include <map>

#include "effects/runners/local_job.hpp"
#include "tests/harness/workspace.hpp"

namespace grid::test {

class GiteaServer {
 public:
  /// All tests share one, each with a repository of its own.
  static const GiteaServer& shared() {
    static const GiteaServer server;
    return server;
  }
  GiteaServer(const GiteaServer&) = delete;
  GiteaServer& operator=(const GiteaServer&) = delete;

  static constexpr const char* url = "http://127.0.0.1:3000";
  const std::string& token(const std::string& user) const { return tokens_.at(user); }
  /// Null for an answer that is no JSON. The request must succeed.
  Json call(const std::string& user, const std::string& method, const std::string& path,
            const Json& body = {}) const;

 private:
  GiteaServer();
  ~GiteaServer();
  Program gitea(const Words& arguments) const;

  Scratch home_;
  Environment environment_;
  LocalJob job_{home_ / "job", "gitea"};
  std::map<std::string, std::string> tokens_;
};

}  // namespace grid::test
