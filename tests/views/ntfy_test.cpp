// Notifications to the real ntfy, which anyone may read and only Ada may write to.

#include <fmt/core.h>

#include "effects/process/loopback.hpp"
#include "effects/runners/local_job.hpp"
#include "events/support/text.hpp"
#include "tests/views/webhook.hpp"

namespace grid::test {
namespace {

class Subscriber : public Workspace {
 public:
  static constexpr std::uint16_t plain_port = 8080;
  static constexpr std::uint16_t secure_port = 8443;

  Subscriber() {
    const std::string devices = content_of("/proc/self/net/dev");
    BOOST_TEST_REQUIRE(std::count(devices.begin(), devices.end(), ':') == 1,
                       "loopback must be the only network; start this program with ctest");
    BOOST_TEST_REQUIRE(find_program("ntfy", environment["PATH"]).has_value(),
                       "scripts/test puts ntfy on the PATH");
    const Json settings{{"listen-http", "127.0.0.1:" + std::to_string(plain_port)},
                        {"listen-https", "127.0.0.1:" + std::to_string(secure_port)},
                        {"cert-file", certificate()},
                        {"key-file", stage() / "ntfy/key.pem"},
                        {"auth-file", stage() / "ntfy/users.db"},
                        {"auth-default-access", "read-only"}};
    write_file(stage() / "ntfy/server.yml", settings.dump());
    output_of({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj",
               "/CN=ntfy.invalid", "-keyout", "key.pem", "-out", certificate()});
    must(server_.start({program({"ntfy", "serve"})}));
    BOOST_TEST_REQUIRE(eventually([] { return answers_http(plain_port, std::chrono::seconds(1)); }),
                       server_.output(Channel::err));
    output_of({"ntfy", "user", "add", "--role=admin", "ada"});
  }
  ~Subscriber() {
    server_.stop();
    server_.wait();
  }

  fs::path certificate() const { return stage() / "ntfy/certificate.pem"; }

  void start_with(const std::string& url) {
    start({{"daemon", {{"notifications", {{"webhook", url}, {"webhook_kind", "ntfy"}}}}}});
  }

  /// That of the topic's messages, counting from 0, once it has come.
  Json await_message(std::size_t number) const {
    const std::string url = fmt::format("http://127.0.0.1:{}/topic/json?poll=1", plain_port);
    std::string messages;
    const auto has_come = [&] {
      std::this_thread::sleep_for(std::chrono::milliseconds(200));  // ntfy limits requests.
      messages = output_of({"curl", "--silent", "--fail", url});
      return lines_of(messages).size() > number;
    };
    BOOST_TEST_REQUIRE(eventually(has_come), Json(events("warning.raised")));
    return Json::parse(lines_of(messages).at(number));
  }

 private:
  Program program(const Words& argv) const {
    return {.argv = argv,
            .folder = stage() / "ntfy",
            .environment = {{"PATH", environment.at("PATH")},
                            {"HOME", stage() / "ntfy"},
                            {"NTFY_CONFIG_FILE", stage() / "ntfy/server.yml"},
                            {"NTFY_PASSWORD", "dummy@pass"}},
            .deadline = std::chrono::minutes(10)};
  }

  std::string output_of(const Words& argv) const {
    const Finished finished = must(run_to_end(program(argv)));
    BOOST_TEST_REQUIRE(finished.ok(), argv[0] << ": " << finished.err);
    return finished.out;
  }

  LocalJob server_{stage() / "ntfy-job", "ntfy"};
};

}  // namespace

BOOST_AUTO_TEST_SUITE(ntfy, *boost::unit_test::disabled())

BOOST_FIXTURE_TEST_CASE(a_question_and_the_end_arrive_as_plain_messages, Subscriber) {
  start_with(fmt::format("http://ada:dummy%40pass@127.0.0.1:{}/topic?priority=high", plain_port));
  script("executor", {"block 'ask: {question: Which **größe**, options: [Small, Large], "
                      "class: architectural}'",
                      "work && review"});
  run(4);
  const Json question = await_message(0);
  BOOST_TEST(question["title"] == "Card 1 needs you");
  BOOST_TEST(has(question["message"].get<std::string>(),
                 "(shop)\n\nWhich **größe**\n• Small\n• Large\n\ngridctl answer 1 TEXT"));
  BOOST_TEST(question["priority"] == 4);
  BOOST_TEST(!question.contains("content_type"));

  ctl({"answer", "1", "Small"});
  wait_done("1");
  BOOST_TEST(await_message(1)["title"] == "Card 1 is done");
}

BOOST_FIXTURE_TEST_CASE(a_long_question_arrives_by_https_through_a_proxy, Subscriber) {
  const Webhook proxy({200}, {.tunnel_port = secure_port});
  environment["HTTPS_PROXY"] = "http://bob:dummy@" + proxy.address();
  environment["SSL_CERT_FILE"] = certificate();
  start_with("https://ada:dummy%40pass@ntfy.invalid/topic");
  script("executor",
         {"block 'ask: {kind: human-action, question: " + repeated("🛒", 1500) + "}'"});
  run(4);
  const Json question = await_message(0);
  BOOST_TEST(has(question["message"].get<std::string>(), "🛒…\n\ngridctl card show 1"));
  BOOST_TEST(!question.contains("attachment"));

  const std::string head = proxy.await_requests(1).at(0).head;
  BOOST_TEST(has(head, "CONNECT ntfy.invalid:443 "));
  BOOST_TEST(has(head, "Proxy-Authorization: Basic Ym9iOmR1bW15\r\n"));
  BOOST_TEST(!has(head, "topic"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
