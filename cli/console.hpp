#pragma once

#include "cli/render/style.hpp"

namespace grid::cli {

enum class Channel { output, errors };

/// Standard output and standard error, and the status that a terminal shows below them.
class Console {
 public:
  Console(int output_fd, int errors_fd);

  /// If the reader has gone, the process ends by SIGPIPE as any filter does.
  void print(std::string_view text);
  void print_error(std::string_view text);
  /// Each warning is shown once.
  void warn(const std::string& warning);

  Style style() const { return output_.style; }
  Style error_style() const { return errors_.style; }
  bool is_terminal(Channel channel) const { return stream(channel).is_terminal; }
  std::size_t columns(Channel channel) const;
  std::size_t rows(Channel channel = Channel::output) const;
  /// Of standard output, as is the next.
  Layout layout() const;
  /// Replaces all that the terminal shows. What is too wide is cut off.
  void show_screen(const std::vector<std::string_view>& lines);

  /// Replaces the status, whose lines must fit the window. Whatever is printed next removes it.
  void show_status(Channel channel, std::string_view text);
  void clear_status();

  /// Whether both the keyboard and the output are a terminal.
  bool can_ask() const;
  /// The line that was typed, or nothing at the end of the input.
  std::optional<std::string> ask(std::string_view prompt);

  /// Lets a command that may stay silent for hours end with the pipeline that it is part of.
  void end_if_unread() const;
  /// Why something printed did not arrive, as on a full disk.
  const std::optional<Error>& lost_output() const { return lost_output_; }

 private:
  struct Destination {
    int fd;
    bool is_terminal;
    Style style;
  };

  static Destination inspect(int fd);
  const Destination& stream(Channel channel) const {
    return channel == Channel::output ? output_ : errors_;
  }

  Destination output_;
  Destination errors_;
  std::optional<Channel> status_;
  std::vector<std::string> warnings_;
  std::optional<Error> lost_output_;
};

}  // namespace grid::cli
