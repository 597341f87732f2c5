#include "actors/http/routes.hpp"

#include <fmt/core.h>
#include <kj/encoding.h>

#include "actors/http/asking.hpp"
#include "actors/http/feed.hpp"
#include "actors/http/page.hpp"
#include "events/json.hpp"
#include "events/json_in.hpp"
#include "events/text.hpp"
#include "rules/queries.hpp"

namespace grid::actors::http {
namespace {

Failure not_found(const std::string& what) {
  return bad_input("not_found", "there is no " + what);
}

Result<> check_query(const Incoming& request, const std::vector<std::string>& known) {
  for (const auto& pair : request.query) {
    if (contains(known, pair.first)) continue;
    const std::string name = shorten(printable(pair.first), 40);
    return bad_input("bad_query", fmt::format("there is no parameter `{}` here", name),
                     suggest(name, known));
  }
  return {};
}

/// Empty if it was left out.
std::string parameter(const Incoming& request, const std::string& name) {
  const auto found = request.query.find(name);
  return found == request.query.end() ? "" : found->second;
}

Result<std::optional<Seq>> seq_in(const std::string& text, std::string_view what) {
  if (text.empty()) return std::nullopt;
  if (const auto seq = parse_count(text)) return seq;
  return bad_input("bad_query", fmt::format("`{}` must be the number of an event", what));
}

Result<std::string> id_in(const std::string& text) {
  if (text.empty()) return "";
  const auto bytes = kj::decodeHex(kj::arrayPtr(text.data(), text.size()));
  if (bytes.hadErrors || bytes.size() != 16) {
    return bad_input("bad_query", "`id` must be 32 hexadecimal digits");
  }
  return std::string(bytes.begin(), bytes.end());
}

/// These are about a path on disk, or about the daemon itself.
bool needs_a_terminal(const Ask& ask) {
  if (const auto* filing = ask.as<NewCardRequest>()) return filing->new_project;
  return is_one_of<InitRequest, CheckoutRequest, BlameRequest, BackupRequest, ImportRequest,
                   VerifyExportRequest, RepairRequest, CronRequest, ServerStopRequest,
                   BoardRequest>(ask);
}

Result<> serve_ask(Desk& desk, const Incoming& incoming, Responder& responder) {
  GRID_TRY(check_query(incoming, {"project", "at", "id"}));
  Request request{.id = GRID_TRY(id_in(parameter(incoming, "id"))),
                  .project = parameter(incoming, "project"),
                  .ask = GRID_TRY(ask_from_json(incoming.path[1], incoming.body))};
  if (const auto at = GRID_TRY(seq_in(parameter(incoming, "at"), "at"))) request.at = Moment{at};
  if (needs_a_terminal(request.ask)) {
    return refused("not_on_the_web", "the web board does not serve that request", "use gridctl");
  }
  if (request.ask.is<ExportRequest>()) {
    return refused("not_on_the_web", "an export is a download", "use GET /api/audit");
  }
  const Reply reply = GRID_TRY(ask_desk(desk, std::move(request)));
  return responder.send({}, fmt::format(R"({{"result":{},"warnings":{}}})", to_json(reply.outcome),
                                        to_json(reply.warnings)));
}

Result<> serve_board(Desk& desk, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"at"}));
  return send_board(desk, GRID_TRY(seq_in(parameter(request, "at"), "at")), responder);
}

Result<> serve_events(Desk& desk, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"after"}));
  // A client that connects again repeats its first address, so the header is the newer.
  const auto last = GRID_TRY(seq_in(request.last_event_id, "Last-Event-ID"));
  const auto after = GRID_TRY(seq_in(parameter(request, "after"), "after"));
  return stream_events(desk, last ? last : after, responder);
}

/// Only pictures that cannot hold a script are shown. All else is a download of no type.
Head head_for_attachment(const std::string& name) {
  static const std::map<std::string, std::string> pictures{{".png", "image/png"},
                                                           {".jpg", "image/jpeg"},
                                                           {".jpeg", "image/jpeg"},
                                                           {".gif", "image/gif"},
                                                           {".webp", "image/webp"}};
  const auto picture = pictures.find(lower_ascii(fs::path(name).extension().native()));
  if (picture != pictures.end()) return {.type = picture->second};
  return {.type = "application/octet-stream", .download = name};
}

Result<> serve_attachment(Desk& desk, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"at"}));
  const auto at = GRID_TRY(seq_in(parameter(request, "at"), "at"));
  const rules::World world = GRID_TRY(world_at(desk, at));
  const rules::Card& card = *world.card(GRID_TRY(rules::find_card(world, request.path[2])));
  for (const Attachment& attachment : card.attachments) {
    if (attachment.name != request.path[3]) continue;
    const auto content = GRID_TRY(desk.log.text(attachment.content));
    if (!content) return bad_input("not_found", "that attachment has been erased");
    return responder.send(head_for_attachment(attachment.name), *content);
  }
  return not_found(fmt::format("such attachment on card {}", card.id));
}

Result<> serve_audit(Desk& desk, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"format", "ref", "project"}));
  ExportRequest ask{.ref = parameter(request, "ref")};
  if (const std::string format = parameter(request, "format"); !format.empty()) {
    ask.format = GRID_TRY(parse_enum<ExportFormat>(format, "format"));
  }
  // Not before there is something to send, so that a refusal can still be the reply.
  bool has_begun = false;
  const auto write = [&](std::string_view bytes) -> Result<> {
    if (!std::exchange(has_begun, true)) {
      GRID_TRY(responder.begin({.type = "application/octet-stream",
                                .download = fmt::format("grid-audit.{}", name_of(ask.format))}));
    }
    return responder.write(bytes);
  };
  GRID_TRY(ask_desk(desk, {.project = parameter(request, "project"), .ask = ask}, {write}));
  return write("");
}

Result<> serve_page(const Incoming& request, Responder& responder) {
  const auto send = [&](const std::string& type, std::string_view content) {
    return responder.send({.type = type + "; charset=utf-8", .is_page = true}, content);
  };
  const std::string path = join(request.path, "/");
  if (request.is_post) return bad_input("bad_method", "a page is fetched with GET");
  if (path.empty()) return send("text/html", page::index_html);
  if (path == "app.js") return send("text/javascript", page::app_js);
  if (path == "app.css") return send("text/css", page::app_css);
  return not_found("such page");
}

}  // namespace

Result<> route(Desk& desk, const Incoming& request, Responder& responder) {
  if (!request.is_for_api()) return serve_page(request, responder);
  const std::vector<std::string>& path = request.path;
  const auto is_get = [&](std::string_view name, std::size_t operands = 0) {
    return !request.is_post && path.size() == 2 + operands && path[1] == name;
  };
  if (is_get("board")) return serve_board(desk, request, responder);
  if (is_get("events")) return serve_events(desk, request, responder);
  if (is_get("attachments", 2)) return serve_attachment(desk, request, responder);
  if (is_get("audit")) return serve_audit(desk, request, responder);
  if (path.size() != 2) return not_found("such route");
  if (!request.is_post) return bad_input("bad_method", "a request is sent with POST");
  return serve_ask(desk, request, responder);
}

}  // namespace grid::actors::http
