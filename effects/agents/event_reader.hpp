#pragma once
// For the CLIs that print one JSON event a line. No shape of event is taken on trust.

#include "effects/agents/reader.hpp"
#include "events/support/json_fields.hpp"

namespace grid {

/// An id, a model or a version: empty unless it is fit for the log and a command line.
std::string name_in(const Json& object, const char* key);

class EventReader : public LineReader {
 public:
  std::string session() const final { return session_; }
  std::string version() const final { return version_; }
  std::optional<Money> conversation_cost() const final { return total_cost_; }
  bool is_over() const override { return result_.has_value(); }

 protected:
  explicit EventReader(AgentOrder order) : order_(std::move(order)) {}

  virtual void read_event(std::string_view type, const Json& event) = 0;

  const AgentOrder& order() const { return order_; }
  void set_session(std::string id) { session_ = std::move(id); }
  /// It gave up before it had opened the conversation that it was to continue.
  bool failed_to_resume(const JobExit& exit) const;
  /// Relative to the worktree, if it is in there.
  std::string_view short_path(std::string_view path) const;

  // What the events have said so far.
  std::string version_;
  std::string model_;
  Usage usage_;
  std::optional<Money> total_cost_;
  std::optional<Conclusion> result_;

 private:
  void read_line(Channel channel, std::string_view line) final;
  Usage usage() const final { return usage_; }
  std::string model() const final { return model_; }

  AgentOrder order_;
  std::string session_;
};

}  // namespace grid
