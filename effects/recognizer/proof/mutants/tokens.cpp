// Mutations of one operator, keyword or well-known call.

#include "effects/recognizer/proof/mutants/subject.hpp"

namespace grid::recognizer {
namespace {

using enum Language;
using enum Promise;

struct Swap {
  std::vector<Language> languages;
  Pattern from;  // Captures what is replaced.
  std::string_view to;
  Promise promise = high;
};

const std::vector<Language> braced = {script, go, rust, c, java};
const std::vector<Language> usual = {python, script, go, rust, c, java, ruby, markup};
const std::vector<Language> infix = {python, script, go, rust, c, java, ruby, other};
/// Those in which "a+b" is surely a sum, and no part of a name or a tag.
const std::vector<Language> tight = {python, go, rust, c, java};

const Swap operators[] = {
    {usual, R"([^=!<>](==)[^=])", "!="},
    {usual, R"((!=)[^=])", "=="},
    {{script, java}, "(===)", "!=="},
    {{script, java}, "(!==)", "==="},
    {{other}, R"(\s(==)\s)", ">"},
    {infix, R"(\s(<)\s)", ">="},
    {infix, R"(\S\s(>)\s)", "<="},
    {infix, R"([^<](<=)[^>])", ">"},
    {infix, R"([\w\s)\]](>=))", "<"},
    {infix, R"(\s(<)\s)", "<=", low},
    {infix, R"(\S\s(>)\s)", ">=", low},
    {infix, R"([^<](<=)[^>])", "<", low},
    {infix, R"([\w\s)\]](>=))", ">", low},
    {{python, go}, R"([\w)\]](<)[\w(])", ">="},
    {{python, go}, R"([\w)\]](>)[\w(])", "<="},
    {{python}, R"(\b(is not)\s)", "is", fair},
    {{python}, R"(\b(is)\s+[^n\s])", "is not", fair},
    {{python}, R"(\b(not in)\s)", "in"},
    {{python}, R"(\s(and)\s)", "or", fair},
    {{python}, R"(\s(or)\s)", "and", fair},
    {{script, go, rust, c, java, ruby}, R"((?:^|\s)(&&)(?:\s|$))", "||", fair},
    {{script, go, rust, c, java, ruby}, R"((?:^\s*|[\w)\]"']\s)(\|\|)(?:\s+[^{\s]|$))", "&&", fair},
    {braced, R"((?:[(=&|,]|return)\s*(!)[\w(])", "", fair},
    {{python}, R"((?:return|=|and|or)\s+(not ))", "", fair},

    {{python, go, rust, c, ruby, other}, R"([\w)\]]\s(\+)\s[\w(])", "-"},
    {{python, go, rust, c}, R"([\w)\]](\+)[\w(])", "-"},
    // Either side may be text, which a difference would turn into something else.
    {{script, java}, R"([\w)\]]\s?(\+)\s?[\w(])", "+ 1 +"},
    {infix, R"([\w)\]]\s(-)\s[\w(])", "+"},
    {tight, R"([\w)\]](-)[\w(])", "+"},
    {infix, R"([\w)\]]\s(\*)\s[\w(])", "+"},
    {{python, script, go, rust, java}, R"([\w)](\*)[\w(])", "+"},
    {infix, R"([\w)\]]\s(/)\s[\w(])", "*"},
    {tight, R"([\w)\]](/)[\w(])", "*"},
    {{python}, R"([\w)\]]\s?(//)\s?[\w(])", "*"},
    {{python, script, ruby}, R"([\w)\]]\s?(\*\*)\s?[\w(])", "*"},
    {{python, script, go, rust, c, java, ruby}, R"([\w)\]]\s?(%)\s?[\w(])", "*", fair},
    {{python, go, rust, c, ruby}, R"((\+=)\s*[\w(])", "-=", fair},
    {{script, java}, R"((\+=)\s*[\w(])", "+= 1 +", fair},
    {infix, R"((-=)\s)", "+=", fair},
    {infix, R"(\s(\*=)\s)", "+=", fair},
    {infix, R"(\s(/=)\s[\w(])", "*=", fair},
    {braced, R"([\w\]](\+\+);?$)", "--", low},
    {braced, R"([\w\]](--);?$)", "++", low},
    {{python, script, go, rust, java}, R"(\w\s(<<)\s\w)", ">>", fair},
    {{python, script, go, rust, java}, R"(\w\s(>>)\s\w)", "<<", fair},
    {{python, go, rust, c, java}, R"([\w)]\s(&)\s[\w(])", "|", fair},
    {{go, c, java}, R"([\w)]\s(\|)\s[\w(])", "&", fair},
    {{python, script, go, rust, c, java}, R"((?:return |[=(,] ?)(-)[a-z(])", "", fair},

    {{python}, R"(\b(True)\b)", "False", fair},
    {{python}, R"(\b(False)\b)", "True", fair},
    {{script, go, rust, c, java, ruby, other}, R"(\b(true)\b)", "false", fair},
    {{script, go, rust, c, java, ruby, other}, R"(\b(false)\b)", "true", fair},
    {{python, script, go, rust, c, java}, R"(^\s*(continue);?$)", "break", low},

    {{shell}, R"(\s(-eq)\s)", "-ne"},
    {{shell}, R"(\s(-ne)\s)", "-eq"},
    {{shell}, R"(\s(-lt|-le)\s)", "-gt"},
    {{shell}, R"(\s(-gt|-ge)\s)", "-lt"},
    {{shell}, R"((?:\[|test)\s+(-z)\s)", "-n"},
    {{shell}, R"((?:\[|test)\s+(-n)\s)", "-z"},
    {{shell}, R"((?:\[|test)\s[^\]]*\s(==?)\s)", "!="},
    {{shell}, R"((?:\[|test)\s[^\]]*\s(!=)\s)", "="},
    {{shell}, R"(\(\([^()]*?\w\s?(\+)\s?[\w$])", "-"},
    {{shell}, R"(\(\([^()]*?\w\s?([-*/])\s?[\w$])", "+"},
    {{shell}, R"(\b(echo)\s+[^-\s])", "echo X", fair},
};

/// Each may stand for the other.
const std::pair<std::vector<Language>, std::vector<std::pair<std::string, std::string>>> twins[] = {
    {{python},
     {{".upper(", ".lower("},
      {".startswith(", ".endswith("},
      {".lstrip(", ".rstrip("},
      {".ljust(", ".rjust("},
      {".removeprefix(", ".removesuffix("},
      {".floor(", ".ceil("},
      {"min(", "max("},
      {"any(", "all("}}},
    {{script, java},
     {{".toUpperCase(", ".toLowerCase("},
      {".startsWith(", ".endsWith("},
      {"Math.min(", "Math.max("},
      {"Math.floor(", "Math.ceil("}}},
    {{script},
     {{".some(", ".every("},
      {".padStart(", ".padEnd("},
      {".trimStart(", ".trimEnd("},
      {".push(", ".unshift("}}},
    {{java}, {{".anyMatch(", ".noneMatch("}, {".isPresent(", ".isEmpty("}}},
    {{go},
     {{".ToUpper(", ".ToLower("},
      {".HasPrefix(", ".HasSuffix("},
      {".TrimPrefix(", ".TrimSuffix("},
      {".TrimLeft(", ".TrimRight("},
      {"math.Min(", "math.Max("},
      {"math.Floor(", "math.Ceil("}}},
    {{rust},
     {{".to_uppercase(", ".to_lowercase("},
      {".to_ascii_uppercase(", ".to_ascii_lowercase("},
      {".starts_with(", ".ends_with("},
      {".strip_prefix(", ".strip_suffix("},
      {".trim_start(", ".trim_end("},
      {".min(", ".max("},
      {".any(", ".all("},
      {".is_some(", ".is_none("},
      {".is_ok(", ".is_err("},
      {".first(", ".last("},
      {".floor(", ".ceil("},
      {".checked_add(", ".checked_sub("},
      {".saturating_add(", ".saturating_sub("},
      {".wrapping_add(", ".wrapping_sub("}}},
    {{c},
     {{"toupper(", "tolower("},
      {"std::min(", "std::max("},
      {"floor(", "ceil("},
      {".front(", ".back("},
      {"any_of(", "none_of("}}},
    {{ruby},
     {{".upcase", ".downcase"},
      {".start_with?", ".end_with?"},
      {".min", ".max"},
      {".any?", ".all?"},
      {".first", ".last"},
      {".select", ".reject"}}},
};

/// Calls that give what they take, only changed, and so can go.
const Swap calls[] = {
    {{python},
     R"([\w)\]](\.(?:[lr]?strip|title|capitalize|casefold|replace|zfill)\([^()]*\)))",
     "",
     fair},
    {{python}, R"((?:^|[^\w.])(sorted)\([^,]*$)", "list", fair},
    {{python}, R"((?:^|[^\w.])(reversed)\()", "iter", fair},
    {{python, c}, R"((?:^|[^\w.:])(abs)\()", "", fair},
    {{script},
     R"((\.(?:trim|reverse|sort|filter|replace|replaceAll|flat)\((?:[^()]|\([^()]*\))*\)))",
     "",
     fair},
    {{script, java}, R"(\b(Math\.abs)\()", "", fair},
    {{script}, R"(\bMath\.(round)\()", "floor", low},
    {{java}, R"((\.(?:trim|strip|sorted|distinct|reverse)\(\)))", "", fair},
    {{go}, R"(\bstrings\.(TrimSpace)\()", "ToUpper", fair},
    {{rust}, R"(\.(trim)\(\))", "trim_end", fair},
    {{rust}, R"((\.(?:rev|abs)\(\)))", "", fair},
    {{ruby},
     R"([\w)\]](\.(?:strip|chomp|sort|uniq|reverse|compact|abs|capitalize))(?:[.)]|$))",
     "",
     fair},
};

/// Whether what looks like arithmetic is a type, a number's exponent, or a sum of texts.
bool is_no_arithmetic(const Subject& subject, Span sign, std::string_view line) {
  static const Pattern exponent = R"(\b\d[\d.]*[eE]$)";
  static const Pattern pointer =
      R"((?:\b(?:char|int|void|const|double|float|long|auto|\w+_t)|^\s*(?:(?:static|const|struct)\s+)*[\w:]+)\s*$)";
  static const Pattern bounds = R"(\b(?:impl|dyn|where)\b|\b[A-Z]\w*: )";
  static const Pattern joins_text = R"(["']\s*\+|\+=?\s*[&f]?["']|\+ &|\bstr\()";
  const std::string_view lead = subject.outline.lead_of(sign.begin);
  const char character = subject.outline.at(sign.begin);
  if (character == '*') return subject.is(c) && pointer.found_in(lead);
  if (character != '+' && character != '-') return false;
  if (exponent.found_in(lead) || (subject.is(rust) && bounds.found_in(line))) return true;
  return character == '+' && !subject.is(script) && !subject.is(java) && joins_text.found_in(line);
}

/// Outside a condition, `a or b` picks a value, and `a and b` one of another type.
bool picks_a_value(const Subject& subject, Span sign, std::string_view line) {
  static const Pattern logic = R"(and|or|&&|\|\|)";
  static const Pattern condition = R"(\b(?:if|elif|unless|not|in|is)\b|[=!]=|\s[<>]=?\s)";
  return !subject.is_typed() && logic.matches(subject.code(sign)) && !condition.found_in(line);
}

void swap_all(const Subject& subject, std::string_view line, const Swap& swap, Mutations& found) {
  if (!contains(swap.languages, subject.source.language)) return;
  for (const std::string_view part : swap.from.all_in(line)) {
    const Span span = subject.span_of(part);
    if (is_no_arithmetic(subject, span, line)) continue;
    found.push_back(
        {span, std::string(swap.to), picks_a_value(subject, span, line) ? coarse : swap.promise});
  }
}

void swap_name(const Subject& subject, std::string_view line, const std::string& from,
               const std::string& to, Mutations& found) {
  const std::size_t at = line.find(from);
  if (at == nowhere) return;
  const Span span = subject.span_of(line.substr(at, from.size()));
  const char before = subject.outline.at(span.begin - 1);
  const bool starts = from[0] == '.' || (!is_word_character(before) && before != '.');
  const bool ends =
      !is_word_character(from.back()) || !is_word_character(subject.outline.at(span.end));
  if (starts && ends) found.push_back({span, to, from == ".push(" ? low : high});
}

}  // namespace

void mutate_tokens(const Subject& subject, std::uint32_t line, Mutations& found) {
  const std::string_view code = subject.code_of(line);
  for (const Swap& swap : operators) swap_all(subject, code, swap, found);
  for (const auto& [languages, pairs] : twins) {
    if (!contains(languages, subject.source.language)) continue;
    for (const auto& [one, another] : pairs) {
      swap_name(subject, code, one, another, found);
      swap_name(subject, code, another, one, found);
    }
  }
  for (const Swap& swap : calls) swap_all(subject, code, swap, found);
}

}  // namespace grid::recognizer
