#pragma once
// Requests to a forge, through `gh api`, `glab api` or curl. Private to this folder.

#include <memory>

#include "effects/git/git.hpp"
#include "events/schema/settings.hpp"
#include "events/support/json_fields.hpp"

namespace grid::forge {

struct Server {
  ForgeKind kind = ForgeKind::github;
  std::string host;
  std::string url;  // Of a Gitea, up to its "/api".
  git::Repo repo;   // For its environment and its lock.
  Duration poll{};  // For how long an answer may be shared.
};

/// A refusal that stops a card must not outlast the person's `retry`.
enum class Refusals { shared, asked_again };

/// Paths are from the root of the API. Each GET is conditional where the forge gives an ETag, and
/// nothing is sent while a rate limit lasts. Thread-safe.
class Client {
 public:
  explicit Client(Server server) : server_(std::move(server)) {}

  Result<Json> get(const std::string& path) const;
  /// All cards of a project that ask within one poll share an answer.
  Result<std::shared_ptr<const Json>> get_shared(const std::string& path,
                                                 Refusals refusals = Refusals::shared) const;
  /// All pages, as one array. `within` names the member of each page that holds its items.
  Result<Json> list(const std::string& path, const char* within = nullptr) const;
  /// It outlives this daemon, and the next one can wait for it.
  Result<Json> send(const std::string& method, const std::string& path, const Json& body) const;
  /// The end of a text of any length, fit to be shown.
  Result<std::string> tail(const std::string& path) const;
  /// By reading that path.
  Result<std::string> confirm_login(const std::string& path) const;

 private:
  Server server_;
};

/// For what a token may not be allowed to read, and a card can do without.
template <class T>
Result<T> if_allowed(Result<T> answer) {
  return !answer && answer.error().code == "remote_refused" ? T() : std::move(answer);
}

}  // namespace grid::forge
