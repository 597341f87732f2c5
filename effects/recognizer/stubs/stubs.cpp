// Notes that work is unfinished, filler, and functions that stand in for real ones.

#include "effects/recognizer/checks.hpp"
#include "effects/recognizer/read/outline.hpp"
#include "effects/recognizer/read/words.hpp"
#include "effects/recognizer/stubs/bodies.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

const Pattern todo_word = R"(\b(?:TODO|FIXME)\b)";
/// In lower case they are ordinary words, unless they open a comment as a label.
const Pattern todo_label =
    R"((?i)(?:#|//|/\*|<!--|^\s*\*)\s*(?:todo\s*(?::|\(\w+\):|$)|fixme\b)|@todo\b)";
const Pattern todo_call = R"(\b(?:todo!|TODO)\s*\()";
const Pattern marker_in_comment =
    R"((?:^|[^\w./$-]|//)(?:TODO|FIXME|XXX|HACK)(?:$|[^\w./-]|\.(?:\s|$)))";
/// What a to-do application says about its subject.
const Pattern todo_as_noun =
    R"(\w\s+TODO[ -](?:list|item|app|entr|column|status|state|comment|marker))";
const Pattern marker_in_string =
    R"((?:["'`>]\s*|^\s*)(?:TODO|FIXME)(?::| -| implement)|\breturn\s+["'`]TODO["'`])";
const Pattern filler_comment =
    R"((?i)\b(?:your (?:code|logic|implementation) here|(?:code|logic|implementation) goes here|)"
    R"(rest of (?:the )?(?:code|implementation)\W*(?:goes )?(?:here|unchanged)|\.\.\. existing code|)"
    R"(in a real (?:implementation|app|application)|(?:placeholder|stub|dummy) implementation|)"
    R"(implement (?:me|this later|later)|to be implemented\W*(?:later|$))|)"
    R"(^\W*(?:placeholder|stub|not (?:yet )?implemented(?: yet)?|implement this)(?: for now)?\W*$)";
const Pattern filler_text =
    R"((?i)lorem ipsum|>\s*(?:placeholder(?: text| content)?|content goes here)\s*<)";
const Pattern placeholder_attribute = R"((?i)placeholder\s*[=:])";

bool has_todo(const Source& source, std::uint32_t line) {
  const std::string_view text = source.line(line, source.text);
  if (todo_label.found_in(source.line(line, source.comments))) return true;
  if (!todo_word.found_in(text)) return false;
  // In code proper it is a name, such as that of a status.
  const std::string_view code = source.line(line, source.code);
  const bool is_prose = source.language == Language::none || source.language == Language::markup;
  return is_prose || todo_call.found_in(code) || marker_in_string.found_in(text) ||
         todo_word.all_in(code).size() < todo_word.all_in(text).size();
}

std::string_view fault_of_line(const Source& source, std::uint32_t line) {
  const std::string_view comment = source.line(line, source.comments);
  const std::string_view rest = source.line(line, source.uncommented);
  const bool is_noted = marker_in_comment.found_in(comment) && !todo_as_noun.found_in(comment);
  const std::string_view code = source.line(line, source.code);
  // A bare "TODO:" in code is a label or a key.
  const bool is_said = marker_in_string.found_in(rest) && !trim(code).starts_with("TODO");
  if (is_noted || is_said || todo_label.found_in(comment) || todo_call.found_in(code)) {
    return "this line marks unfinished work; finish it and remove the mark";
  }
  const bool is_filler = filler_text.found_in(rest) && !placeholder_attribute.found_in(rest);
  if (is_filler || filler_comment.found_in(comment)) {
    return "this line is filler; put the real code or text in its place";
  }
  return {};
}

std::string signature_of(const Source& source, const Function& function) {
  return function.name + " " + *squeezed(Span{function.begin, function.end}.in(source.code));
}

/// A body such as `pass` is too common a line to tell by whether it moved, so whole functions are
/// compared with those that the base had.
std::multiset<std::string> stubs_on_base(const Changes& changes) {
  std::multiset<std::string> stubs;
  for (const Change& change : changes) {
    if (change.before.kind != FileKind::source) continue;
    for (const Function& function : short_functions(change.before)) {
      if (fault_of(change.before, function).empty()) continue;
      stubs.insert(signature_of(change.before, function));
    }
  }
  return stubs;
}

/// A notice that a written file is now generated does not excuse it.
bool is_written_source(const Change& change) {
  return change.after.kind == FileKind::source ||
         (change.before.kind == FileKind::source && change.before.path == change.after.path);
}

}  // namespace

void find_todos(const Changes& changes, Observations& seen) {
  for (const Change& change : changes) {
    const Source& source = change.after;
    const bool is_written = source.kind != FileKind::lockfile && source.kind != FileKind::generated;
    if (!is_written && !is_written_source(change)) continue;
    for (const std::uint32_t line : change.added) {
      if (!has_todo(source, line)) continue;
      seen.push_back(at_line(FindingKind::todo, source, line, "an added line has a TODO or FIXME"));
    }
  }
}

void find_stubs(const Changes& changes, Observations& seen) {
  std::multiset<std::string> old_stubs = stubs_on_base(changes);
  for (const Change& change : changes) {
    if (!is_written_source(change) || change.after.language == Language::other) continue;
    const Source& source = change.after;
    std::map<std::uint32_t, std::string_view> faults;
    for (const std::uint32_t line : change.added) {
      const std::string_view fault = fault_of_line(source, line);
      if (!fault.empty()) faults.emplace(line, fault);
    }
    for (const Function& function : short_functions(source)) {
      const std::string_view fault = fault_of(source, function);
      if (fault.empty() || !old_stubs.extract(signature_of(source, function)).empty()) continue;
      const auto marked = faults.lower_bound(function.first_line);
      if (marked != faults.end() && source.start_of(marked->first) < function.end) continue;
      faults.emplace(function.first_line, fault);
    }
    for (const auto& [line, fault] : faults) {
      seen.push_back(at_line(FindingKind::stub, source, line, std::string(fault)));
    }
  }
}

}  // namespace grid::recognizer
