#include "effects/agents/acp/client.hpp"

#include <unistd.h>

#include "effects/agents/acp/listener.hpp"
#include "effects/agents/command_lines.hpp"
#include "effects/process/environment.hpp"
#include "events/home.hpp"

namespace grid::acp {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Errand, may_act, may_fetch, model, effort, resumes, cap_micros,
                                   earlier_micros, instructions)

namespace {

constexpr std::uint64_t protocol = 1;

/// Modes in which an agent changes nothing, or asks first. The best comes first.
constexpr std::array careful_modes = {"read-only", "readonly", "ask", "default"};

Json servers() {
  Json variables = Json::array();
  for (const auto& [name, value] : own_environment()) {
    if (contains(mcp_variables, name)) variables.push_back({{"name", name}, {"value", value}});
  }
  return Json::array({{{"name", "grid"},
                       {"command", gridctl_path().native()},
                       {"args", Json::array({"mcp"})},
                       {"env", variables}}});
}

Json text_block(const std::string& text) {
  return {{"type", "text"}, {"text", text}};
}

/// Its values may be in groups.
bool offers(const Json& option, std::string_view value) {
  const Json::array_t& choices = list_in(option, "options");
  return std::any_of(choices.begin(), choices.end(), [&](const Json& choice) {
    return text_in(choice, "value") == value || offers(choice, value);
  });
}

/// One prompt, from the greeting to the end of the agent's turn. Each step that fails has printed
/// why, and gives false or nothing.
class Client {
 public:
  Client(Connection& connection, const Errand& errand)
      : connection_(connection), errand_(errand), listener_(connection, errand) {}

  bool talk(const std::string& prompt) {
    return greet() && open_session() && choose_model() && choose_effort() && choose_mode() &&
           take_turn(prompt);
  }

 private:
  bool fail(std::string_view step, std::string_view words, const Json& code = {}) {
    print_event("error", {{"step", step}, {"code", code}, {"message", words}});
    connection_.close();
    return false;
  }

  std::optional<Json> call(const std::string& method, Json parameters) {
    connection_.send({{"id", ++last_id_}, {"method", method}, {"params", std::move(parameters)}});
    while (const std::optional<Json> message = connection_.receive()) {
      if (!message->contains("method") && member(*message, "id") == last_id_) {
        return result_in(*message, method);
      }
      listener_.take(*message);
      if (!listener_.is_hopeless()) continue;
      fail(method, "protocol error: what it prints is not the Agent Client Protocol");
      return std::nullopt;
    }
    const std::optional<int> status = connection_.close();
    const std::string how =
        status ? "exited with status " + std::to_string(*status) : "closed its output";
    print_event("gone", {{"step", method}, {"message", "it " + how + " during " + method}});
    return std::nullopt;
  }

  std::optional<Json> result_in(const Json& answer, const std::string& method) {
    const Json& error = member(answer, "error");
    if (error.is_null() && answer.contains("result")) return member(answer, "result");
    std::string words(text_in(error, "message"));
    if (words.empty()) words = "protocol error: a malformed answer to " + method;
    if (const Json& data = member(error, "data"); !data.is_null()) words += " " + json_line(data);
    fail(method, words, member(error, "code"));
    return std::nullopt;
  }

  /// The agent is offered no files and no terminal: it uses its own tools.
  bool greet() {
    const Json about{{"name", "grid"}, {"version", grid_version()}};
    const auto answer = call("initialize", {{"protocolVersion", protocol},
                                            {"clientCapabilities", Json::object()},
                                            {"clientInfo", about}});
    if (!answer) return false;
    agent_ = *answer;
    listener_.meet(text_in(member(agent_, "agentInfo"), "name"));
    return count_in(agent_, "protocolVersion") == protocol ||
           fail("initialize", "protocol error: it does not speak version 1 of the protocol");
  }

  /// Loading comes first, since it may tell what the conversation has cost so far.
  std::string way_to_resume() const {
    const Json& abilities = member(agent_, "agentCapabilities");
    if (member(abilities, "loadSession") == true) return "session/load";
    return member(abilities, "sessionCapabilities").contains("resume") ? "session/resume" : "";
  }

