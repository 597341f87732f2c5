#include "effects/recognizer/proof/names.hpp"

#include <algorithm>

#include "effects/recognizer/proof/roles.hpp"
#include "effects/recognizer/read/hunks.hpp"
#include "effects/recognizer/read/rust.hpp"
#include "effects/recognizer/stubs/functions.hpp"

namespace grid::recognizer {
namespace {

/// Keywords, and the types that every file uses. One language's keyword is another's name.
const std::pair<Language, Words> common_words[] = {
    {Language::python,
     "False None True and as assert async await bool class cls def elif else except float for from "
     "if import in int is not or raise return self str try while with"},
    {Language::script,
     "as async await boolean class const else export extends false for from function if import in "
     "interface let new null number of private protected public return static string super this "
     "throw true try undefined var void while"},
    {Language::go,
     "bool byte const err error false float64 func import int int64 interface nil package string "
     "struct true type var"},
    {Language::rust,
     "None Option Result Self String Vec as async bool const enum f32 f64 false fn for i32 i64 "
     "impl in let mod mut pub self static std str struct super true type u32 u64 u8 use usize"},
    {Language::c,
     "auto bool char class const double enum false float int long new private protected public "
     "static std string struct this true unsigned void"},
    {Language::java,
     "String boolean byte char class double enum extends false final float import int interface "
     "long new null package private protected public static super this true var void"},
    {Language::ruby, "class def do else end false if module nil private require self true"},
};

bool is_common(std::string_view word, Language language) {
  return std::any_of(std::begin(common_words), std::end(common_words), [&](const auto& row) {
    return row.first == language && row.second.has(word);
  });
}

void add_words(std::string_view text, WordSet& words) {
  for (const std::string_view word : words_in(text)) words.emplace(word);
}

/// How often a source has each name in a place where others can use it.
class Offer {
 public:
  explicit Offer(const Source& whole)
      : source_(whole.path, without_tests(whole)), outer_(source_.code) {
    const std::vector<Function> functions = functions_in(source_);
    for (const Function& function : functions) add_function(function);
    drop_imports();
    for (const std::string_view word : words_in(outer_)) ++counts_[std::string(word)];
    add_members_and_keys();
  }

  /// What this has and `base` lacks.
  WordSet beyond(const Offer& base) const {
    WordSet names;
    for (const auto& [word, count] : counts_) {
      const auto old = base.counts_.find(word);
      if (old == base.counts_.end() || old->second < count) names.insert(word);
    }
    for (const auto& [signature, users] : signatures_) {
      if (!base.signatures_.contains(signature)) names.insert(users.begin(), users.end());
    }
    return names;
  }

 private:
  static std::string without_tests(const Source& source) {
    return source.language == Language::rust ? splice_rust_tests(source, {}) : source.text;
  }

  void blank(Span span) {
    std::fill_n(outer_.begin() + static_cast<std::ptrdiff_t>(span.begin), span.in(outer_).size(),
                ' ');
  }

  void add_function(const Function& function) {
    static const Pattern is_implicit = R"(__\w+__|constructor|initialize)";
    static const Pattern implements = R"(\bimpl\b.*\bfor\b)";
    blank({function.begin, function.end});
    // In some languages a header runs back over the statements above it.
    const std::size_t line = source_.start_of(function.first_line);
    const Span header{std::max(line, function.begin - std::min<std::size_t>(function.begin, 2000)),
                      function.begin};
    WordSet& users = signatures_[function.owner_name + " " + essence_of(source_, header)];
    users.insert(function.name);
    // These are called through an operator, or by the name of their class.
    if (is_implicit.matches(function.name) || implements.found_in(function.owner)) {
      users.insert(function.owner_name);
      add_words(function.owner, users);
    }
    for (const std::string_view word : words_in(header.in(source_.code))) {
      if (parameters_.emplace(word).second) ++counts_[std::string(word)];
    }
    blank(header);
  }

