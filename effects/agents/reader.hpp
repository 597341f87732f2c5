#pragma once
// What the readers of all kinds share: lines, the live feed, and how a process ended.

#include <array>
#include <deque>
#include <span>

#include "effects/agents/agent.hpp"
#include "effects/agents/line_buffer.hpp"
#include "events/support/limits.hpp"

namespace grid {

std::unique_ptr<AgentReader> make_claude_reader(const AgentOrder& order, const Tokens& earlier);
std::unique_ptr<AgentReader> make_codex_reader(const AgentOrder& order, const Tokens& earlier);
std::unique_ptr<AgentReader> make_acp_reader(const AgentOrder& order);
std::unique_ptr<AgentReader> make_command_reader();

/// The last bytes of a stream.
class Tail {
 public:
  explicit Tail(std::size_t size) : size_(size) {}

  void add(std::string_view bytes);
  /// Marked if it is not all.
  std::string text() const;

 private:
  std::size_t size_;
  std::string bytes_;
};

/// An ending, with the report or else the agent's words on what went wrong.
struct Conclusion {
  Ending ending = Ending::failed;
  std::string text;
  Time resets_at{};
  bool limits_one_model = false;
};

Ending ending_of_http_status(std::uint64_t status);

struct Phrase {
  std::string_view words;  // In lower case.
  Ending ending;
};

/// By the first of `phrases` that is in `lower`.
std::optional<Ending> ending_by_phrase(std::string_view lower, std::span<const Phrase> phrases);

class LineReader : public AgentReader {
 public:
  std::vector<std::string> feed(Channel channel, std::string_view bytes) override;
  AgentResult finish(const JobExit& exit) final;

 protected:
  virtual void read_line(Channel channel, std::string_view line) = 0;
  /// What the output says of the end. Without one, the end of the process decides.
  virtual std::optional<Conclusion> outcome(const JobExit& exit) const = 0;
  virtual Usage usage() const { return {}; }
  virtual std::string model() const { return {}; }

  /// Adds the first line of `text` to the live feed.
  void tell(std::string_view text);
  /// The end of standard error, or else the exit status in words.
  std::string complaint(const JobExit& exit) const;

 private:
  Conclusion outcome_of_process(const JobExit& exit) const;

  static constexpr std::size_t longest_line = 8 * limits::mib;

  std::array<LineBuffer, 2> lines_{LineBuffer(longest_line),
                                   LineBuffer(longest_line)};  // By channel.
  std::deque<std::string> activity_;
  Tail errors_{4000};
};

}  // namespace grid
