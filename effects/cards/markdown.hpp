#pragma once
// The Markdown of a card's body or a report. Nothing inside a code fence counts as a heading or a
// task. Headings match in any letter case. Edits leave all other bytes as they are.

#include "events/support/error.hpp"

namespace grid::markdown {

Outline outline_of(std::string_view body);

struct Part {
  std::string heading;  // Without the "## ".
  std::string text;     // With its heading line.
};

/// The "##" sections in order. Text before the first is left out.
std::vector<Part> sections_of(std::string_view body);
std::optional<Part> last_section(std::string_view body, std::string_view heading);

/// Adds sections at the end. An unclosed fence in the body, or in a section, is closed first.
std::string append_sections(std::string_view body, const std::vector<Part>& parts);
/// Each takes the place of the last section with its heading, or else is appended.
std::string replace_sections(std::string_view body, const std::vector<Part>& parts);

/// Ticks the task of that number, from 1, in the last "## Tasks" or "## Steps". One character
/// changes.
Result<std::string> tick(std::string_view body, std::uint32_t task);
Result<std::string> untick(std::string_view body, std::uint32_t task);
/// Ticks those tasks up to `last`, as far as there are any.
std::string tick_through(std::string_view body, std::uint32_t last);
/// Adds open tasks after those, or else a "## Tasks" section.
std::string add_tasks(std::string_view body, const std::vector<std::string>& titles);
/// The first line of each of those tasks, without its box.
std::vector<std::string> task_titles(std::string_view body);

/// Puts text in a code fence that nothing in it can close.
std::string fenced(std::string_view text, std::string_view tag = {});

}  // namespace grid::markdown