  /// An import is the file's own affair, but for Python's `from`, which may pass a name on.
  void drop_imports() {
    static const Pattern import =
        R"((?m)^(?:import\s*\([^)]*\)|import\s.*|use\s[^;]*;|#include.*))";
    for (const std::string_view found : import.all_in(source_.code)) {
      const std::size_t at = offset_in(source_.code, found);
      blank({at, at + found.size()});
    }
  }

  /// Names that come to be while the code runs: members, keys, options of a command.
  void add_members_and_keys() {
    static const Pattern member =
        R"((?:\b(?:self|this|cls|exports|prototype)\.|@)(\w+)\s*(?::[^=\n]*)?=[^=])";
    static const Pattern key =
        R"re(["'](\w+)["']\s*(?::|\]\s*=[^=])|["']--(\w+)[\w-]*["'=]|(?:add_parser|command)\(\s*["'](\w+))re";
    static const Pattern property = R"([{,]\s*(\w+)\s*:\s)";
    static const Pattern quoted = R"re(["'](\w+)["'])re";
    WordSet names;
    for (const std::string_view name : member.all_in(source_.code)) names.emplace(name);
    for (const std::string_view name : key.all_in(source_.uncommented)) names.emplace(name);
    if (source_.language == Language::script) {
      for (const std::string_view name : property.all_in(source_.code)) names.emplace(name);
    }
    for (const std::string_view name : quoted.all_in(source_.uncommented)) {
      if (outer_[offset_in(source_.uncommented, name)] == Source::in_string) names.emplace(name);
    }
    for (const std::string& name : names) ++counts_[name];
  }

  Source source_;
  std::string outer_;  // The code that is outside all functions.
  std::map<std::string, int> counts_;
  WordSet parameters_;
  std::map<std::string, WordSet> signatures_;  // With the names by which each is reached.
};

WordSet new_names_in(const Change& change) {
  static const Words fronts = "__init__ index mod lib main";
  if (change.is_deleted()) return {};
  if (!change.is_new() && !change.is_renamed())
    return Offer(change.after).beyond(Offer(change.before));
  WordSet names = Offer(change.after).beyond(Offer(Source()));
  const std::string_view stem = stem_of(change.path());
  add_words(fronts.has(stem) ? file_name(folder_of(change.path())) : stem, names);
  return names;
}

void add_new_lines(const Change& change, WordSet& words) {
  const Source& source = change.after;
  const bool is_test = role_of(change, source) == Role::test;
  if (!is_test && !changes_inline_tests(change)) return;
  const std::vector<Span> items =
      is_test ? std::vector<Span>{{0, nowhere}} : rust_test_items(source);
  for (const Hunk& hunk : rewrites_between(change.before, source)) {
    const Span lines{source.start_of(hunk.after.first), source.start_of(hunk.after.end)};
    for (const Span item : items) {
      const Span shared{std::max(lines.begin, item.begin), std::min(lines.end, item.end)};
      add_words(shared.in(source.uncommented), words);
    }
  }
}

}  // namespace

WordSet words_of_changed_tests(const Changes& changes, const std::vector<ComparedTest>& tests) {
  WordSet words;
  for (const ComparedTest& one : tests) {
    if (one.fate != Fate::added && one.fate != Fate::edited) continue;
    add_words(one.test.whole.in(one.source().uncommented), words);
  }
  for (const Change& change : changes) add_new_lines(change, words);
  return words;
}

bool has_a_new_name(const WordSet& words, const Changes& changes) {
  return !words.empty() && std::any_of(changes.begin(), changes.end(), [&](const Change& change) {
    const Role role = role_of(change, change.after);
    if ((role != Role::source && role != Role::companion) || is_aside(change.path())) return false;
    const WordSet names = new_names_in(change);
    return std::any_of(names.begin(), names.end(), [&](const std::string& name) {
      return words.contains(name) && !is_common(name, change.after.language);
    });
  });
}

}  // namespace grid::recognizer
