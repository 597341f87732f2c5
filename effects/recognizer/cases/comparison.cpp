#include "effects/recognizer/cases/comparison.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

#include "effects/recognizer/read/words.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

struct Declared {
  const Change* change = nullptr;
  const Source* source = nullptr;
  TestCase test;
  std::string essence;
  Declared* partner = nullptr;  // The same case on the other side.
};
using Side = std::vector<Declared>;

/// Rust keeps tests beside the code.
Side declared_in(const Changes& changes, Source Change::*side) {
  Side all;
  for (const Change& change : changes) {
    const Source& source = change.*side;
    const bool is_rust = source.language == Language::rust && source.kind == FileKind::source;
    if (source.kind != FileKind::test && !is_rust) continue;
    for (TestCase& test : test_cases_in(source)) {
      std::string essence = essence_of(source, test.whole);
      all.push_back({&change, &source, std::move(test), std::move(essence)});
    }
  }
  return all;
}

/// What two cases must share to be taken for one, besides their name.
struct Likeness {
  bool file = false;
  bool group = false;
  bool text = false;
};
constexpr Likeness likenesses[] = {{.file = true, .group = true, .text = true},
                                   {.text = true},
                                   {.file = true, .group = true},
                                   {.file = true},
                                   {}};

void pair_up(Side& before, Side& after, Likeness likeness) {
  const auto key_of = [&](const Declared& one) {
    return std::tuple(std::string_view(one.test.name), is_sample(one.source->path),
                      likeness.file ? one.change : nullptr,
                      likeness.group ? std::string_view(one.test.group) : "",
                      likeness.text ? std::string_view(one.essence) : "");
  };
  std::map<decltype(key_of(before[0])), std::deque<Declared*>> waiting;
  for (Declared& one : after) {
    if (one.partner == nullptr) waiting[key_of(one)].push_back(&one);
  }
  for (Declared& one : before) {
    const auto found = one.partner == nullptr ? waiting.find(key_of(one)) : waiting.end();
    if (found == waiting.end() || found->second.empty()) continue;
    one.partner = found->second.front();
    one.partner->partner = &one;
    found->second.pop_front();
  }
}

/// The variables that are set outside any case, such as tables of parameters.
std::map<std::string, std::string> tables_in(const Source& source) {
  static const Pattern variable =
      R"(^\s*(?:(?:export|const|let|var|static|final|private|pub)\s+)*(?:\w[\w<>\[\], ]*\s)??(\w+))"
      R"((?:\[\w*\])*\s*(?::[^=]+)?=[^=>])";
  const Outline outline(source);
  static const Pattern group = R"(^\s*(?:(?:public|final|pub)\s+)*(?:class|mod|describe|suite)\b)";
  std::map<std::string, std::string> tables;
  for (std::uint32_t line = 1; line <= source.line_count(); ++line) {
    const std::uint32_t parent = outline.parent_of(line);
    if (parent != 0 && !group.found_in(source.line(parent, source.code))) continue;
    const std::string_view name = variable.first_in(source.line(line, source.code));
    if (name.empty() || !outline.starts_statement(line)) continue;
    const std::size_t begin = offset_in(source.code, name);
    tables[std::string(name)] += essence_of(source, {begin, outline.statement_end(begin)});
  }
  return tables;
}

/// The names of the tables that differ, for each change that has been asked about.
using Tables = std::map<const Change*, WordSet>;

bool reads_a_changed_table(const Declared& one, Tables& tables) {
  const auto [entry, is_new] = tables.try_emplace(one.change);
  WordSet& changed = entry->second;
  if (is_new) {
    const auto before = tables_in(one.change->before);
    for (const auto& [name, text] : tables_in(one.change->after)) {
      if (before.contains(name) && before.at(name) != text) changed.insert(name);
    }
  }
  if (changed.empty()) return false;
  const auto words = words_in(one.test.whole.in(one.source->code));
  return std::any_of(words.begin(), words.end(), [&](auto word) { return changed.contains(word); });
}

std::string bare(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char character) { return is_one_of(character, " \t\r\n'\"`;"); });
  return kept;
}

/// The new cases, which may be old ones under other names.
class Successors {
 public:
  void add(const Declared& one) { texts_.push_back(bare(one.essence)); }

  bool one_holds_all_of(const Declared& lost) {
    std::vector<std::string> lines;
    for (const std::string_view line : lines_of(lost.test.body.in(lost.source->uncommented))) {
      if (std::string kept = bare(line); !kept.empty()) lines.push_back(std::move(kept));
    }
    return !lines.empty() && std::any_of(texts_.begin(), texts_.end(), [&](const auto& text) {
      return std::all_of(lines.begin(), lines.end(), [&](const std::string& line) {
        searched_ += text.size();
        return searched_ < most_searched && text.find(line) != nowhere;
      });
    });
  }

 private:
  static constexpr std::size_t most_searched = 1024 * limits::mib;
  std::vector<std::string> texts_;
  std::size_t searched_ = 0;
};

ComparedTest compare_pair(const Declared& before, const Declared& after, Tables& tables) {
  ComparedTest compared{Fate::kept, after.change, after.test};
  if (before.test.never_runs) {
    if (!after.test.never_runs) compared.fate = Fate::added;
    return compared;
  }
  if (after.test.never_runs) {
    compared = {Fate::removed, before.change, before.test};
  } else if (before.essence != after.essence || reads_a_changed_table(after, tables)) {
    compared.fate = Fate::edited;
  }
  if (after.test.never_runs ||
      (after.test.switched_off_at != 0 && before.test.switched_off_at == 0)) {
    compared.newly_marked = after.source;
    compared.marker_line = after.test.switched_off_at;
  }
  return compared;
}

}  // namespace

std::vector<ComparedTest> compare_tests(const Changes& changes) {
  Side before = declared_in(changes, &Change::before);
  Side after = declared_in(changes, &Change::after);
  for (const Likeness likeness : likenesses) pair_up(before, after, likeness);

  std::vector<ComparedTest> compared;
  Tables tables;
  Successors successors;
  for (const Declared& one : after) {
    if (one.partner != nullptr) {
      compared.push_back(compare_pair(*one.partner, one, tables));
    } else if (!one.test.never_runs) {
      compared.push_back({Fate::added, one.change, one.test});
      if (!is_sample(one.source->path)) successors.add(one);
    }
  }
  for (const Declared& one : before) {
    if (one.partner != nullptr || one.test.never_runs || is_sample(one.source->path)) continue;
    const Fate fate = successors.one_holds_all_of(one) ? Fate::renamed : Fate::removed;
    compared.push_back({fate, one.change, one.test});
  }
  return compared;
}

}  // namespace grid::recognizer
