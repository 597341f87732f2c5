// What an unfinished merge leaves in a file.

#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/read/words.hpp"

namespace grid::recognizer {
namespace {

const Pattern marker = R"((?:<{7}|>{7}|\|{7}) \S.*)";
const Pattern fence = R"(^\s*(?:```|~~~))";
const Words sample_extensions = "diff patch snap";

/// Text about conflicts shows markers, in a fence or a string that came with them. A real conflict
/// may also lie in one, but then that one was there before.
std::vector<bool> lines_of_new_examples(const Change& change) {
  const Source& source = change.after;
  std::vector<bool> in_example(source.line_count() + 1);
  bool inside = false;
  bool is_new = false;
  for (std::uint32_t line = 2; line <= source.line_count(); ++line) {
    const bool was_inside = inside;
    if (source.kind == FileKind::doc) {
      inside = inside != fence.found_in(source.line(line - 1, source.text));
    } else {
      inside = source.code[source.start_of(line) - 1] == Source::in_string;
    }
    if (!was_inside) is_new = change.adds(line - 1);
    in_example[line] = inside && is_new;
  }
  return in_example;
}

/// Alone, a row of "=" underlines a heading, but nothing in a program's code looks like it.
bool is_marker(const Source& source, std::uint32_t line) {
  const bool is_program = source.language != Language::none &&
                          source.language != Language::markup &&
                          source.language != Language::other &&
                          source.language != Language::shell && source.language != Language::ruby;
  const std::string_view text = source.line(line, source.text);
  return marker.matches(text) || text == "<<<<<<<" ||
         (is_program && source.line(line, source.code) == "=======");
}

}  // namespace

void find_conflict_markers(const Changes& changes, Observations& seen) {
  for (const Change& change : changes) {
    const Source& source = change.after;
    const bool is_sample =
        is_fixture(source.path) || sample_extensions.has(extension_of(source.path));
    if (is_sample && change.is_new()) continue;
    const std::vector<bool> in_example = lines_of_new_examples(change);
    for (const std::uint32_t line : change.added) {
      if (in_example[line] || !is_marker(source, line)) continue;
      seen.push_back(
          at_line(FindingKind::conflict_marker, source, line,
                  "a merge conflict is left in this file; resolve it and remove every marker"));
      break;
    }
  }
}

}  // namespace grid::recognizer
