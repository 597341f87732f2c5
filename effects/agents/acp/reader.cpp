// The output of Grid's own ACP client; client.hpp lists its events.

#include <fmt/core.h>

#include "effects/agents/codex_errors.hpp"
#include "effects/agents/event_reader.hpp"
#include "events/home.hpp"
#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr int authentication_required = -32000;
constexpr std::size_t longest_message = 4 * limits::mib;

/// The protocol has a code for a missing login alone. For the rest, agents pass on their vendors'
/// words.
constexpr std::array phrases = {
    Phrase{"credit balance", Ending::no_credit},
    Phrase{"insufficient balance", Ending::no_credit},
    Phrase{"exceeded your current quota", Ending::no_credit},
    Phrase{"prompt is too long", Ending::overflow},
    Phrase{"context window", Ending::overflow},
    Phrase{"context length", Ending::overflow},
    Phrase{"contextoverflow", Ending::overflow},
    Phrase{"usage limit", Ending::usage_limit},
    Phrase{"daily quota", Ending::usage_limit},
    Phrase{"api-key", Ending::bad_credentials},
    Phrase{"api key", Ending::bad_credentials},
    Phrase{"unauthorized", Ending::bad_credentials},
    Phrase{"authenticat", Ending::bad_credentials},
    Phrase{"autherror", Ending::bad_credentials},
    Phrase{"overloaded", Ending::passing_fault},
    Phrase{"too many requests", Ending::passing_fault},
    Phrase{"internal server error", Ending::passing_fault},
    Phrase{"cannot connect", Ending::passing_fault},
    Phrase{"unable to connect", Ending::passing_fault},
    Phrase{"fetch failed", Ending::passing_fault},
};

Conclusion failure_in(const Json& error, const std::string& words) {
  if (member(error, "code") == authentication_required) return {Ending::bad_credentials, words};
  Conclusion outcome = codex_failure(words, now());
  if (outcome.ending == Ending::failed) {
    outcome.ending = ending_by_phrase(lower_ascii(words), phrases).value_or(Ending::failed);
  }
  const std::uint64_t status = count_in(error, "code");  // Some give the HTTP status.
  if (outcome.ending == Ending::failed && status < 600) {
    outcome.ending = ending_of_http_status(status);
  }
  if (outcome.ending != Ending::failed) return outcome;

  const std::string_view step = text_in(error, "step");
  if (step == "session/prompt") return outcome;
  const bool was_resuming = step == "session/load" || step == "session/resume";
  return {was_resuming ? Ending::conversation_lost : Ending::not_started, words};
}

/// opencode counts cached input apart from the rest, and gemini in it. Their totals tell which.
Tokens tokens_in(const Json& usage) {
  const std::uint64_t input = count_in(usage, "inputTokens");
  const std::uint64_t read = count_in(usage, "cachedReadTokens");
  const std::uint64_t cached = read + count_in(usage, "cachedWriteTokens");
  const std::uint64_t plain_output = count_in(usage, "outputTokens");
  const std::uint64_t output = plain_output + count_in(usage, "thoughtTokens");
  const std::uint64_t total = count_in(usage, "totalTokens");
  const bool holds_cached =
      cached <= input && (total == input + plain_output || total == input + output);
  return {.input = holds_cached ? input : input + cached, .cached_input = read, .output = output};
}

class AcpReader final : public EventReader {
 public:
  explicit AcpReader(const AgentOrder& order) : EventReader(order) {}

  bool is_over() const override { return result_ || is_capped_; }

 private:
  void read_event(std::string_view type, const Json& event) override {
    if (type == "session") read_session(event);
    if (type == "text") message_.add(text_in(event, "text"));
    if (type == "break") end_message();
    if (type == "tool") read_tool(text_in(event, "kind"), short_path(text_in(event, "title")));
    if (type == "refused") tell(fmt::format("was refused: {}", text_in(event, "title")));
    if (type == "malformed") tell("protocol error: it sent a malformed message");
    if (type == "cost") read_cost(event);
    if (type == "capped") is_capped_ = true;
    if (type == "end") read_end(text_in(event, "reason"), member(event, "usage"));
    if (type == "error") result_ = failure_in(event, std::string(text_in(event, "message")));
    if (type == "gone")
      departure_ = {{"step", text_in(event, "step")}, {"message", text_in(event, "message")}};
  }

  void read_session(const Json& event) {
    set_session(name_in(event, "id"));
    version_ = name_in(event, "version");
    model_ = name_in(event, "model");
  }

  void read_cost(const Json& event) {
    usage_.cost_usd = Money{static_cast<std::int64_t>(count_in(event, "micros"))};
    total_cost_ = Money{static_cast<std::int64_t>(count_in(event, "total"))};
  }

  void read_tool(std::string_view kind, std::string_view title) {
    tell(kind == "execute" ? fmt::format("Bash: {}", title) : std::string(title));
  }

  void end_message() {
    std::string text = std::exchange(message_, Tail(longest_message)).text();
    if (trim(text).empty()) return;
    tell(text);
    last_message_ = std::move(text);
  }

  void read_end(std::string_view reason, const Json& usage) {
    end_message();
    usage_.tokens = tokens_in(usage);
    if (reason == "end_turn") {
      result_ = {Ending::reported, last_message_};
    } else if (reason == "max_tokens") {
      result_ = {Ending::overflow, "it ran out of tokens"};
    } else if (reason.empty()) {
      result_ = {Ending::failed, "protocol error: its turn ended for no reason"};
    } else if (reason != "cancelled") {
      result_ = {Ending::failed,
                 fmt::format("it ended its turn with {}: {}", reason, last_message_)};
    }
  }

  std::optional<Conclusion> outcome(const JobExit& exit) const override {
    const bool has_reported = result_ && result_->ending == Ending::reported;
    if (is_capped_ && !has_reported) return Conclusion{Ending::over_budget, "it reached its cap"};
    if (result_) return result_;
    // An agent that is stopped goes without a word too.
    if (departure_.is_null() || exit.how != JobExit::How::exited) return std::nullopt;
    return failure_in(departure_,
                      fmt::format("{}\n{}", text_in(departure_, "message"), complaint(exit)));
  }

  Tail message_{longest_message};
  std::string last_message_;
  bool is_capped_ = false;
  Json departure_;
};

}  // namespace

std::unique_ptr<AgentReader> make_acp_reader(const AgentOrder& order) {
  return std::make_unique<AcpReader>(order);
}

}  // namespace grid
