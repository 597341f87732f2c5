#include "effects/sandbox/network/network.hpp"

#include <fmt/core.h>

#include "effects/platform/paths.hpp"
#include "effects/platform/sockets.hpp"
#include "effects/process/handover.hpp"
#include "effects/sandbox/network/proxy/order.hpp"
#include "effects/sandbox/network/upstream.hpp"
#include "events/support/text.hpp"

namespace grid::network {
namespace {

constexpr const char* own_loopback = "localhost,127.0.0.1,::1,0.0.0.0,.localhost";

ProxyOrder order_for(const Reach& reach, const Environment& run) {
  // The run's come first, since an account may set its own.
  const Proxies proxies = proxies_in(run, reach.user);
  ProxyOrder order{.served_port = reach.served_port,
                   .refusals = reach.refusals,
                   .http_proxy = proxies.http,
                   .https_proxy = proxies.https,
                   .no_proxy = proxies.exempt};
  for (const std::string& text : reach.allowed) {
    if (auto entry = parse_allowed(text)) order.allowed.push_back(std::move(*entry));
  }
  return order;
}

bool has_login(const std::string& proxy) {
  const auto upstream = parse_upstream(proxy);
  return upstream && !upstream->authorization.empty();
}

/// Going past it would be against the user's wish, and the message must not quote a password.
Result<> check_upstream(const std::string& proxy) {
  if (proxy.empty() || parse_upstream(proxy)) return {};
  return failed("no_sandbox",
                "the sandbox cannot start: your proxy is not of the form http://HOST:PORT",
                "set HTTPS_PROXY and HTTP_PROXY to such an address, which most SOCKS proxies also "
                "have, or open the network: `gridctl config set allow_hosts '*'`");
}

/// Through a proxy pnpm connects again for each request, and takes three times as long. An entry
/// here stands for the names below it too, and those of a pattern have no address inside.
std::string hosts_that_npm_dials(const std::vector<Endpoint>& allowed) {
  std::string hosts = own_loopback;
  for (const Endpoint& entry : allowed) {
    const auto is_below = [&](const Endpoint& other) {
      return is_pattern(other.host) && (other.host == any_host || other.host.ends_with(entry.host));
    };
    if (std::none_of(allowed.begin(), allowed.end(), is_below)) hosts += "," + entry.host;
  }
  return hosts;
}

/// `npm_dials` has the hosts that npm is to reach without the proxy.
Environment proxy_variables(const Endpoint& proxy, const std::string& npm_dials,
                            const Environment& run) {
  const std::string url = "http://" + spell(proxy);
  // Node heeds the usual variables only if it is told to, and an older one not even then.
  Environment variables = {{"NODE_USE_ENV_PROXY", "1"}};
  for (const std::string& name : proxy_settings) variables[name] = url;
  // These outrank a proxy in the tool's own settings, which is out of reach.
  for (const char* name : {"npm_config_proxy", "npm_config_https_proxy", "PIP_PROXY",
                           "CARGO_HTTP_PROXY", "YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"}) {
    variables[name] = url;
  }
  for (const char* name : {"NO_PROXY", "no_proxy"}) variables[name] = own_loopback;
  variables["npm_config_noproxy"] = npm_dials;
  const std::string for_java = fmt::format(
      "-Dhttp.proxyHost={0} -Dhttp.proxyPort={1} -Dhttps.proxyHost={0} -Dhttps.proxyPort={1} "
      "-Daether.connector.http.useSystemProperties=true",
      proxy.host, proxy.port);
  for (const char* name : {"MAVEN_OPTS", "GRADLE_OPTS"}) {
    variables[name] = trim(value_of(run, name) + " " + for_java);
  }
  return variables;
}

}  // namespace

Result<Enclosure> enclose(const Reach& reach, const Environment& run) {
  const std::string supervisor = os::program_folder() / supervisor_name;
  ProxyOrder order = order_for(reach, run);
  if (contains(order.allowed, Endpoint{std::string(any_host)})) {
    // Only Grid's proxy may know the password of the user's.
    if (!has_login(order.http_proxy) && !has_login(order.https_proxy))
      return Enclosure{{supervisor, std::string(watch_mode)}, watch_options};
    for (const std::uint16_t port : os::listening_ports()) {
      order.allowed.push_back({std::string(localhost), port});
    }
  }
  GRID_TRY(check_upstream(order.http_proxy));
  GRID_TRY(check_upstream(order.https_proxy));
  std::erase(order.allowed, Endpoint{std::string(localhost), order.served_port});

  Enclosure enclosure{
      .launcher = {supervisor, std::string(proxy_mode)},
      .options = proxy_options,
      .variables = proxy_variables(proxy_endpoint, hosts_that_npm_dials(order.allowed), run)};
  enclosure.variables.merge(encode_order(order));
  return enclosure;
}

Result<Tunnel> tunnel_for(const Reach& reach, const Environment& run, std::uint16_t port) {
  const ProxyOrder order = order_for(reach, run);
  GRID_TRY(check_upstream(order.http_proxy));
  GRID_TRY(check_upstream(order.https_proxy));
  Tunnel tunnel{.order = encode_order(order),
                .variables = proxy_variables({"127.0.0.1", port}, own_loopback, run)};
  for (const Endpoint& entry : order.allowed) {
    if (entry.host == localhost && entry.port != reach.served_port)
      tunnel.forwards.push_back(entry.port);
  }
  return tunnel;
}

}  // namespace grid::network
