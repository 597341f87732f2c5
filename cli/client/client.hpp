#pragma once

#include "cli/client/connection.hpp"

namespace grid::cli {

enum class IfAbsent { start, fail };

struct CallOptions {
  IfAbsent if_absent = IfAbsent::start;
  Patience patience = endless_patience;
};

/// Asks the daemon of the workspace that the environment names, and outlasts its crashes.
class Client {
 public:
  using Warn = std::function<void(const std::string&)>;

  Client(std::string project, Warn warn) : project_(std::move(project)), warn_(std::move(warn)) {}

  /// `Wanted` is the member of Outcome that answers `ask`.
  template <class Wanted>
  Result<Wanted> call(Ask ask, const CallOptions& options = {}) {
    Outcome outcome = GRID_TRY(exchange(std::move(ask), options));
    if (auto* wanted = std::get_if<Wanted>(&outcome)) return std::move(*wanted);
    return failure_in(outcome);
  }

 private:
  Result<Outcome> exchange(Ask ask, const CallOptions& options);
  static Failure failure_in(const Outcome& outcome);

  std::string project_;
  Warn warn_;
  std::optional<Connection> connection_;
};

}  // namespace grid::cli
