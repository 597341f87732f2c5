#include "effects/forge/client.hpp"

#include <fmt/core.h>

#include <mutex>

#include "effects/forge/exchange.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid::forge {
namespace {

using Moment = std::chrono::steady_clock::time_point;
using SharedJson = std::shared_ptr<const Json>;

constexpr std::size_t page_size = 100;
constexpr int most_pages = 200;
constexpr std::size_t tail_bytes = 8 * limits::kib;
constexpr std::chrono::hours kept_unused{3};

struct Page {
  SharedJson json;
  bool has_next = false;
};

/// What is known of one path.
struct Known {
  std::mutex mutex;  // Held during a request, so that others share its answer.
  std::string etag;
  Page tagged;
  Result<Page> latest;
  Moment fresh_until;
};

std::shared_ptr<Known> known_of(const Server& server, const std::string& path) {
  struct Entry {
    std::shared_ptr<Known> known = std::make_shared<Known>();
    Moment used;
  };
  static std::mutex mutex;
  static std::map<std::string, Entry> entries;
  const std::lock_guard lock(mutex);
  const Moment present = std::chrono::steady_clock::now();
  const std::string key = fmt::format("{} {} {}", server.repo.root.native(), server.host, path);
  if (!entries.contains(key))
    std::erase_if(entries,
                  [&](const auto& one) { return one.second.used + kept_unused < present; });
  Entry& entry = entries[key];
  entry.used = present;
  return entry.known;
}

Result<Page> ask_again(const Server& server, const std::string& path, Known& known) {
  const HttpResponse response = GRID_TRY(exchange(server, {.path = path, .etag = known.etag}));
  if (response.status == 304 && !known.etag.empty()) return known.tagged;
  auto json = std::make_shared<const Json>(parse_json_line(response.body));
  if (json->is_discarded())
    return failed("forge_unreachable", server.host + " answered with no JSON", "retry");
  const Page page{std::move(json),
                  response.header("link").find("rel=\"next\"") != std::string::npos};
  known.etag = response.header("etag");
  known.tagged = known.etag.empty() ? Page{} : page;
  return page;
}

Result<Page> page_at(const Server& server, const std::string& path) {
  const std::shared_ptr<Known> known = known_of(server, path);
  const std::lock_guard lock(known->mutex);
  return ask_again(server, path, *known);
}

}  // namespace

Result<Json> Client::get(const std::string& path) const {
  return *GRID_TRY(page_at(server_, path)).json;
}

Result<SharedJson> Client::get_shared(const std::string& path, Refusals refusals) const {
  const std::shared_ptr<Known> known = known_of(server_, path);
  const std::lock_guard lock(known->mutex);
  const std::string fault = known->latest ? "" : known->latest.error().code;
  const bool may_be_mended =
      fault == "login_refused" || (fault == "remote_refused" && refusals == Refusals::asked_again);
  if (may_be_mended || known->fresh_until <= std::chrono::steady_clock::now()) {
    known->latest = ask_again(server_, path, *known);
    known->fresh_until = std::chrono::steady_clock::now() + server_.poll;
  }
  return GRID_TRY(known->latest).json;
}

Result<Json> Client::list(const std::string& path, const char* within) const {
  const bool is_gitea = server_.kind == ForgeKind::gitea;
  const std::string paged = fmt::format("{}{}{}={}&page=", path, contains(path, '?') ? '&' : '?',
                                        is_gitea ? "limit" : "per_page", page_size);
  Json all = Json::array();
  for (int number = 1; number <= most_pages; ++number) {
    const Page page = GRID_TRY(page_at(server_, paged + std::to_string(number)));
    const Json& items = within == nullptr ? *page.json : member(*page.json, within);
    if (!items.is_array() || items.empty()) return all;
    all.insert(all.end(), items.begin(), items.end());
    // Gitea links only some of its lists. A full page keeps its ETag when another comes after it.
    if (!is_gitea && !page.has_next && items.size() < page_size) return all;
  }
  return failed("forge_unreachable",
                fmt::format("{} has more than {} pages of {}", server_.host, most_pages, path));
}

Result<Json> Client::send(const std::string& method, const std::string& path,
                          const Json& body) const {
  return parse_json_line(GRID_TRY(exchange(server_, {method, path, json_line(body)})).body);
}

Result<std::string> Client::tail(const std::string& path) const {
  const HttpResponse response = GRID_TRY(exchange(server_, {.path = path}));
  std::string end = printable(without_colours(tail_of(response.body, tail_bytes)));
  if (!response.is_cut) return end;
  return fmt::format("{}\n[It goes on: only its first {} MiB were read.]", end,
                     limits::output_bytes / limits::mib);
}

Result<std::string> Client::confirm_login(const std::string& path) const {
  GRID_TRY(get(path));
  return "Grid is logged in to " + server_.host;
}

}  // namespace grid::forge
