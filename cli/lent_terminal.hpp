#pragma once

#include <termios.h>

#include <thread>

#include "events/support/files.hpp"

namespace grid::cli {

/// A pseudo-terminal that shows in the user's own for as long as this lasts. Whoever is given it
/// gets no hold on the real one, and is hung up on when gridctl ends.
class LentTerminal {
 public:
  static Result<std::unique_ptr<LentTerminal>> open();

  LentTerminal(Fd controller, Fd device, fs::path path);
  LentTerminal(const LentTerminal&) = delete;
  LentTerminal& operator=(const LentTerminal&) = delete;
  /// Waits until nobody else has it open.
  ~LentTerminal();

  const fs::path& path() const { return path_; }

 private:
  Fd device_;  // Keeps the relay from ending before another has opened it.
  fs::path path_;
  termios users_modes_{};
  std::thread relay_;
};

}  // namespace grid::cli
