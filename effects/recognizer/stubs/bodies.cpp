#include "effects/recognizer/stubs/bodies.hpp"

#include "effects/recognizer/read/outline.hpp"
#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

// These read a body without white space, in which each call's arguments are gone.
const Pattern nothing = R"((?:pass|\.\.\.|:|return)?;?(?:end)?)";
const Pattern empty_value =
    R"((?:return)?(?:None|null|nil|nullptr|NULL|undefined|\[\]|\(?\{\}\)?|\(\)|""|''|nil,nil|"",nil|)"
    R"((?:list|dict|set|tuple)\(\)|std::nullopt|vec!\[\]|(?:Vec|String|HashMap)::new\(\)|)"
    R"(\[\][\w.*]+\{\}(?:,nil)?|Collections\.empty\w+\(\)|Optional\.empty\(\)|)"
    R"((?:List|Map|Set)\.of\(\)|new(?:ArrayList|HashMap)<\w*>\(\));?(?:end)?)";
const Pattern logs =
    R"((?:(?:console|(?:self\.|this\.|Rails\.)?_?(?:log|logger|logging|slog|LOG|LOGGER))\.\w+\(~?\);?|)"
    R"((?:(?:log|tracing)::)?(?:debug|info|warn|trace|dbg)!\(~?\);?)+)";
const Pattern prints =
    R"((?:(?:print|printf|puts|e?println!|fmt\.Print\w*|System\.(?:out|err)\.print\w*)\(~?\);?|)"
    R"((?:puts|echo)["'].*["'];?|std::c(?:out|err)<<[^;]*;)+)";
const Pattern last_return = R"((?:pass|return(?:None|null|nil)?)?;?(?:end)?$)";
const Pattern gives_up =
    R"((?:raise|throw|panic|unimplemented!|return(?:nil,)?(?:errors|fmt)\.|echo)[^;]*;?(?:end|(?:exit|return)\d;?)?)";

const Pattern not_implemented = R"((?i)not[ _]?(?:yet )?implemented|unimplemented|implement me)";
const Pattern left_to_others =
    R"((?i)subclass|overrid|abstract|derived|must implement|#\{self\.class|not supported|unsupported\b)";
const Pattern explains =
    R"((?i)\b(?:nothing|no-?op|intentional\w*|deliberate\w*|on purpose|by default|hook|overrid\w+|)"
    R"(subclass\w*|ignore[sd]?|unused|always|never|not needed|has no|satisf\w+)\b)";

const Pattern abstract_header =
    R"(@[\w.]*(?:abstract\w*|overload|group|callback|hookspec|singledispatch\w*)\b|)"
    R"(\b(?:virtual|default\s+\w+\s+\w+\s*\()|func\s+\(\s*(?:_\s+)?\*?\w+\s*\)[^{]*\)\s*$)";
const Pattern abstract_owner = R"(\b(?:Protocol|ABC|ABCMeta|abstract|interface|trait|protocol)\b)";
const Words passive_owners = "base abstract mixin interface null noop nop dummy fake mock empty";

const Words lifecycle_names =
    "__init__ __del__ __exit__ __aexit__ __enter__ __post_init__ constructor initialize init drop "
    "close Close dispose Dispose flush Flush log_message downgrade down";
const Words passive_names = "noop nop empty default defaults none null nothing ignore";
const Words output_names =
    "log logger print show display report usage help greet hello warn warning debug trace info "
    "error err say render output write dump main banner version echo announce notify die fail "
    "list status emit audit record";
const Words work_names =
    "handle handler on save process submit update delete remove create send load fetch calculate "
    "compute validate store sync deploy";

/// `log(f(a), b)` becomes `log(~)`.
std::string without_arguments(std::string_view code) {
  std::string shape;
  int depth = 0;
  for (std::size_t at = 0; at < code.size(); ++at) {
    if (code[at] == ')') --depth;
    if (depth <= 0) shape += code[at];
    if (code[at] == '(' && ++depth == 1 && !code.substr(at).starts_with("()")) shape += '~';
  }
  return shape;
}

/// Where the statements start: after the docstring, if there is one.
std::size_t after_docstring(const Source& source, const Function& function) {
  static const Pattern docstring = R"(^\s*[ru]?(?:"""\x01*"""|'''\x01*'''|"\x01*"\s*\n))";
  if (source.language != Language::python) return function.begin;
  return function.begin +
         docstring.first_in(Span{function.begin, function.end}.in(source.code)).size();
}

/// The comment lines just above a function, passing over its decorators.
std::string_view comment_above(const Source& source, const Function& function) {
  std::uint32_t line = function.first_line;
  const auto belongs = [&](std::uint32_t one) {
    const std::string_view code = trim(source.line(one, source.code));
    return code.starts_with('@') || (code.empty() && !trim(source.line(one, source.text)).empty());
  };
  while (line > 1 && belongs(line - 1)) --line;
  return Span{source.start_of(line), function.begin}.in(source.comments);
}

bool is_abstract(const Function& function) {
  return abstract_header.found_in(function.header) || abstract_owner.found_in(function.owner) ||
         passive_owners.has_part_of(function.owner_name) || function.owner_is_extended;
}

bool is_bare_by_nature(const Function& function) {
  return lifecycle_names.has(function.name) || passive_names.has_part_of(function.name) ||
         function.owner_name == function.name;
}

/// A comment in the body or at its end always explains it. Every function has documentation, so
/// that must say why.
bool is_explained(const Source& source, const Function& function, std::size_t statements) {
  const std::size_t end =
      source.start_of(source.line_at(std::max(function.end, std::size_t{1}) - 1) + 1);
  return !trim(Span{source.start_of(function.first_line), end}.in(source.comments)).empty() ||
         explains.found_in(Span{function.begin, statements}.in(source.text)) ||
         explains.found_in(comment_above(source, function));
}

bool only_logs(std::string shape, const Function& function) {
  RE2::Replace(&shape, last_return, "");
  if (logs.matches(shape)) return !output_names.has_part_of(function.name);
  return prints.matches(shape) && work_names.has_part_of(function.name) &&
         !output_names.has_part_of(function.name);
}

}  // namespace

std::string_view fault_of(const Source& source, const Function& function) {
  const std::size_t statements = after_docstring(source, function);
  const auto code = squeezed(Span{statements, function.end}.in(source.code), longest_stub);
  if (!code) return {};
  const std::string shape = without_arguments(*code);

  const bool refuses = gives_up.matches(shape) || prints.matches(shape);
  if (refuses && not_implemented.found_in(Span{statements, function.end}.in(source.uncommented))) {
    const bool meant =
        is_abstract(function) ||
        left_to_others.found_in(Span{function.begin, function.end}.in(source.text)) ||
        left_to_others.found_in(comment_above(source, function));
    return meant ? ""
                 : "this function only says that it is not implemented; write it, or declare it "
                   "abstract";
  }

  std::string_view fault;
  if (nothing.matches(*code)) {
    fault = "this function is empty; write it, or say in a comment inside it why it does nothing";
  } else if (empty_value.matches(*code)) {
    fault =
        "this function only returns an empty value; write it, or say in a comment inside it why "
        "that is right";
  } else if (only_logs(shape, function)) {
    fault = "this function only logs; write it, or say in a comment inside it why that is all";
  }
  const bool meant = fault.empty() || is_bare_by_nature(function) ||
                     is_explained(source, function, statements) || is_abstract(function);
  return meant ? "" : fault;
}

}  // namespace grid::recognizer
