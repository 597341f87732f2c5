#include "effects/agents/acp/listener.hpp"

#include <unistd.h>

namespace grid::acp {
namespace {

constexpr int parse_error = -32700;
constexpr int invalid_request = -32600;
constexpr int method_not_found = -32601;

constexpr int most_malformed = 200;
constexpr std::size_t most_open_calls = 1000;
constexpr std::size_t longest_title = 1000;

void take_if_any(std::string& known, std::string_view said) {
  if (!said.empty()) known = said;
}

}  // namespace

void print_event(std::string_view type, Json fields) {
  fields["type"] = type;
  write_all(STDOUT_FILENO, json_line(fields) + "\n");
}

void Listener::take(const Json& message) {
  const std::string_view method = text_in(message, "method");
  const Json& id = member(message, "id");
  const Json& parameters = member(message, "params");
  if (method.empty()) {
    ++malformed_;
    print_event("malformed");
    // Answering an answer could go on for ever.
    if (message.contains("result") || message.contains("error")) return;
    if (message.is_discarded()) return refuse(nullptr, parse_error, "Parse error");
    return refuse(id, invalid_request, "Invalid request");
  }
  if (id.is_null()) {
    if (method == "session/update") take_update(member(parameters, "update"));
  } else if (method == "session/request_permission") {
    connection_.send({{"id", id}, {"result", {{"outcome", decide(parameters)}}}});
  } else {
    refuse(id, method_not_found, "Method not found");
  }
}

bool Listener::is_hopeless() const {
  return malformed_ > most_malformed;
}

void Listener::refuse(const Json& id, int code, std::string_view words) {
  connection_.send(
      {{"id", id.is_structured() ? Json() : id}, {"error", {{"code", code}, {"message", words}}}});
}

void Listener::take_update(const Json& update) {
  const std::string_view kind = text_in(update, "sessionUpdate");
  if (kind == "usage_update") return take_cost(member(update, "cost"));
  if (session_.empty()) return;
  if (kind == "agent_message_chunk") return take_text(update);
  if (kind == "tool_call") print_event("break");
  if (kind == "tool_call" || kind == "tool_call_update") return take_tool(update);
  print_event("progress");
}

void Listener::take_text(const Json& update) {
  const std::string_view id = text_in(update, "messageId");
  if (!id.empty() && std::exchange(message_id_, id) != id) print_event("break");
  print_event("text", {{"text", text_in(member(update, "content"), "text")}});
}

void Listener::take_tool(const Json& update) {
  KnownCall& known = note_call(update);
  const std::string_view status = text_in(update, "status");
  // A pending call may not have its real title yet.
  if (status == "pending" || std::exchange(known.was_told, true)) {
    print_event("progress");
  } else {
    print_event("tool", {{"kind", known.call.kind}, {"title", known.call.title}});
  }
  if (status == "completed" || status == "failed") {
    calls_.erase(std::string(text_in(update, "toolCallId")));
  }
}

/// Agents count by conversation.
void Listener::take_cost(const Json& cost) {
  const std::optional<Money> total = money_in(cost, "amount");
  if (!total || text_in(cost, "currency") != "USD") return;
  if (session_.empty()) {
    earlier_cost_ = *total;
    return;
  }
  if (total->micros < earlier_cost_.micros) earlier_cost_ = {};  // Its count has started again.
  const std::int64_t spent = total->micros - earlier_cost_.micros;
  print_event("cost", {{"micros", spent}, {"total", total->micros}});
  if (errand_.cap_micros == 0 || spent < errand_.cap_micros) return;
  if (std::exchange(is_capped_, true)) return;
  print_event("capped");
  connection_.send({{"method", "session/cancel"}, {"params", {{"sessionId", session_}}}});
}

/// Never "always", which the agent would remember for other runs and for its user.
Json Listener::decide(const Json& request) {
  const ToolCall& call = note_call(member(request, "toolCall")).call;
  const bool allows = !is_capped_ && is_allowed(call, errand_);
  if (!allows) print_event("refused", {{"title", call.title}});
  for (const Json& option : list_in(request, "options")) {
    if (text_in(option, "kind") != (allows ? "allow_once" : "reject_once")) continue;
    return {{"outcome", "selected"}, {"optionId", text_in(option, "optionId")}};
  }
  return {{"outcome", "cancelled"}};
}

Listener::KnownCall& Listener::note_call(const Json& fields) {
  if (calls_.size() > most_open_calls) calls_.clear();
  KnownCall& known = calls_[std::string(text_in(fields, "toolCallId"))];
  take_if_any(known.call.kind, text_in(fields, "kind"));
  take_if_any(known.call.title, text_in(fields, "title").substr(0, longest_title));
  if (titles_are_commands_) take_if_any(known.call.command, text_in(fields, "title"));
  take_if_any(known.call.command, text_in(member(fields, "rawInput"), "command"));
  return known;
}

}  // namespace grid::acp
