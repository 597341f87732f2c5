#pragma once

#include "cli/client/client.hpp"
#include "cli/console.hpp"
#include "cli/syntax/command.hpp"

namespace grid::cli {

/// What a command works with.
struct Context {
  Context(const Arguments& given, Console& output)
      : arguments(given),
        json(given.is_on("json")),
        console(output),
        client(given.text("project"), [&output](const std::string& text) { output.warn(text); }) {}

  /// Says something to a person without spoiling the JSON on standard output.
  void tell(std::string_view text) const { json ? console.print_error(text) : console.print(text); }
  Style telling_style() const { return json ? console.error_style() : console.style(); }
  /// For a long call: draws a bar on a terminal, named by `activity`.
  Outlet progress(std::string activity) const;

  const Arguments& arguments;
  const bool json;
  Console& console;
  Client client;
};

}  // namespace grid::cli
