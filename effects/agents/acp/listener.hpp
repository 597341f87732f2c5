#pragma once
// The client's side of what an agent begins: updates, requests, and messages that are neither.

#include "effects/agents/acp/connection.hpp"
#include "effects/agents/acp/permissions.hpp"

namespace grid::acp {

/// Prints a line of the run's output; client.hpp lists them.
void print_event(std::string_view type, Json fields = Json::object());

class Listener {
 public:
  Listener(Connection& connection, const Errand& errand)
      : connection_(connection), errand_(errand), earlier_cost_{errand.earlier_micros} {}

  /// Gemini sends no input with a shell call, and its title is the command. Another agent's title
  /// may be the model's own account of one.
  void meet(std::string_view agent) { titles_are_commands_ = agent == "gemini-cli"; }
  /// What came before was the conversation's history, and no part of this run.
  void begin_turn(std::string session) { session_ = std::move(session); }
  /// Takes any message but an answer to the client's own request.
  void take(const Json& message);
  /// So many messages were malformed that this is no ACP agent.
  bool is_hopeless() const;

 private:
  void refuse(const Json& id, int code, std::string_view words);
  void take_update(const Json& update);
  void take_text(const Json& update);
  void take_tool(const Json& update);
  void take_cost(const Json& cost);
  Json decide(const Json& request);

  struct KnownCall {
    ToolCall call;
    bool was_told = false;
  };
  /// A message names only what has changed about a call.
  KnownCall& note_call(const Json& fields);

  Connection& connection_;
  const Errand& errand_;
  std::string session_;
  std::string message_id_;
  std::map<std::string, KnownCall> calls_;
  Money earlier_cost_;
  bool is_capped_ = false;
  bool titles_are_commands_ = false;
  int malformed_ = 0;
};

}  // namespace grid::acp
