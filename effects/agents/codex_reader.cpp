// The output of `codex exec --json`.

#include <fmt/core.h>

#include "effects/agents/codex_errors.hpp"
#include "effects/agents/event_reader.hpp"
#include "effects/pattern.hpp"
#include "events/home.hpp"

namespace grid {
namespace {

/// The script in "/bin/bash -c 'script'".
std::string without_shell(std::string_view command) {
  static const RE2 wrapper(R"re((?s)^\S*sh -l?c (?:'(.*)'|"(.*)"|(.*))$)re");
  static const RE2 escape(R"(\\(["\\$`]))");
  std::string script(command);
  RE2::Replace(&script, wrapper, R"(\1\2\3)");
  if (command.ends_with('"')) RE2::GlobalReplace(&script, escape, R"(\1)");
  return script;
}

Tokens tokens_since(const Tokens& earlier, const Json& usage) {
  const Tokens total{.input = count_in(usage, "input_tokens"),
                     .cached_input = count_in(usage, "cached_input_tokens"),
                     .output = count_in(usage, "output_tokens")};
  if (total.input < earlier.input) return total;  // Its count has started again.
  const auto less = [](std::uint64_t all, std::uint64_t part) { return all - std::min(all, part); };
  return {.input = total.input - earlier.input,
          .cached_input = less(total.cached_input, earlier.cached_input),
          .output = less(total.output, earlier.output)};
}

class CodexReader final : public EventReader {
 public:
  CodexReader(const AgentOrder& order, const Tokens& earlier)
      : EventReader(order), earlier_(order.resumes.empty() ? Tokens{} : earlier) {
    model_ = order.model;  // codex does not say which model answered.
  }

  bool is_over() const override { return result_ || refusal_; }

 private:
  void read_event(std::string_view type, const Json& event) override {
    if (type == "thread.started") {
      read_thread(name_in(event, "thread_id"));
    } else if (type == "item.started") {
      read_action(member(event, "item"));
    } else if (type == "item.completed") {
      read_completion(member(event, "item"));
    } else if (type == "error") {
      read_error(text_in(event, "message"));
    } else if (type == "turn.completed") {
      usage_.tokens = tokens_since(earlier_, member(event, "usage"));
      if (!result_) result_ = {Ending::reported, message_};
    } else if (type == "turn.failed" && !result_) {
      result_ = codex_failure(text_in(member(event, "error"), "message"), now());
    }
  }

  void read_thread(std::string id) {
    if (order().resumes.empty() || id == order().resumes) return set_session(std::move(id));
    earlier_ = {};
    result_ = {Ending::conversation_lost, "codex started a new thread instead of resuming"};
  }

  void read_action(const Json& item) {
    const std::string_view type = text_in(item, "type");
    refusal_.reset();
    if (type == "command_execution") tell("Bash: " + without_shell(text_in(item, "command")));
    if (type == "mcp_tool_call") {
      tell(fmt::format("{}: {}", text_in(item, "server"), text_in(item, "tool")));
    }
  }

  void read_completion(const Json& item) {
    const std::string_view type = text_in(item, "type");
    if (type == "error") return;  // A warning, and no sign that the model answers again.
    refusal_.reset();
    if (type == "agent_message") message_ = text_in(item, "text");
    if (type == "agent_message" || type == "reasoning") tell(text_in(item, "text"));
    if (type == "web_search") tell(fmt::format("WebSearch: {}", text_in(item, "query")));
    if (type != "file_change") return;
    for (const Json& change : list_in(item, "changes")) {
      const std::string_view kind = text_in(change, "kind");
      const char* verb = kind == "add" ? "Write" : kind == "delete" ? "Delete" : "Edit";
      tell(fmt::format("{} {}", verb, short_path(text_in(change, "path"))));
    }
  }

  /// The retries of codex's own provider cannot be configured, and after a 429 it waits for as
  /// long as the server says. So a refusal counts as the end until the model answers again.
  void read_error(std::string_view message) {
    if (!message.starts_with("Reconnecting")) return tell(message);
    const std::uint64_t status = codex_http_status(message);
    tell(status != 0 ? fmt::format("retrying after {}", status) : std::string(message));
    refusal_.reset();
    if (status == 401 || status == 429) refusal_ = codex_failure(message, now());
  }

  std::optional<Conclusion> outcome(const JobExit& exit) const override {
    if (result_) return result_;
    if (failed_to_resume(exit)) return Conclusion{Ending::conversation_lost, complaint(exit)};
    if (refusal_ || exit.how != JobExit::How::exited) return refusal_;
    // A prompt past its limit is refused on standard error, before any turn.
    Conclusion early = codex_failure(complaint(exit), now());
    if (early.ending == Ending::overflow) return early;
    return std::nullopt;
  }

  Tokens earlier_;
  std::string message_;
  std::optional<Conclusion> refusal_;
};

}  // namespace

std::unique_ptr<AgentReader> make_codex_reader(const AgentOrder& order, const Tokens& earlier) {
  return std::make_unique<CodexReader>(order, earlier);
}

}  // namespace grid
