#include "server/http/routes.hpp"

#include <fmt/core.h>
#include <kj/encoding.h>

#include "effects/platform/program.hpp"
#include "events/sentences/sentence.hpp"
#include "events/support/json.hpp"
#include "events/support/json_in.hpp"
#include "events/support/text.hpp"
#include "rules/queries/cards.hpp"
#include "server/http/dispatching.hpp"
#include "server/http/feed.hpp"
#include "server/http/page.hpp"

namespace grid::server::http {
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

Result<std::optional<Seq>> seq_in(const std::string& text, std::string_view what) {
  if (text.empty()) return std::nullopt;
  if (const auto seq = parse_count(text)) return seq;
  return bad_input("bad_query", fmt::format("`{}` must be the number of an event", what));
}

Result<std::uint32_t> checkpoint_in(const std::string& text) {
  if (text.empty()) return 0;
  if (const auto number = parse_count(text); number && *number <= UINT32_MAX)
    return static_cast<std::uint32_t>(*number);
  return bad_input("bad_query", "`checkpoint` must be the number of a checkpoint");
}

Result<std::string> id_in(const std::string& text) {
  if (text.empty()) return "";
  const auto bytes = kj::decodeHex(kj::arrayPtr(text.data(), text.size()));
  if (bytes.hadErrors || bytes.size() != 16) {
    return bad_input("bad_query", "`id` must be 32 hexadecimal digits");
  }
  return std::string(bytes.begin(), bytes.end());
}

Result<> serve_ask(Dispatcher& dispatcher, const Incoming& incoming, Responder& responder) {
  GRID_TRY(check_query(incoming, {"project", "at", "id", "checkpoint"}));
  Request request{.id = GRID_TRY(id_in(value_of(incoming.query, "id"))),
                  .project = value_of(incoming.query, "project"),
                  .ask = GRID_TRY(ask_from_json(incoming.path[1], incoming.body)),
                  .checkpoint = GRID_TRY(checkpoint_in(value_of(incoming.query, "checkpoint")))};
  if (const auto at = GRID_TRY(seq_in(value_of(incoming.query, "at"), "at")))
    request.at = Moment{at};
  const Web web = row_of(request.ask).web;
  if (web == Web::closed) {
    return refused("not_on_the_web", "the web board does not serve that request", "use gridctl");
  }
  if (web == Web::download) {
    return refused("not_on_the_web", "an export is a download", "use GET /api/audit");
  }
  const Reply reply = GRID_TRY(dispatch(dispatcher, std::move(request)));
  return responder.send(
      {}, fmt::format(R"({{"result":{},"warnings":{}}})", to_json(reply.outcome, sentence_json),
                      to_json(reply.warnings)));
}

Result<> serve_board(Dispatcher& dispatcher, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"at"}));
  return send_board(dispatcher, GRID_TRY(seq_in(value_of(request.query, "at"), "at")), responder);
}

Result<> serve_events(Dispatcher& dispatcher, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"after"}));
  // A client that connects again repeats its first address, so the header is the newer.
  const auto last = GRID_TRY(seq_in(request.last_event_id, "Last-Event-ID"));
  const auto after = GRID_TRY(seq_in(value_of(request.query, "after"), "after"));
  return stream_events(dispatcher, last ? last : after, responder);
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

Result<> serve_attachment(Dispatcher& dispatcher, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"at"}));
  const auto at = GRID_TRY(seq_in(value_of(request.query, "at"), "at"));
  const RequestContext context = GRID_TRY(context_at(dispatcher, at));
  const rules::Card& card =
      *context.world.card(GRID_TRY(rules::find_card(context.world, request.path[2])));
  for (const Attachment& attachment : card.attachments) {
    if (attachment.name != request.path[3]) continue;
    const auto content = GRID_TRY(context.log.text(attachment.content));
    if (!content) return bad_input("not_found", "that attachment has been erased");
    return responder.send(head_for_attachment(attachment.name), *content);
  }
  return not_found(fmt::format("such attachment on card {}", card.id));
}

Result<> serve_audit(Dispatcher& dispatcher, const Incoming& request, Responder& responder) {
  GRID_TRY(check_query(request, {"format", "ref", "project", "with_content"}));
  const std::string content = value_of(request.query, "with_content");
  if (!content.empty() && content != "true" && content != "false")
    return bad_input("bad_query", "`with_content` must be true or false");
  ExportRequest ask{.ref = value_of(request.query, "ref"), .with_content = content == "true"};
  if (const std::string format = value_of(request.query, "format"); !format.empty()) {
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
  GRID_TRY(
      dispatch(dispatcher, {.project = value_of(request.query, "project"), .ask = ask}, {write}));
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

Result<> route(Dispatcher& dispatcher, const Incoming& request, Responder& responder) {
  if (!request.is_for_api()) return serve_page(request, responder);
  const std::vector<std::string>& path = request.path;
  const auto is_get = [&](std::string_view name, std::size_t operands = 0) {
    return !request.is_post && path.size() == 2 + operands && path[1] == name;
  };
  if (is_get("board")) return serve_board(dispatcher, request, responder);
  if (is_get("events")) return serve_events(dispatcher, request, responder);
  if (is_get("attachments", 2)) return serve_attachment(dispatcher, request, responder);
  if (is_get("audit")) return serve_audit(dispatcher, request, responder);
  if (path.size() != 2) return not_found("such route");
  if (!request.is_post) return bad_input("bad_method", "a request is sent with POST");
  return serve_ask(dispatcher, request, responder);
}

}  // namespace grid::server::http
