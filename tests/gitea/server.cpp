#include "tests/gitea/server.hpp"

namespace grid::test {
namespace {

constexpr const char* gitea_settings = R"(I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = 3000
ROOT_URL = http://127.0.0.1:3000/
DISABLE_SSH = true
OFFLINE_MODE = true
[api]
MAX_RESPONSE_ITEMS = 2
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
)";

}  // namespace

GiteaServer::GiteaServer() {
  const std::string devices = content_of("/proc/self/net/dev");
  BOOST_TEST_REQUIRE(std::count(devices.begin(), devices.end(), ':') == 1,
                     "loopback must be the only network; start this program with ctest");
  const char* path = std::getenv("PATH");
  environment_ = {{"HOME", home_.path()}, {"USER", "git"}, {"PATH", path == nullptr ? "" : path}};
  BOOST_TEST_REQUIRE(find_program("gitea", environment_["PATH"]).has_value(),
                     "gitea must be on the PATH; scripts/test puts it there");
  write_file(home_ / "custom/conf/app.ini", gitea_settings);
  BOOST_TEST_REQUIRE(must(run_to_end(gitea({"migrate"}))).ok());
  for (const std::string user : {"ada", "bo", "eve"}) {
    const Finished made = must(run_to_end(gitea(
        {"admin", "user", "create", "--username", user, "--password", "dummy-dummy", "--email",
         user + "@example.invalid", "--must-change-password=false", "--access-token"})));
    for (const std::string_view line : lines_of(made.out)) {
      if (line.starts_with("Access token")) tokens_[user] = line.substr(line.rfind(' ') + 1);
    }
  }
  must(job_.start({gitea({"web"})}));
  const auto is_up = [&] {
    return must(run_to_end({{"curl", "-s", url}, "/", environment_})).ok();
  };
  BOOST_TEST_REQUIRE(eventually(is_up, std::chrono::seconds(90)));
}

GiteaServer::~GiteaServer() {
  job_.stop();
  job_.wait();
}

Program GiteaServer::gitea(const Words& arguments) const {
  Program program{.argv = {"gitea", "--work-path", home_.path()},
                  .folder = home_.path(),
                  .environment = environment_,
                  .deadline = std::chrono::minutes(20)};
  program.argv.insert(program.argv.end(), arguments.begin(), arguments.end());
  return program;
}

Json GiteaServer::call(const std::string& user, const std::string& method, const std::string& path,
                       const Json& body) const {
  Words argv{"curl",
             "-s",
             "--fail-with-body",
             "-X",
             method,
             "-H",
             "Authorization: token " + token(user),
             url + ("/api/v1/" + path)};
  if (!body.is_null())
    argv.insert(argv.end(), {"-H", "Content-Type: application/json", "-d", body.dump()});
  const Finished finished = must(run_to_end({argv, "/", environment_}));
  if (!finished.ok()) BOOST_FAIL(method << " " << path << ": " << finished.out);
  const Json answer = Json::parse(finished.out, nullptr, false);
  return answer.is_discarded() ? Json() : answer;
}

}  // namespace grid::test
