// The output of `claude -p --output-format stream-json`.

#include <fmt/core.h>

#include "effects/agents/event_reader.hpp"

namespace grid {
namespace {

/// Claude counts input that it read from or wrote to its cache apart from the rest.
void add_tokens(Tokens& tokens, std::uint64_t plain, std::uint64_t read, std::uint64_t written,
                std::uint64_t output) {
  tokens.input += plain + read + written;
  tokens.cached_input += read;
  tokens.output += output;
}

/// `kind` is the error of the last message, and `limited` whether a usage limit was announced.
Ending ending_of_error(const Json& result, std::string_view kind, bool limited) {
  const std::string_view reason = text_in(result, "terminal_reason");
  const std::uint64_t status = count_in(result, "api_error_status");
  if (text_in(result, "subtype") == "error_max_budget_usd") return Ending::over_budget;
  if (reason == "prompt_too_long" || reason == "blocking_limit") return Ending::overflow;
  if (kind == "billing_error") return Ending::no_credit;
  if (kind == "authentication_failed") return Ending::bad_credentials;

  const bool throttled = status == 429 || kind == "rate_limit";
  if (text_in(result, "api_error") == "usage_limit_reached" || (throttled && limited)) {
    return Ending::usage_limit;
  }
  if (throttled || kind == "server_error" || kind == "overloaded") return Ending::passing_fault;
  if (status != 0) return ending_of_http_status(status);
  const bool unanswered = reason == "api_error" && (kind.empty() || kind == "unknown");
  return unanswered ? Ending::passing_fault : Ending::failed;
}

std::string words_of_error(const Json& result) {
  std::string words(text_in(result, "result"));
  for (const Json& error : list_in(result, "errors")) {
    if (error.is_string()) words += "\n" + error.get<std::string>();
  }
  return words.empty() ? std::string(text_in(result, "subtype")) : words;
}

class ClaudeReader final : public EventReader {
 public:
  ClaudeReader(const AgentOrder& order, const Tokens& earlier)
      : EventReader(order), earlier_(earlier) {}

 private:
  void read_event(std::string_view type, const Json& event) override {
    if (type == "system") read_notice(event);
    if (type == "assistant") read_message(event);
    if (type == "rate_limit_event") read_limit(member(event, "rate_limit_info"));
    if (type == "result") read_result(event);
  }

  void read_notice(const Json& notice) {
    const std::string_view subtype = text_in(notice, "subtype");
    if (subtype == "init") {
      set_session(name_in(notice, "session_id"));
      version_ = name_in(notice, "claude_code_version");
    } else if (subtype == "api_retry") {
      const std::uint64_t status = count_in(notice, "error_status");
      tell(status != 0 ? fmt::format("retrying after {}", status)
                       : "retrying after a failed connection");
    } else if (subtype == "compact_boundary") {
      tell("compacted its conversation");
    } else if (subtype == "model_fallback") {
      tell("fell back to another model");
    }
  }

  void read_message(const Json& event) {
    const Json& message = member(event, "message");
    const bool from_subagent = !member(event, "parent_tool_use_id").is_null();
    if (!from_subagent) {
      error_kind_ = name_in(event, "error");
      // The CLI's own messages come from "<synthetic>", which is no name.
      if (std::string name = name_in(message, "model"); !name.empty()) model_ = std::move(name);
    }
    for (const Json& block : list_in(message, "content")) {
      const std::string_view type = text_in(block, "type");
      if (type == "text") tell(text_in(block, "text"));
      if (type == "tool_use") tell(describe_call(text_in(block, "name"), member(block, "input")));
    }
  }

  std::string describe_call(std::string_view tool, const Json& input) const {
    for (const char* key : {"file_path", "notebook_path"}) {
      const std::string_view path = text_in(input, key);
      if (!path.empty()) return fmt::format("{} {}", tool, short_path(path));
    }
    for (const char* key : {"command", "pattern", "query", "url", "skill", "description"}) {
      const std::string_view subject = text_in(input, key);
      if (!subject.empty()) return fmt::format("{}: {}", tool, subject);
    }
    return std::string(tool);
  }

