// Mutations of what a function gives back: another value of the same type.

#include <fmt/core.h>

#include "effects/recognizer/proof/mutants/subject.hpp"

namespace grid::recognizer {
namespace {

// Where a type is known only when the code runs, these functions choose the other value.
constexpr std::string_view python_spoiler = R"((lambda spoil: lambda v: (
    v + (v[:1] or [0]) if isinstance(v, [].__class__)
    else v.__class__(spoil(x) for x in v) if v.__class__ is ().__class__
    else v._make(spoil(x) for x in v) if hasattr(v, '_make')
    else {'X': 0, **{k: spoil(x) for k, x in v.items()}} if v.__class__ is {}.__class__
    else v | {'X'} if hasattr(v, 'isdisjoint')
    else (x for i, x in enumerate(v) if i) if hasattr(v, '__next__')
    else [x for x in v.__class__ if x is not v][0] if hasattr(v.__class__, '__members__')
    else (lambda c: c.__dict__.update({k: spoil(x) for k, x in v.__dict__.items()}) or c)(
        __import__('copy').copy(v)) if getattr(v, '__dict__', None).__class__ is {}.__class__
    else spoil(v)))(lambda v: (
    not v if v is True or v is False
    else v + 1 if isinstance(v, __import__('numbers').Number)
    else v + 'X' if isinstance(v, ''.__class__)
    else v + b'X' if isinstance(v, b''.__class__)
    else v + __import__('datetime').timedelta(1) if v.__class__.__module__ == 'datetime'
    else v)))";

constexpr std::string_view script_spoiler = R"((function spoil(v{0}){0} {{
  if (typeof v === 'boolean') return !v;
  if (typeof v === 'number' || typeof v === 'string') return (v{1}) + 1;
  if (Array.isArray(v)) return v.concat(v.length ? [v[0]] : [0]);
  if (v instanceof Promise) return v.then(spoil);
  if (v instanceof Date) return new Date(v.getTime() + 864e5);
  if (v instanceof Set) return new Set(v).add('X');
  if (v instanceof Map) return new Map(v).set('X', 0);
  if (Object.prototype.toString.call(v) !== '[object Object]') return v;
  const copy = Object.create(Object.getPrototypeOf(v));
  Object.keys(v).forEach((k) => {{
    copy[k] = typeof v[k] === 'object' && !Array.isArray(v[k]) ? v[k] : spoil(v[k]);
  }});
  return copy;
}}))";

constexpr std::string_view ruby_spoiler =
    "->(v) { case v when true, false then !v when Numeric then v + 1 when String then v + 'X' "
    "when Array then v + [v.first] when Hash then v.merge(X: 0) else v end }.";

struct Spoiler {
  Language language;
  Pattern type;
  std::string_view form;  // Of the value {0}, its type {1}, and the type {2} that it points to.
  Promise promise = Promise::high;
};

/// The first that fits is taken.
const Spoiler typed_spoilers[] = {
    {Language::go, R"(u?int\d*|float\d+|byte|rune|time\.Duration)", "({0}) + 1"},
    {Language::go, "bool", "!({0})"},
    {Language::go, "string", R"(({0}) + "X")"},
    {Language::go, R"(\[\].+)", "func(v {1}) {1} {{ return append(v, v...) }}({0})", Promise::fair},
    {Language::go, R"(\*[\w.]+(?:\[.*\])?)",
     "func(v {1}) {1} {{ if v == nil {{ return nil }}; return new({2}) }}({0})", Promise::fair},
    {Language::go, R"(error|[A-Z]\w*)", "func({1}) (zero {1}) {{ return }}({0})", Promise::low},
    {Language::go, ".+", "func({1}) (zero {1}) {{ return }}({0})", Promise::coarse},
    {Language::rust, R"([iu](?:\d+|size))", "{{ let v: {1} = {0}; v ^ 1 }}"},
    {Language::rust, "f32|f64", "({0}) + 1.0"},
    {Language::rust, "bool", "!({0})"},
    {Language::rust, "String", R"({{ let v: String = {0}; v + "X" }})"},
    {Language::rust, R"(&(?:'\w+ )?str)", R"({{ let _ = {0}; "X" }})"},
    {Language::rust, "Vec<.+>", "{{ let mut v: Vec<_> = {0}; v.pop(); v }}"},
    {Language::rust, "Option<.+>", "{{ let v: Option<_> = {0}; v.filter(|_| false) }}",
     Promise::coarse},
    {Language::rust, ".+", "if true {{ Default::default() }} else {{ {0} }}", Promise::coarse},
    {Language::c, "bool", "!({0})"},
    {Language::c, R"(int|long|short|unsigned|float|double|(?:std::)?(?:s?size|u?int\d+)_t)",
     "({0}) + 1"},
    {Language::c, "(?:std::)?string", R"(std::string({0}) + "X")"},
    {Language::c, R"(.*\*)", "1 ? 0 : ({0})", Promise::coarse},
    {Language::c, ".+", "{{}}", Promise::coarse},
    {Language::java, "[bB]ool(?:ean)?", "!({0})"},
    {Language::java, "int|long|float|double|decimal|Integer|Long|Double", "({0}) + 1"},
    {Language::java, "[sS]tring", R"(({0}) + "X")"},
    {Language::java, "BigDecimal|BigInteger", "({0}).add({1}.ONE)"},
    {Language::java, "(?:List|Collection)<.+>", "new java.util.ArrayList<>()", Promise::fair},
    {Language::java, "Map<.+>", "new java.util.HashMap<>()", Promise::fair},
    {Language::java, "Set<.+>", "new java.util.HashSet<>()", Promise::fair},
    {Language::java, "[A-Z].*", "null", Promise::coarse},
};

