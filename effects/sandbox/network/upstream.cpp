#include "effects/sandbox/network/upstream.hpp"

#include <arpa/inet.h>
#include <kj/encoding.h>

#include <algorithm>
#include <array>

#include "events/support/text.hpp"

namespace grid::network {
namespace {

std::string in_either_case(const std::string& name, const Environment& first,
                           const Environment& others) {
  for (const Environment* variables : {&first, &others}) {
    for (const std::string& spelling : {lower_ascii(name), name}) {
      if (variables->contains(spelling)) return std::string(trim(variables->at(spelling)));
    }
  }
  return {};
}

/// An address as ones and zeros. Empty for a name.
std::string bits_of(const std::string& address) {
  const bool is_v6 = contains(address, ':');
  std::array<unsigned char, sizeof(in6_addr)> bytes{};
  if (::inet_pton(is_v6 ? AF_INET6 : AF_INET, address.c_str(), bytes.data()) != 1) return {};
  std::string bits;
  for (std::size_t bit = 0; bit < (is_v6 ? 128U : 32U); ++bit) {
    bits += (bytes.at(bit / 8) & (0x80U >> bit % 8)) != 0 ? '1' : '0';
  }
  return bits;
}

/// `range` is like 10.0.0.0/8.
bool is_in_range(const std::string& host, std::string_view range) {
  const auto slash = range.find('/');
  const std::string address = bits_of(host);
  const std::string first = bits_of(std::string(range.substr(0, slash)));
  const auto length = parse_count(range.substr(slash + 1));
  return length && !address.empty() && address.size() == first.size() &&
         address.starts_with(first.substr(0, *length));
}

/// As curl has it: a domain stands for itself and for all below it.
bool names(std::string_view word, const Endpoint& target) {
  if (contains(word, '/') && is_in_range(target.host, word)) return true;
  const auto entry = parse_endpoint(word);
  if (!entry || (entry->port != 0 && entry->port != target.port)) return false;
  if (entry->host == any_host) return true;
  const std::string domain = is_pattern(entry->host) ? entry->host.substr(2) : entry->host;
  return target.host == domain || target.host.ends_with("." + domain);
}

}  // namespace

Proxies proxies_in(const Environment& first, const Environment& others) {
  Proxies proxies{.http = in_either_case("HTTP_PROXY", first, others),
                  .https = in_either_case("HTTPS_PROXY", first, others),
                  .exempt = in_either_case("NO_PROXY", first, others)};
  const std::string for_all = in_either_case("ALL_PROXY", first, others);
  // As for npm and the agents, one for plain HTTP serves for all if there is no other.
  if (proxies.https.empty()) {
    const bool is_fit = parse_upstream(for_all) || proxies.http.empty();
    proxies.https = is_fit ? for_all : proxies.http;
  }
  if (proxies.http.empty() && !for_all.empty()) {
    proxies.http = parse_upstream(for_all) ? for_all : proxies.https;
  }
  return proxies;
}

std::string basic_authorization(std::string login) {
  if (!contains(login, ':')) login += ':';
  const auto decoded = kj::decodeBinaryUriComponent(kj::arrayPtr(login.c_str(), login.size()));
  return std::string("Basic ") + kj::encodeBase64(decoded).cStr();
}

std::optional<Upstream> parse_upstream(std::string_view url) {
  url = trim(url);
  if (const auto end = url.find("://"); end != std::string_view::npos) {
    if (lower_ascii(url.substr(0, end)) != "http") return std::nullopt;
    url.remove_prefix(end + 3);
  }
  Upstream upstream;
  if (const auto at = url.rfind('@'); at != std::string_view::npos) {
    upstream.authorization = basic_authorization(std::string(url.substr(0, at)));
    url.remove_prefix(at + 1);
  }
  const auto endpoint = parse_endpoint(url);
  if (!endpoint || is_pattern(endpoint->host)) return std::nullopt;
  upstream.endpoint = {endpoint->host, endpoint->port == 0 ? http_port : endpoint->port};
  return upstream;
}

bool is_exempt(const Endpoint& target, std::string_view no_proxy) {
  std::string list(no_proxy);
  std::replace(list.begin(), list.end(), ' ', ',');
  const std::vector<std::string_view> words = split(list, ',');
  return std::any_of(words.begin(), words.end(),
                     [&](std::string_view word) { return names(word, target); });
}

bool goes_directly(const Endpoint& target, std::string_view no_proxy) {
  return is_loopback(target.host) || is_exempt(target, no_proxy);
}

}  // namespace grid::network