  void read_limit(const Json& limit) {
    limit_ends_.reset();
    limits_one_model_ = false;
    if (text_in(limit, "status") == "rejected" && member(limit, "isUsingOverage") != true) {
      limit_ends_ = Time(std::chrono::seconds(count_in(limit, "resetsAt")));
      const std::string_view kind = text_in(limit, "rateLimitType");
      limits_one_model_ = kind.ends_with("_opus") || kind.ends_with("_sonnet");
    }
  }

  void read_result(const Json& result) {
    count_usage(result);
    // An interrupt brings a result too, which says what was spent but not why it ended.
    if (text_in(result, "terminal_reason").starts_with("aborted")) return;

    // The subtype is "success" even after an API error.
    if (member(result, "is_error") != true && !text_in(result, "subtype").starts_with("error")) {
      result_ = {Ending::reported, std::string(text_in(result, "result"))};
      return;
    }
    Ending ending = ending_of_error(result, error_kind_, limit_ends_.has_value());
    if (ending == Ending::failed && !order().resumes.empty() && session().empty()) {
      ending = Ending::conversation_lost;
    }
    result_ = {ending, words_of_error(result)};
    if (ending != Ending::usage_limit) return;
    result_->resets_at = limit_ends_.value_or(Time{});
    result_->limits_one_model = limits_one_model_;
  }

  void count_usage(const Json& result) {
    const std::optional<Money> total = money_in(result, "total_cost_usd");
    if (total && !session().empty()) total_cost_ = total;
    // The best figure, but not every version has it.
    const Json& by_model = member(result, "model_usage_since_last_result");
    if (by_model.is_object()) {
      for (const Json& used : by_model) {
        add_tokens(usage_.tokens, count_in(used, "inputTokens"),
                   count_in(used, "cacheReadInputTokens"),
                   count_in(used, "cacheCreationInputTokens"), count_in(used, "outputTokens"));
        add_cost(money_in(used, "costUSD"));
      }
      if (by_model.empty()) add_cost(Money{});
      return;
    }
    const Json& used = member(result, "usage");
    add_tokens(usage_.tokens, count_in(used, "input_tokens"),
               count_in(used, "cache_read_input_tokens"),
               count_in(used, "cache_creation_input_tokens"), count_in(used, "output_tokens"));
    if (!total) return;
    usage_.cost_usd = Money{total->micros -
                            (holds_earlier_runs(result, *total) ? order().earlier_cost.micros : 0)};
  }

  /// An old version starts its totals again when it resumes, and a later one carries them on.
  bool holds_earlier_runs(const Json& result, Money total) const {
    if (order().resumes.empty() || total.micros < order().earlier_cost.micros) return false;
    const Json& by_model = member(result, "modelUsage");
    if (by_model.empty()) return true;
    std::uint64_t output = 0;
    for (const Json& used : by_model) output += count_in(used, "outputTokens");
    // Subagents add to this count too, so it alone could mislead.
    return !is_older(version_, "2.1.220") && output >= earlier_.output + usage_.tokens.output;
  }

  void add_cost(std::optional<Money> cost) {
    if (cost) usage_.cost_usd = Money{usage_.cost_usd.value_or(Money{}).micros + cost->micros};
  }

  std::optional<Conclusion> outcome(const JobExit& exit) const override {
    if (result_) return result_;
    if (failed_to_resume(exit)) return Conclusion{Ending::conversation_lost, complaint(exit)};
    if (limit_ends_ && exit.how == JobExit::How::exited) {
      return Conclusion{Ending::usage_limit, complaint(exit), *limit_ends_, limits_one_model_};
    }
    return std::nullopt;
  }

  const Tokens earlier_;
  std::string error_kind_;
  std::optional<Time> limit_ends_;
  bool limits_one_model_ = false;
};

}  // namespace

std::unique_ptr<AgentReader> make_claude_reader(const AgentOrder& order, const Tokens& earlier) {
  return std::make_unique<ClaudeReader>(order, earlier);
}

}  // namespace grid
