#pragma once
// JSON-RPC with a child, one message a line on its standard input and output.

#include <deque>

#include "effects/agents/line_buffer.hpp"
#include "effects/platform/processes.hpp"
#include "events/support/json_fields.hpp"
#include "events/support/limits.hpp"

namespace grid::acp {

class Connection {
 public:
  /// The child shares this process's standard error.
  static Result<Connection> open(const Program& program);

  /// Never blocks: what does not fit in the pipe is written while `receive` waits.
  void send(Json message);
  /// A line that is not JSON gives a discarded value. Nothing once the child has gone.
  std::optional<Json> receive();
  /// Ends the child's input and waits a little. Returns its exit status, if it has ended.
  std::optional<int> close();

 private:
  /// Waits until something can be written or read, and does so. False if nothing more will come.
  bool exchange();
  void write_some();
  void keep(std::string_view bytes);

  pid_t child_ = 0;
  Fd child_end_;
  Fd input_;
  Fd output_;
  std::string unsent_;
  LineBuffer unfinished_{32 * limits::mib};  // A longer line is cut, and so malformed.
  std::deque<std::string> lines_;
};

}  // namespace grid::acp
