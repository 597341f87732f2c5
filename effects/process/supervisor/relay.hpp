#pragma once

#include "effects/process/output.hpp"

namespace grid {

/// Carries one channel from its pipe to its file. It never stops reading, so that a full disk
/// does not block the job.
class Relay {
 public:
  Relay(Fd pipe, int file, Channel channel)
      : pipe_(std::move(pipe)), file_(file), writer_(file, channel) {}

  /// Negative once every writer has closed it.
  int pipe() const { return pipe_.get(); }
  /// Moves one piece, if one is there.
  bool carry();
  /// Moves what is still in the pipe and makes the file durable. Returns what went wrong, if any.
  std::string finish();

 private:
  void note_failure();

  Fd pipe_;
  int file_;
  OutputWriter writer_;
  bool has_written_ = false;
  std::string problem_;
};

}  // namespace grid
