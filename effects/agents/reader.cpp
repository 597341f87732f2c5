#include "effects/agents/reader.hpp"

#include <fmt/core.h>

#include "events/support/limits.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

constexpr std::size_t activity_characters = 160;
constexpr std::size_t most_activity_at_once = 1000;  // Of a flood, the latest lines are shown.
constexpr std::size_t detail_bytes = 8 * limits::kib;

std::string storable(std::string_view text) {
  std::string valid = valid_utf8(text);
  std::erase(valid, '\0');
  return valid;
}

}  // namespace

std::unique_ptr<AgentReader> AgentReader::make(AccountKind kind, const AgentOrder& order,
                                               const Tokens& earlier) {
  switch (kind) {
    case AccountKind::claude:
      return make_claude_reader(order, earlier);
    case AccountKind::codex:
      return make_codex_reader(order, earlier);
    case AccountKind::acp:
      return make_acp_reader(order);
    case AccountKind::command:
      break;
  }
  return make_command_reader();
}

void Tail::add(std::string_view bytes) {
  // One byte more than is shown, by which tail_of knows that something is missing.
  const std::size_t kept = size_ + 1;
  bytes_ += bytes.substr(bytes.size() - std::min(bytes.size(), kept));
  if (bytes_.size() > 2 * kept) bytes_.erase(0, bytes_.size() - kept);
}

std::string Tail::text() const {
  return tail_of(bytes_, size_);
}

Ending ending_of_http_status(std::uint64_t status) {
  if (status == 401 || status == 403) return Ending::bad_credentials;
  if (status == 402) return Ending::no_credit;
  if (status == 413) return Ending::overflow;
  if (status == 408 || status == 429 || status >= 500) return Ending::passing_fault;
  return Ending::failed;
}

std::optional<Ending> ending_by_phrase(std::string_view lower, std::span<const Phrase> phrases) {
  for (const Phrase& phrase : phrases) {
    if (lower.find(phrase.words) != std::string_view::npos) return phrase.ending;
  }
  return std::nullopt;
}

std::vector<std::string> LineReader::feed(Channel channel, std::string_view bytes) {
  if (channel == Channel::err) errors_.add(bytes);
  lines_[static_cast<std::size_t>(channel)].add(
      bytes, [&](const std::string& line) { read_line(channel, line); });
  const std::deque<std::string> activity = std::exchange(activity_, {});
  return {activity.begin(), activity.end()};
}

AgentResult LineReader::finish(const JobExit& exit) {
  for (const Channel channel : {Channel::out, Channel::err}) {
    read_line(channel, lines_[static_cast<std::size_t>(channel)].take_rest());
  }
  const Conclusion end = outcome(exit).value_or(outcome_of_process(exit));
  AgentResult result{.ending = end.ending,
                     .resets_at = end.resets_at,
                     .limits_one_model = end.limits_one_model,
                     .usage = usage(),
                     .model = model()};
  if (end.ending == Ending::reported) {
    result.report = storable(end.text);
  } else {
    result.detail = storable(trim(end.text).substr(0, detail_bytes));
  }
  return result;
}

void LineReader::tell(std::string_view text) {
  constexpr std::size_t enough_bytes = 8 * activity_characters;
  text = trim(text);
  const std::string line =
      one_line(without_colours(text.substr(0, std::min(text.find('\n'), enough_bytes))));
  if (line.empty()) return;
  if (activity_.size() == most_activity_at_once) activity_.pop_front();
  activity_.push_back(shorten(line, activity_characters));
}

std::string LineReader::complaint(const JobExit& exit) const {
  std::string text(trim(exit.problem + "\n" + errors_.text()));
  if (!text.empty() || exit.how != JobExit::How::exited) return text;
  return exit.status == 0 ? "it ended without a result"
                          : fmt::format("it exited with status {}", exit.status);
}

Conclusion LineReader::outcome_of_process(const JobExit& exit) const {
  switch (exit.how) {
    case JobExit::How::stopped:
      return {Ending::stopped, complaint(exit)};
    case JobExit::How::timed_out:
      return {Ending::timed_out, complaint(exit)};
    case JobExit::How::not_started:
      return {Ending::not_started, complaint(exit)};
    case JobExit::How::lost:
      return {Ending::lost, complaint(exit)};
    case JobExit::How::exited:
      break;
  }
  return {Ending::failed, complaint(exit)};
}

}  // namespace grid