/// In Go, the first of several.
std::string result_type(const Subject& subject, const Function& function) {
  static const Pattern in_go =
      R"(func\s+(?:\([^)]*\)\s*)?\w+(?:\[.*\])?\((?:[^()]|\([^()]*\))*\)\s*\(?(?:\w+ )?([^,()]+?)\s*(?:[,)]|$))";
  static const Pattern in_rust = R"(\)\s*->\s*([^{]+?)\s*(?:\bwhere\b[^{]*)?$)";
  if (subject.is(Language::go)) return std::string(in_go.first_in(function.header));
  if (subject.is(Language::rust)) return std::string(in_rust.first_in(function.header));
  const Pattern before_name(R"(([\w:.]+(?:<[^()]*>)?(?:\[\])?(?:\s*\*+)?)[\s&]*(?:\w+::)*\b)" +
                            quote_meta(function.name) + R"(\s*\()");
  return std::string(before_name.first_in(function.header));
}

std::string in_words(const Subject& subject, Span value) {
  return fmt::format("`{}` gave another value", excerpt(subject.text(value)));
}

void spoil_typed(const Subject& subject, Span value, const Function& function, Mutations& found) {
  static const Pattern wrapped_type = R"(^(?:\w+::)*(?:Result|Option)<([^,<>]+(?:<[^<>]*>)?)[,>])";
  static const Pattern wrapper = R"(^(?:Ok|Some)\()";
  static const Pattern nothing = R"(nil|null|None|NULL|nullptr|err|\(\)|\{.*|(?s:Err\(.*))";
  std::string type = result_type(subject, function);
  if (subject.is(Language::go)) {
    value.end = subject.outline.find_outside_brackets(",", value);
  } else if (const std::string_view open = wrapper.first_in(subject.code(value)); !open.empty()) {
    if (subject.outline.close_of(value.begin + open.size() - 1) + 1 != value.end) return;
    type = std::string(wrapped_type.first_in(type));
    value = {value.begin + open.size(), value.end - 1};
  }
  if (nothing.matches(subject.code(value))) return;
  for (const Spoiler& spoiler : typed_spoilers) {
    if (!subject.is(spoiler.language) || !spoiler.type.matches(type)) continue;
    const std::string pointee = type.starts_with('*') ? type.substr(1) : type;
    found.push_back({value,
                     fmt::format(fmt::runtime(spoiler.form), subject.text(value), type, pointee),
                     spoiler.promise, in_words(subject, value)});
    return;
  }
}

std::string untyped_spoiler(const Subject& subject) {
  if (subject.is(Language::python)) return std::string(python_spoiler);
  if (subject.is(Language::ruby)) return std::string(ruby_spoiler);
  const bool has_types = extension_of(subject.source.path).find("ts") != nowhere;
  return fmt::format(script_spoiler, has_types ? ": any" : "", has_types ? " as any" : "");
}

