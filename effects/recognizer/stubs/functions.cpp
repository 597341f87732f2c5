#include "effects/recognizer/stubs/functions.hpp"

#include <algorithm>
#include <utility>

#include "effects/recognizer/read/outline.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::size_t longest_signature = 600;

// Each of these reads the end of a header whose parentheses were emptied, and captures the name.
const Pattern script_header =
    R"((?:\bfunction[\s*]+([\w$]+)\s*(?:<[^()]*>)?\(\)(?:\s*:[^=]*[\w>\]])?|)"
    R"(\bconst\s+([\w$]+)\s*(?::[^=\n]*)?=\s*(?:async\s*)?)"
    R"((?:function\s*\(\)|(?:\(\)(?:\s*:[^=]*)?|\w+)\s*=>)|)"
    R"((?:^|[\n,])\s*(?:(?:public|private|protected|static|async|override|get|set)\s+)*)"
    R"(#?([\w$]+)\s*(?:<[^()]*>)?\(\)(?:\s*:[^=\n]*[\w>\]])?)\s*$)";
const Pattern go_header = R"((?:^|\n)func\s+(?:\(\)\s*)?(\w+)(?:\[.*\])?\(\).*$)";
const Pattern rust_header = R"(\bfn\s+(\w+)[^=]*(?:<[^(]*>[^=]*)?$)";
const Pattern shell_header = R"((?:\bfunction\s+([\w:-]+)(?:\s*\(\))?|([\w:-]+)\s*\(\))\s*$)";
/// A type comes before the name, which tells a function from a constructor, a macro and a call.
const Pattern typed_header =
    R"((?:[\w>\]]\??\s+|[\w>]\s*[*&]+\s*)(?:\w+(?:<[^()]*>)?::)*(\w+)\s*\(\))"
    R"((?:\s*(?:const|noexcept|override|final|async|throws[\w\s.,]*|(?:->|:)\s*[\w:<>, *&?.\[\]]+))*\s*$)";
const Pattern untyped_header =
    R"(\b(?:new|else|return|public|private|protected|internal|explicit|record|class|struct|define))"
    R"(\s+\w+\s*\(\)[^()]*$|\b[A-Z][A-Z0-9_]+\s*\(\)\s*$)";
const Words keywords =
    "if for foreach while switch catch with function synchronized constexpr using lock try when";

/// Arrow functions that are given straight to an event or a route, or have no braces.
const Pattern arrow =
    R"((?:\b(on[A-Z]\w*)=\{|\.(addEventListener|get|post|put|patch|delete)\(\s*['"]\x01+['"],|)"
    R"(\bconst\s+([\w$]+)\s*=)\s*(?:async\s*)?(?:\([^()]*\)|\w+)\s*=>\s*)"
    R"((?:\{([^{}]*)\}|(console\.\w+\([^()]*\)|null|undefined|\[\]|\(\{\}\))[ \t]*(?:[;})\r\n]|$)))";

/// From the end of the statement before `brace`.
std::string_view header_before(std::string_view code, std::size_t brace) {
  int depth = 0;
  std::size_t at = brace;
  for (; at > 0 && brace - at < longest_signature; --at) {
    const char character = code[at - 1];
    if (code.substr(0, at).ends_with("interface{}")) {
      --at;
      continue;
    }
    if (character == ')') ++depth;
    if (character == '(' && --depth < 0) break;
    if (depth == 0 && std::string_view(";{}").find(character) != nowhere) break;
  }
  return code.substr(at, brace - at);
}

std::string without_parameters(std::string_view header) {
  std::string shape;
  int depth = 0;
  for (const char character : header) {
    if (character == ')') --depth;
    if (depth <= 0) shape += character;
    if (character == '(') ++depth;
  }
  return shape;
}

std::string name_in(std::string_view header, Language language) {
  const std::string shape = without_parameters(header);
  std::string_view name;
  if (language == Language::script) {
    name = script_header.first_in(shape);
  } else if (language == Language::go) {
    const bool is_type = trim(shape).ends_with("interface") || trim(shape).ends_with("struct");
    if (!is_type) name = go_header.first_in(shape);
  } else if (language == Language::rust) {
    name = rust_header.first_in(shape);
  } else if (language == Language::shell) {
    name = shell_header.first_in(shape);
  } else if (!untyped_header.found_in(shape)) {
    name = typed_header.first_in(shape);
    if (shape.find(std::string(name) + "::" + std::string(name) + "(") != nowhere) return "";
  }
  return keywords.has(name) ? "" : std::string(name);
}

/// The line that names the function, rather than a blank one or an import above it.
std::uint32_t line_of_name(const Source& source, std::string_view header, std::string_view name) {
  const std::size_t called = header.rfind(std::string(name) + "(");
  return source.line_at(offset_in(source.code, header) +
                        (called == nowhere ? header.rfind(name) : called));
}

std::vector<Function> braced_functions(const Source& source, std::size_t longest) {
  const std::string_view code = source.code;
  std::vector<Function> functions;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == '{') open.push_back(at);
    if (code[at] != '}' || open.empty()) continue;
    const std::size_t brace = open.back();
    open.pop_back();
    if (longest != nowhere && !squeezed(code.substr(brace + 1, at - brace - 1), longest)) continue;
    const std::string_view header = header_before(code, brace);
    const std::string name = name_in(header, source.language);
    if (name.empty()) continue;
    const std::string_view owner = open.empty() ? "" : header_before(code, open.back());
    functions.push_back({name, std::string(header), std::string(owner), brace + 1, at,
                         line_of_name(source, header, name)});
  }
  return functions;
}

