#include "effects/sandbox/network/proxy/order.hpp"

#include "events/support/text.hpp"

namespace grid::network {
namespace {

constexpr const char* allowed = "GRID_PROXY_ALLOWED";
constexpr const char* served_port = "GRID_PROXY_SERVED_PORT";
constexpr const char* refusals = "GRID_PROXY_REFUSALS";
constexpr const char* http_proxy = "GRID_PROXY_FOR_HTTP";
constexpr const char* https_proxy = "GRID_PROXY_FOR_HTTPS";
constexpr const char* no_proxy = "GRID_PROXY_EXEMPT";

std::string take(Environment& variables, const char* name) {
  const auto variable = variables.extract(name);
  return variable ? variable.mapped() : "";
}

}  // namespace

Environment encode_order(const ProxyOrder& order) {
  std::vector<std::string> entries;
  for (const Endpoint& entry : order.allowed) entries.push_back(spell(entry));
  return {{allowed, join(entries, " ")},    {served_port, std::to_string(order.served_port)},
          {refusals, order.refusals},       {http_proxy, order.http_proxy},
          {https_proxy, order.https_proxy}, {no_proxy, order.no_proxy}};
}

ProxyOrder take_order(Environment& variables) {
  const auto port = parse_count(take(variables, served_port));
  ProxyOrder order{.served_port = static_cast<std::uint16_t>(port.value_or(0)),
                   .refusals = take(variables, refusals),
                   .http_proxy = take(variables, http_proxy),
                   .https_proxy = take(variables, https_proxy),
                   .no_proxy = take(variables, no_proxy)};
  const std::string entries = take(variables, allowed);
  for (const std::string_view word : split(entries, ' ')) {
    if (auto entry = parse_allowed(word)) order.allowed.push_back(std::move(*entry));
  }
  return order;
}

}  // namespace grid::network
