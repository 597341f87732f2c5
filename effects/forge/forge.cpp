#include "effects/forge/forge.hpp"

#include <fmt/core.h>

#include "effects/forge/kinds.hpp"
#include "effects/pattern.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

/// What it printed, if it succeeded.
std::optional<std::string> ask(const git::Remote& remote, std::vector<std::string> argv) {
  const auto finished = run_to_end({std::move(argv), "/", remote.repo.environment});
  return finished && finished->ok() ? std::optional(finished->out) : std::nullopt;
}

/// The host that the user's SSH settings mean by it, less the prefix of a forge's port 443.
std::string web_host(const git::Remote& remote, std::string host) {
  partial_match(ask(remote, {"ssh", "-G", "--", host}).value_or(""), R"((?m)^hostname (\S+))",
                &host);
  RE2::Replace(&host, R"(^(ssh|altssh)\.)", "");
  return host;
}

std::optional<ForgeKind> kind_at(const git::Remote& remote, const std::string& host) {
  if (host.find("github") != std::string::npos) return ForgeKind::github;
  if (host.find("gitlab") != std::string::npos) return ForgeKind::gitlab;
  if (ask(remote, {"gh", "auth", "status", "--hostname", host})) return ForgeKind::github;
  if (ask(remote, {"glab", "auth", "status", "--hostname", host})) return ForgeKind::gitlab;
  return std::nullopt;
}

Result<std::vector<Address>> addresses_of(const git::Remote& remote) {
  std::vector<Address> addresses;
  for (const std::string& url : GRID_TRY(git::urls_of(remote))) {
    std::optional<Address> address = address_in(url);
    if (!address) continue;
    if (address->is_ssh) address->host = web_host(remote, address->host);
    addresses.push_back(std::move(*address));
  }
  return addresses;
}

/// A Gitea may be served from a folder, which is then no part of its projects' names.
std::string take_folder(std::string& project) {
  std::string folder;
  partial_match(std::string(project), "^(.+)/([^/]+/[^/]+)$", &folder, &project);
  return folder.empty() ? "" : "/" + folder;
}

std::string gitea_url(const git::Remote& remote, const Address& address,
                      const std::string& folder) {
  std::string url = value_of(remote.repo.environment, "GITEA_URL");
  while (url.ends_with('/')) url.pop_back();
  if (!url.empty()) return url;
  return (address.origin.empty() ? "https://" + address.host : address.origin) + folder;
}

Result<std::string> fork_at(const git::Remote& fork, const std::string& host) {
  for (const Address& address : GRID_TRY(addresses_of(fork))) {
    if (address.host == host) return address.project;
  }
  return failed("remote_refused", fmt::format("the remote {} is not on {}", fork.name, host),
                "name a fork there with `gridctl config set push_remote NAME`, then retry");
}

Result<SharedForge> connect(const git::Remote& remote, const Settings& settings, ForgeKind kind,
                            const Address& address) {
  Server server{
      .kind = kind, .host = address.host, .repo = remote.repo, .poll = settings.forge_poll};
  server.repo.hooks.reset();  // A request may outlive the step that those belong to.
  Projects projects{address.project, address.project};
  if (!settings.push_remote.empty())
    projects.source =
        GRID_TRY(fork_at(GRID_TRY(remote_for_branches(remote, settings)), address.host));
  if (kind == ForgeKind::github) return make_github(std::move(server), std::move(projects));
  if (kind == ForgeKind::gitlab) return make_gitlab(std::move(server), std::move(projects));
  take_folder(projects.source);
  server.url = gitea_url(remote, address, take_folder(projects.target));
  return make_gitea(std::move(server), std::move(projects));
}

}  // namespace

std::optional<Address> address_in(const std::string& url) {
  constexpr const char* host = R"((?:[^@/]*@)?(\w[\w.-]*))";
  constexpr const char* project = R"(/*([\w.-]+(?:/[\w.-]+)+?)(?:\.git)?/*)";
  static const RE2 web(fmt::format(R"((?:https?|git)://{}(?::\d+)?/{})", host, project));
  static const RE2 ssh(fmt::format(R"(ssh://{}(?::\d+)?/{})", host, project));
  static const RE2 scp(fmt::format("{}:{}", host, project));
  for (const RE2* form : {&web, &ssh, &scp}) {
    if (form == &scp && url.find("://") != std::string::npos) break;
    Address address{.is_ssh = form != &web};
    if (!full_match(url, *form, &address.host, &address.project)) continue;
    if (address.project.ends_with(".git")) address.project.resize(address.project.size() - 4);
    address.host = lower_ascii(address.host);
    std::string scheme;
    if (partial_match(url, "^(https?://)(?:[^@/]*@)?([^/]+)", &scheme, &address.origin))
      address.origin.insert(0, scheme);
    return address;
  }
  return std::nullopt;
}

Result<SharedForge> forge_of(const git::Remote& remote, const Settings& settings) {
  for (const Address& address : GRID_TRY(addresses_of(remote))) {
    const std::optional<ForgeKind> kind =
        settings.forge == ForgeKind::detected ? kind_at(remote, address.host) : settings.forge;
    if (kind) return connect(remote, settings, *kind, address);
  }
  return failed(
      "remote_refused", fmt::format("the remote {} is on no forge that Grid knows", remote.name),
      "log in to its host with `gh auth login` or `glab auth login`, or for Gitea and Forgejo run "
      "`gridctl config set forge gitea`; or choose the delivery `push`");
}

Result<git::Remote> remote_for_branches(git::Remote remote, const Settings& settings) {
  if (settings.push_remote.empty()) return remote;
  Result<git::Remote> fork = git::find_remote(remote.repo, settings.push_remote, "");
  if (!fork) {
    fork.error().hint =
        "add it with `git remote add`, or change the setting push_remote; then retry";
    return fork;
  }
  remote.name = fork->name;
  return remote;
}

}  // namespace grid::forge