  bool open_session() {
    const bool is_new = errand_.resumes.empty();
    const std::string method = is_new ? "session/new" : way_to_resume();
    if (method.empty()) return fail("session/load", "it cannot continue a conversation");

    std::error_code ignored;
    Json parameters{{"cwd", fs::current_path(ignored).native()}, {"mcpServers", servers()}};
    if (!is_new) parameters["sessionId"] = errand_.resumes;
    const auto answer = call(method, std::move(parameters));
    if (!answer) return false;
    if (answer->is_object()) session_ = *answer;
    session_id_ = is_new ? text_in(session_, "sessionId") : errand_.resumes;
    return !session_id_.empty() || fail(method, "protocol error: its session has no id");
  }

  /// Null if the session has none of that category.
  Json option(std::string_view category) const {
    for (const Json& offered : list_in(session_, "configOptions")) {
      if (text_in(offered, "category") == category) return offered;
    }
    return {};
  }

  bool set_option(const Json& offered, const std::string& value) {
    if (text_in(offered, "currentValue") == value) return true;
    const auto answer =
        call("session/set_config_option",
             {{"sessionId", session_id_}, {"configId", text_in(offered, "id")}, {"value", value}});
    // One choice may change the others.
    if (answer && answer->contains("configOptions")) session_.update(*answer);
    return answer.has_value();
  }

  /// Going on with another model could cost far more than was meant.
  bool choose_model() {
    if (errand_.model.empty()) return true;
    if (const Json offered = option("model"); !offered.is_null()) {
      return set_option(offered, errand_.model);
    }
    if (!session_.contains("models")) {
      return fail("session/set_model", "it offers no choice of model, so it cannot use " +
                                           errand_.model + "; name the model in its command");
    }
    return call("session/set_model", {{"sessionId", session_id_}, {"modelId", errand_.model}})
        .has_value();
  }

  bool choose_effort() {
    if (errand_.effort.empty()) return true;
    const Json offered = option("thought_level");
    const bool is_beyond_high = errand_.effort == "xhigh" || errand_.effort == "max";
    if (offers(offered, errand_.effort)) return set_option(offered, errand_.effort);
    return !is_beyond_high || !offers(offered, "high") || set_option(offered, "high");
  }

  bool choose_mode() {
    if (errand_.may_act) return true;
    const Json offered = option("mode");
    for (const char* mode : careful_modes) {
      if (offers(offered, mode)) return set_option(offered, mode);
      for (const Json& known : list_in(member(session_, "modes"), "availableModes")) {
        if (text_in(known, "id") != mode) continue;
        return call("session/set_mode", {{"sessionId", session_id_}, {"modeId", mode}}).has_value();
      }
    }
    return true;
  }

  std::string model() const {
    if (!errand_.model.empty()) return errand_.model;
    const std::string chosen(text_in(option("model"), "currentValue"));
    return chosen.empty() ? std::string(text_in(member(session_, "models"), "currentModelId"))
                          : chosen;
  }

  bool take_turn(const std::string& prompt) {
    Json blocks = Json::array({text_block(prompt)});
    if (!errand_.instructions.empty()) {
      blocks.push_back(text_block(read_file(errand_.instructions).value_or("")));
    }
    print_event("session", {{"id", session_id_},
                            {"version", text_in(member(agent_, "agentInfo"), "version")},
                            {"model", model()}});
    listener_.begin_turn(session_id_);
    const auto answer = call("session/prompt", {{"sessionId", session_id_}, {"prompt", blocks}});
    if (!answer) return false;
    print_event("end",
                {{"reason", text_in(*answer, "stopReason")}, {"usage", member(*answer, "usage")}});
    connection_.close();
    return true;
  }

  Connection& connection_;
  const Errand& errand_;
  Listener listener_;
  int last_id_ = 0;
  Json agent_;
  Json session_ = Json::object();
  std::string session_id_;
};

std::optional<Errand> decode_errand(std::string_view encoded) {
  try {
    return Json::parse(encoded).get<Errand>();
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace

std::string encode_errand(const Errand& errand) {
  return json_line(errand);
}

int run_client(std::string_view errand, const std::vector<std::string>& command) {
  const std::optional<Errand> decoded = decode_errand(errand);
  if (!decoded) {
    complain("this program is only for Grid's daemon to start");
    return EXIT_FAILURE;
  }
  const std::string prompt = read_all(STDIN_FILENO).value_or("");
  Result<Connection> connection =
      Connection::open({.argv = command, .folder = ".", .environment = own_environment()});
  if (!connection) {
    print_event("error", {{"step", "start"}, {"message", describe(connection.error())}});
    return EXIT_FAILURE;
  }
  return Client(*connection, *decoded).talk(prompt) ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace grid::acp
