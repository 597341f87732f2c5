#include "effects/agents/login/api_access.hpp"

#include "effects/agents/login/cli.hpp"
#include "effects/agents/login/vendors.hpp"
#include "effects/pattern.hpp"
#include "effects/process/environment.hpp"
#include "effects/sandbox/network/hosts.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

Variables variables_of(const AgentAccount& account, const Environment& shell) {
  Variables variables{account.env, account.env, account.env};
  variables.given.merge(inheritable(shell, account.account.pass_env));
  variables.by_hand.insert(shell.begin(), shell.end());
  return variables;
}

/// Grid cannot know what such an agent uses, so it gets no key unasked. Nor then does it get that
/// key's address, to which it might send a login in place of the key.
ApiAccess unknown_api(const Variables& variables) {
  ApiAccess api;
  Environment given = variables.given;
  for (const Vendor& vendor : vendors()) {
    if (!has_a_key(vendor, variables.by_hand) || has_a_key(vendor, given)) continue;
    for (const std::string& name : vendor.moved_by) {
      if (variables.own.contains(name)) continue;
      api.kept_back.push_back(name);
      given.erase(name);
    }
  }
  add_vendors_named(api, given);
  if (is_on(given, "CLAUDE_CODE_OAUTH_TOKEN")) api.addresses.emplace_back("api.anthropic.com");
  if (is_on(given, "CODEX_ACCESS_TOKEN")) api.addresses.emplace_back("chatgpt.com");
  return api;
}

}  // namespace

ApiAccess api_access_of(const AgentAccount& account, const Environment& shell) {
  const Variables variables = variables_of(account, shell);
  switch (cli_of(account)) {
    case Cli::claude:
      return claude_api(variables);
    case Cli::codex:
      return codex_api(account.command, variables);
    case Cli::gemini:
      return gemini_api(variables);
    case Cli::opencode:
      return opencode_api(variables);
    case Cli::other:
      break;
  }
  return unknown_api(variables);
}

std::string host_of(std::string_view address) {
  static const RE2 url(R"((?:([a-z][a-z0-9+.-]*)://)?(?:[^/]*@)?)"
                       R"((\[[0-9a-f:.]+\]|(?:\*\.)?[a-z0-9_][a-z0-9_.-]*))"
                       R"((?::(\d{1,5}))?(?:[/?#].*)?)");
  std::string scheme;
  std::string host;
  std::string port;
  if (!full_match(lower_ascii(trim(address)), url, &scheme, &host, &port)) return {};
  const std::string usual_port = scheme == "https" || scheme == "wss" ? "443" : "80";
  // The sandbox reads this as an entry of `allow_hosts`, in which this machine needs a port.
  const auto entry = network::parse_endpoint(host);
  if (entry && entry->port == 0 && network::is_loopback(entry->host))
    return host + ":" + (port.empty() ? usual_port : port);
  return port.empty() || port == usual_port ? host : host + ":" + port;
}

std::vector<std::string> api_hosts(const AgentAccount& account, const Environment& of_the_run) {
  std::set<std::string> hosts;
  for (const std::string& address : api_access_of(account, of_the_run).addresses) {
    hosts.insert(host_of(address));
  }
  hosts.erase("");
  return {hosts.begin(), hosts.end()};
}

}  // namespace grid
