#pragma once
// The Model Context Protocol: JSON-RPC 2.0, with one message on each line.

#include <functional>

#include "cli/mcp/tools.hpp"

namespace grid::cli::mcp {

/// What a tool tells the model.
struct Told {
  std::vector<std::string> texts;
  bool is_error = false;
};

/// A longer line is answered with an error, unread.
inline constexpr std::size_t longest_message = std::size_t{8} << 20U;

class Server {
 public:
  using Perform = std::function<Told(Ask)>;

  Server(std::vector<Tool> tools, Perform perform)
      : tools_(std::move(tools)), perform_(std::move(perform)) {}

  /// The line to send back, without its end. Nothing for a notification.
  std::optional<std::string> answer(std::string_view line) const;

 private:
  struct Fault {
    int code;
    std::string message;
    std::string requested;  // The version, if that is the fault.
  };
  using Answer = tl::expected<Json, Fault>;

  static Json reply(const Json& id, const Answer& answer);
  std::optional<Json> answer_one(const Json& message) const;
  Answer serve_stateless(const std::string& method, const Json& params) const;
  Answer serve(const std::string& method, const Json& params) const;
  Answer call_tool(const Json& params) const;

  std::vector<Tool> tools_;
  Perform perform_;
};

}  // namespace grid::cli::mcp