void add_arrows(const Source& source, std::vector<Function>& functions) {
  std::set<std::size_t> known;
  for (const Function& function : functions) known.insert(function.begin);
  re2::StringPiece rest = to_piece(source.code);
  re2::StringPiece event;
  re2::StringPiece verb;
  re2::StringPiece constant;
  re2::StringPiece block;
  re2::StringPiece expression;
  while (RE2::FindAndConsume(&rest, arrow, &event, &verb, &constant, &block, &expression)) {
    const std::string_view name = from_piece(!event.empty()  ? event
                                             : !verb.empty() ? verb
                                                             : constant);
    const std::string_view body = from_piece(expression.empty() ? block : expression);
    const std::size_t begin = offset_in(source.code, body);
    if (known.contains(begin)) continue;
    functions.push_back({std::string(name), "", "", begin, begin + body.size(),
                         source.line_at(offset_in(source.code, name))});
  }
}

/// Where a `def` ends: at its colon in Python, and at its line's end in Ruby.
std::size_t end_of_def(const Source& source, std::size_t from) {
  const std::string_view ends = source.language == Language::python ? ":" : ";\n";
  const std::size_t limit = std::min(source.code.size(), from + 4 * longest_signature);
  int depth = 0;
  for (std::size_t at = from; at < limit; ++at) {
    const char character = source.code[at];
    if (character == '(' || character == '[') ++depth;
    if (character == ')' || character == ']') --depth;
    if (depth == 0 && ends.find(character) != nowhere) return at + 1;
  }
  return nowhere;
}

/// Comments after a body belong to it only while they are indented like it.
std::size_t end_of_body(const Source& source, std::uint32_t header_end, std::size_t indent) {
  std::uint32_t end = source.block_end(header_end, indent);
  const auto is_outside = [&](std::uint32_t line) {
    const std::size_t column = source.line(line, source.text).find_first_not_of(" \t");
    return source.indent_of(line) == nowhere && (column == nowhere || column <= indent);
  };
  while (end - 1 > header_end && is_outside(end - 1)) --end;
  return source.start_of(end);
}

std::vector<Function> indented_functions(const Source& source) {
  static const Pattern definition = R"(^\s*(?:async\s+)?def\s+(?:self\.)?([\w?!=]+))";
  static const Pattern opener = R"(^\s*(?:(?:async\s+)?def|class|module)\s)";
  std::vector<Function> functions;
  std::vector<std::uint32_t> enclosing;
  std::uint32_t decorated_from = 0;
  for (std::uint32_t line = 1; line <= source.line_count(); ++line) {
    const std::string_view code = source.line(line, source.code);
    if (decorated_from == 0 && trim(code).starts_with('@') && source.language == Language::python) {
      decorated_from = line;
    }
    if (!opener.found_in(code)) continue;
    const std::uint32_t first = decorated_from == 0 ? line : std::exchange(decorated_from, 0);
    const std::size_t indent = source.indent_of(line);
    while (!enclosing.empty() && source.indent_of(enclosing.back()) >= indent) enclosing.pop_back();
    const std::string_view owner =
        enclosing.empty() ? "" : source.line(enclosing.back(), source.code);
    enclosing.push_back(line);

    const std::string_view name = definition.first_in(code);
    const std::size_t begin = name.empty() ? nowhere : end_of_def(source, source.start_of(line));
    if (begin == nowhere) continue;
    const std::size_t start = source.start_of(first);
    functions.push_back({std::string(name), source.code.substr(start, begin - start),
                         std::string(owner), begin,
                         end_of_body(source, source.line_at(begin - 1), indent), line});
  }
  return functions;
}

std::vector<Function> find_functions(const Source& source, std::size_t longest) {
  switch (source.language) {
    case Language::none:
    case Language::markup:
    case Language::style:
    case Language::other:
      return {};
    case Language::python:
    case Language::ruby:
      return indented_functions(source);
    default:
      break;
  }
  std::vector<Function> functions = braced_functions(source, longest);
  if (source.language == Language::script) add_arrows(source, functions);
  return functions;
}

}  // namespace

std::vector<Function> functions_in(const Source& source, std::size_t longest) {
  static const Pattern owner_name = R"(\b(?:class|struct|module|enum|for|impl)\s+(\w+))";
  static const Pattern base_name = R"(\bclass\s+\w+\s*(?:\(|<|extends\s)\s*(\w+))";
  const std::vector<std::string_view> found = base_name.all_in(source.code);
  const std::set<std::string_view> bases(found.begin(), found.end());
  std::vector<Function> functions = find_functions(source, longest);
  for (Function& function : functions) {
    function.owner_name = owner_name.first_in(function.owner);
    function.owner_is_extended = bases.contains(function.owner_name);
  }
  return functions;
}

}  // namespace grid::recognizer
