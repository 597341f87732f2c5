#include "effects/notify/shapes.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include "effects/notify/excerpt.hpp"
#include "events/home.hpp"
#include "events/support/json.hpp"
#include "events/support/text.hpp"

namespace grid::notify {
namespace {

/// Slack's workflows and ntfy's templates pick fields out of JSON, so they go on getting it.
WebhookKind kind_by_address(const std::string& url) {
  static const RE2 slack(R"(hooks\.slack(-gov)?\.com)");
  static const RE2 workflow(R"(://[^/]+/(triggers|workflows)/)");
  static const RE2 discord(R"((\w+\.)?discord(app)?\.com)");
  static const RE2 with_template(R"([?&](x-template|template|tpl)=)");
  const std::string host = network::parse_endpoint(url).value_or(network::Endpoint{}).host;
  if (RE2::FullMatch(host, slack) && !RE2::PartialMatch(url, workflow)) return WebhookKind::slack;
  if (RE2::FullMatch(host, discord)) return WebhookKind::discord;
  if (host == "ntfy.sh" && !RE2::PartialMatch(url, with_template)) return WebhookKind::ntfy;
  return WebhookKind::json;
}

/// Even with its markup off, Slack reads <...> as a mention or a link.
std::string slack_text(const Excerpt& excerpt) {
  return escape_markup(
      fmt::format("{}: {}\n\n{}", excerpt.heading, excerpt.text, join(excerpt.commands, "\n")));
}

Post for_slack(const std::string& url, const Notice& notice) {
  constexpr std::size_t most_bytes = 4000;
  return {.url = url,
          .body = fmt::format(
              R"({{"text":{},"mrkdwn":false,"unfurl_links":false,"unfurl_media":false}})",
              json_string(fit(notice, most_bytes, slack_text)))};
}

/// Discord cannot turn its markup off, but reads none in a block of code, which only a run of
/// backticks ends.
std::string discord_text(const Excerpt& excerpt) {
  static const RE2 two_backticks("``");
  std::string quoted = excerpt.text;
  RE2::GlobalReplace(&quoted, two_backticks, "ˋˋ");
  return fmt::format("**{}**\n```\n{}\n```\n`{}`", excerpt.heading, quoted,
                     join(excerpt.commands, "`\n`"));
}

Post for_discord(std::string url, const Notice& notice) {
  constexpr std::size_t most_bytes = 2000;
  constexpr int no_previews = 4;  // SUPPRESS_EMBEDS
  // Such an address takes Slack's shape, in which mentions cannot be turned off.
  static const RE2 as_slack(R"((/webhooks/[^/]+/[^/]+)/slack\b)");
  RE2::Replace(&url, as_slack, R"(\1)");
  return {.url = std::move(url),
          .body = fmt::format(R"({{"content":{},"allowed_mentions":{{"parse":[]}},"flags":{}}})",
                              json_string(fit(notice, most_bytes, discord_text)), no_previews),
          .user_agent = fmt::format("DiscordBot (Grid, {})", grid_version())};
}

std::string ntfy_text(const Excerpt& excerpt) {
  return excerpt.text + "\n\n" + join(excerpt.commands, "\n");
}

Post for_ntfy(const std::string& url, const Notice& notice) {
  // At 4,096 it would be a file, and a push to a phone has less room than that.
  constexpr std::size_t most_bytes = 3000;
  return {.url = url,
          .body = fit(notice, most_bytes, ntfy_text),
          .content_type = "text/plain; charset=utf-8",
          .headers = {{"X-Title", notice.heading}, {"X-Markdown", "no"}}};
}

}  // namespace

Post post_for(const WebhookSettings& webhook, const Notice& notice) {
  const bool is_named = webhook.kind != WebhookKind::by_address;
  switch (is_named ? webhook.kind : kind_by_address(webhook.url)) {
    case WebhookKind::slack:
      return for_slack(webhook.url, notice);
    case WebhookKind::discord:
      return for_discord(webhook.url, notice);
    case WebhookKind::ntfy:
      return for_ntfy(webhook.url, notice);
    case WebhookKind::by_address:
    case WebhookKind::json:
      break;
  }
  return {.url = webhook.url, .body = notice.json};
}

}  // namespace grid::notify
