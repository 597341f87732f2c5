// What Slack, Discord and ntfy are sent, and when a webhook is tried again.

#include "effects/notify/pacing.hpp"
#include "effects/notify/shapes.hpp"
#include "events/support/text.hpp"
#include "tests/views/webhook.hpp"

namespace grid::test {
namespace {

using namespace std::chrono_literals;

notify::Notice a_question() {
  return {.card = 7,
          .heading = "Card 7 needs you",
          .commands = {"gridctl answer 7 TEXT", "gridctl reject 7"},
          .project = "shop",
          .title = "Add a cart",
          .question = "Which database?",
          .options = {"SQLite", "Postgres"},
          .json = R"({"seq":57})"};
}

Webhook::Request received(WebhookKind kind, const notify::Notice& notice) {
  const Webhook hook({200});
  BOOST_TEST(!notify::post(notify::post_for({hook.url(), kind}, notice), {}).has_value());
  return hook.await_requests(1).at(0);
}

/// What a person reads there.
std::string shown_by(WebhookKind kind, const notify::Notice& notice) {
  const std::string body = received(kind, notice).body;
  if (kind == WebhookKind::ntfy) return body;
  return Json::parse(body).at(kind == WebhookKind::slack ? "text" : "content");
}

}  // namespace

BOOST_AUTO_TEST_SUITE(phone)

BOOST_AUTO_TEST_CASE(an_address_tells_its_kind_unless_the_settings_do) {
  const std::map<std::string, WebhookKind> kinds{
      {"https://hooks.slack.com/services/T0/B0/x", WebhookKind::slack},
      {"https://hooks.slack.com/triggers/T0/1/x", WebhookKind::json},
      {"https://discord.com/api/webhooks/1/x?thread_id=2", WebhookKind::discord},
      {"https://ptb.discordapp.com/api/v10/webhooks/1/x", WebhookKind::discord},
      {"https://ada:dummy@NTFY.sh:443/topic", WebhookKind::ntfy},
      {"https://ntfy.sh/topic?tpl=yes&m={{.text}}", WebhookKind::json},
      {"https://notdiscord.com/api/webhooks/1/x", WebhookKind::json},
      {"https://ntfy.sh.example.com/hooks.slack.com/services", WebhookKind::json}};
  const auto body_for = [](const WebhookSettings& webhook) {
    return notify::post_for(webhook, a_question()).body;
  };
  for (const auto& [url, kind] : kinds) {
    BOOST_TEST(body_for({url}) == body_for({url, kind}), url);
    BOOST_TEST(body_for({url, WebhookKind::json}) == a_question().json);
  }
  BOOST_TEST(notify::post_for({"https://discord.com/api/webhooks/1/x/slack"}, a_question()).url ==
             "https://discord.com/api/webhooks/1/x");
}

BOOST_AUTO_TEST_CASE(each_service_gets_the_question_its_options_and_the_commands) {
  const std::string text = "Add a cart (shop)\n\nWhich database?\n• SQLite\n• Postgres";
  const std::string commands = "\n\ngridctl answer 7 TEXT\ngridctl reject 7";
  const Json for_slack{{"text", "Card 7 needs you: " + text + commands},
                       {"mrkdwn", false},
                       {"unfurl_links", false},
                       {"unfurl_media", false}};
  BOOST_TEST(Json::parse(received(WebhookKind::slack, a_question()).body) == for_slack);

  const Json for_discord{{"content", "**Card 7 needs you**\n```\n" + text +
                                         "\n```\n`gridctl answer 7 TEXT`\n`gridctl reject 7`"},
                         {"allowed_mentions", {{"parse", Json::array()}}},
                         {"flags", 4}};
  BOOST_TEST(Json::parse(received(WebhookKind::discord, a_question()).body) == for_discord);

  const Webhook::Request for_ntfy = received(WebhookKind::ntfy, a_question());
  BOOST_TEST(for_ntfy.body == text + commands);
  BOOST_TEST(has(for_ntfy.head, "X-Title: Card 7 needs you\r\n"));
}

BOOST_AUTO_TEST_CASE(text_stays_text) {
  const std::string odd = "<!channel> & ````` @everyone\r\nX-Click: here \xFF";
  notify::Notice notice = a_question();
  notice.project = notice.title = notice.question = notice.options[0] = odd;

  const std::string on_slack = shown_by(WebhookKind::slack, notice);
  BOOST_TEST(has(on_slack, "&lt;!channel&gt; &amp; "));
  BOOST_TEST(!contains(on_slack, '<'));

  const std::string on_discord = shown_by(WebhookKind::discord, notice);
  const std::size_t end_of_block = on_discord.find("``", on_discord.find("```\n") + 3);
  BOOST_TEST(end_of_block == on_discord.find("```\n`gridctl answer"));

  const Webhook::Request for_ntfy = received(WebhookKind::ntfy, notice);
  BOOST_TEST(!has(for_ntfy.head, "X-Click"));
  BOOST_TEST(for_ntfy.body == valid_utf8(for_ntfy.body));
}

BOOST_AUTO_TEST_CASE(a_long_message_is_cut_to_the_limit_and_keeps_its_commands_whole) {
  const std::map<WebhookKind, std::size_t> limits{
      {WebhookKind::slack, 4000}, {WebhookKind::discord, 2000}, {WebhookKind::ntfy, 4095}};
  for (const char* piece : {"&", "🛒", "`"}) {
    notify::Notice notice = a_question();
    notice.project = notice.title = notice.question = repeated(piece, 5000);
    notice.options.assign(30, notice.question);
    notice.commands.push_back("gridctl approve 7" + repeated(" --finding 1=drop", 200));
    for (const auto& [kind, limit] : limits) {
      const std::string shown = shown_by(kind, notice);
      BOOST_TEST(shown.size() <= limit);
      for (const char* part : {"and 20 more", "gridctl card show 7", "gridctl answer 7 TEXT"})
        BOOST_TEST(has(shown, part));
      BOOST_TEST(!has(shown, "gridctl approve"));
    }
  }
}

BOOST_AUTO_TEST_CASE(a_token_in_the_address_is_sent_as_a_login) {
  const Webhook hook({200});
  BOOST_TEST(
      !notify::post({.url = "http://:dummy@" + hook.address(), .body = "{}"}, {}).has_value());
  const std::string head = hook.await_requests(1).at(0).head;
  BOOST_TEST(has(head, "Authorization: Basic OmR1bW15\r\n"));
  BOOST_TEST(!has(head, "dummy"));
}

BOOST_AUTO_TEST_CASE(retry_after_is_seconds_or_a_date_and_at_most_an_hour) {
  const Time at = std::chrono::sys_days(std::chrono::December / 25 / 2026);
  const std::map<std::string, Duration> waits{{"65", 65s},
                                              {"0.5", 500ms},
                                              {"1e300", 1h},
                                              {"Fri, 25 Dec 2026 00:02:00 GMT", 2min},
                                              {"Thu, 24 Dec 2026 00:02:00 GMT", 0s},
                                              {"-3", 0s},
                                              {"nan", 0s},
                                              {"", 0s}};
  for (const auto& [header, wait] : waits)
    BOOST_TEST((notify::parse_retry_after(header, at) == wait), header);
}

BOOST_AUTO_TEST_CASE(the_longer_of_backoff_and_retry_after_holds_even_for_the_next_notice) {
  using Verdict = notify::Pacing::Verdict;
  const notify::Pacing::Instant at;
  const notify::Miss busy{.retry_after = 3s};
  notify::Pacing pacing;
  for (const Duration wait : {3s, 4s, 8s}) {
    BOOST_TEST((pacing.note(busy, 2s, at) == Verdict::try_again));
    BOOST_TEST((pacing.wait(at) == wait));
  }
  BOOST_TEST((pacing.note(busy, 2s, at) == Verdict::has_died));
  BOOST_TEST((pacing.wait(at) == 3s));
}

BOOST_AUTO_TEST_CASE(a_proxy_that_fails_is_named_as_the_cause_and_no_secret_is) {
  const Webhook proxy({407});
  const notify::Post request{.url = "https://hooks.invalid/SECRET", .body = "{}"};
  const std::string login = "ada:SECRET@" + proxy.address();
  for (const std::string& address : {"http://" + login, "socks5://" + login}) {
    const auto miss = notify::post(request, {.https = address});
    BOOST_TEST_REQUIRE(miss.has_value());
    BOOST_TEST(has(miss->why, "proxy"));
    for (const char* secret : {"SECRET", "hooks.invalid"}) BOOST_TEST(!has(miss->why, secret));
  }
  const Webhook nearby({200});
  BOOST_TEST(!notify::post({.url = nearby.url(), .body = "{}"}, {.http = login}).has_value());
  BOOST_TEST(proxy.await_requests(1).size() == 1U);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace grid::test