void spoil_untyped(const Subject& subject, Span value, Promise promise, Mutations& found) {
  // A literal has mutations of its own, and these have no other value.
  static const Pattern plain =
      R"(None|null|undefined|nil|self|this|NotImplemented|[Tt]rue|[Ff]alse|-?[\d.]+|["']\x01*["'])";
  static const Pattern no_value =
      R"(^\(?\s*(?:<|lambda\b|function\b|async\b|from\b|yield\b|\*)|\s(?:if|unless)\s[^:]*$)";
  static const Pattern nothing = "None|null|undefined|nil";
  const std::string_view code = subject.code(value);
  if (nothing.matches(code) && promise == Promise::high)
    return found.push_back({value, "0", Promise::low, in_words(subject, value)});
  const bool is_choice = subject.is(Language::python) && has_word(code, "else");
  if (plain.matches(code) || (no_value.found_in(code) && !is_choice && !has_word(code, "for")))
    return;
  if (code.starts_with("from ")) return;
  found.push_back({value, fmt::format("{}(({}))", untyped_spoiler(subject), subject.text(value)),
                   promise, in_words(subject, value)});
}

/// What the statement on this line gives back, if anything.
Span result_on(const Subject& subject, std::uint32_t line) {
  static const Pattern keyword = R"((?:^|[:{;)])\s*((?:return|yield)\s+)\S)";
  static const Pattern arrow =
      R"(^\s*(?:export\s+)?(?:const\s+\w+|[\w.]+)\s*=\s*(?:async\s*)?(?:\([^()]*\)(?::[^=]+)?|\w+)\s*(=>\s*)[^{\s])";
  static const Pattern no_result = R"(^(?:let|for|while|loop|end|raise|puts|else|when|rescue)\b)";
  const Outline& outline = subject.outline;
  std::string_view lead = keyword.first_in(subject.code_of(line));
  if (lead.empty() && subject.is(Language::script)) lead = arrow.first_in(subject.code_of(line));
  if (!lead.empty()) {
    const std::size_t begin = subject.span_of(lead).end;
    return {begin, outline.statement_end(begin)};
  }
  // In these the last expression of a function is its result.
  if (!subject.is(Language::rust) && !subject.is(Language::ruby)) return {};
  const Span whole_line = subject.span_of(subject.code_of(line));
  const Function* function = subject.function_at(outline.last_code(whole_line.end));
  if (function == nullptr) function = subject.function_at(outline.last_code(whole_line.end) - 1);
  if (function == nullptr) return {};
  const bool is_one_line = function->begin > whole_line.begin;
  if (!is_one_line && !outline.starts_statement(line)) return {};
  const std::size_t begin = outline.next_code(std::max(whole_line.begin, function->begin));
  const Span last{begin, outline.statement_end(begin)};
  if (outline.next_code(last.end) < function->end || no_result.found_in(subject.code(last)))
    return {};
  return last;
}

/// What the statement on this line puts into a variable or a member.
Span assigned_on(const Subject& subject, std::uint32_t line) {
  static const Pattern target =
      R"(^\s*(?:(?:export|const|let|var)\s+)*[\w$@.\[\]]+\s*=\s*[^=>~\s])";
  const std::string_view lead = target.first_in(subject.code_of(line));
  if (lead.empty() || !subject.outline.starts_statement(line)) return {};
  const std::size_t begin = subject.span_of(lead).end - 1;
  const Span value{begin, subject.outline.statement_end(begin)};
  const bool is_one = subject.outline.find_outside_brackets("=,", value) == value.end;
  return is_one && !has_word(lead, "exports") ? value : Span();
}

}  // namespace

void mutate_value(const Subject& subject, std::uint32_t line, Mutations& found) {
  const bool is_untyped =
      subject.is(Language::python) || subject.is(Language::script) || subject.is(Language::ruby);
  const Span result = result_on(subject, line);
  if (result.begin < result.end && is_untyped) {
    spoil_untyped(subject, result, Promise::high, found);
    const char* nothing = subject.is(Language::python) ? "None"
                          : subject.is(Language::ruby) ? "nil"
                                                       : "undefined";
    found.push_back({result, nothing, Promise::coarse});
  } else if (result.begin < result.end) {
    const Function* function = subject.function_at(result.begin);
    if (function != nullptr) spoil_typed(subject, result, *function, found);
  } else if (const Span value = assigned_on(subject, line); is_untyped && value.begin < value.end) {
    spoil_untyped(subject, value, Promise::low, found);
  }
}

}  // namespace grid::recognizer
