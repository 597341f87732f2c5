#pragma once
// Where notifications are posted to. It is in no schema, since it must never enter the log.

#include <array>

#include "events/support/value.hpp"

namespace grid {

enum class WebhookKind { by_address, slack, discord, ntfy, json };

template <>
struct Names<WebhookKind> {
  static constexpr std::array<std::string_view, 5> all{"auto", "slack", "discord", "ntfy", "json"};
};

struct WebhookSettings {
  std::string url;  // Empty if there is none. It is a secret: never log or show it.
  WebhookKind kind = WebhookKind::by_address;

  bool operator==(const WebhookSettings&) const = default;
};

}  // namespace grid
