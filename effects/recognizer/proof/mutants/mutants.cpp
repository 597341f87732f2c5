#include "effects/recognizer/proof/mutants/mutants.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "effects/recognizer/proof/mutants/subject.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr std::size_t most_files = 40;
constexpr std::size_t most_lines = 400;  // Of a file.
constexpr std::size_t longest_line = 500;
constexpr std::size_t most_coarse = 4;

// What counts against a mutation. A step down in its promise costs 2.
constexpr int cost_if_unnamed = 5;  // The changed tests do not name its function.
constexpr int cost_if_called = 2;   // Nor do they, but one that they name calls it.
constexpr int cost_if_passing_an_error = 4;
constexpr int cost_if_moved = 3;
constexpr int cost_in_open_loop = 3;
constexpr int cost_for_each_on_its_line = 3;
constexpr int cost_for_each_in_its_function = 1;
constexpr int cost_if_coarse = 1000;

struct Candidate {
  const Subject* subject = nullptr;
  const Function* function = nullptr;
  std::uint32_t line = 0;
  Mutation mutation;
  int cost = 0;
};

/// A mutant of code that deletes whole folders might delete the wrong one.
bool deletes_folders(std::string_view code) {
  static const Pattern deletes =
      R"(\brm\s+-\w*[rR]|\b(?:rmtree|RemoveAll|remove_dir_all|remove_all|rmSync|rimraf|rm_rf?)\b|\bfs\.rm\()";
  return deletes.found_in(code);
}

/// Whether the line is the header of a loop, or sets what that header tests.
bool steers_a_loop(const Subject& subject, std::uint32_t line) {
  static const Pattern leaves = R"(\bbreak\b)";
  const std::string_view code = subject.code_of(line);
  if (starts_open_loop(code, subject.source.language)) return true;
  const std::uint32_t loop = subject.open_loop_around(line);
  if (loop == 0) return false;
  const std::vector<std::string_view> words = words_in(code);
  const bool is_member = words.size() > 1 && (words[0] == "self" || words[0] == "this");
  return (!words.empty() && has_word(subject.code_of(loop), words[is_member ? 1 : 0])) ||
         leaves.found_in(code) || leaves.found_in(subject.code_of(line + 1));
}

/// The functions that the changed tests are likely to run.
struct Reach {
  const WordSet& named;
  WordSet called;  // By those that are named.

  void add_calls_in(const Subject& subject) {
    for (const Function& function : subject.functions()) {
      if (!named.contains(function.name)) continue;
      for (const auto word : words_in(subject.code({function.begin, function.end})))
        called.emplace(word);
    }
  }

  int cost_of(std::string_view name) const {
    if (named.contains(name)) return 0;
    return called.contains(name) ? cost_if_called : cost_if_unnamed;
  }
};

/// Whether a new function gives a value on some paths and nothing on others. A test that only
/// asks for something would notice a wrong turn there; one that asks for the value has finer
/// mutants.
bool may_give_nothing(const Subject& subject, const Function& function) {
  static const Pattern gives_a_value = R"(\breturn +[^\s;])";
  static const Pattern ends_all_paths = R"(^[\s}]*(?:return|raise|throw|else|except|catch)\b)";
  const std::string_view body = subject.code({function.begin, function.end});
  if (!subject.change.adds(function.first_line) || !gives_a_value.found_in(body)) return false;
  if (gives_nothing(body)) return !subject.is_typed();
  if (!subject.is(Language::python)) return false;
  std::uint32_t last = subject.source.line_at(subject.outline.last_code(function.end));
  while (subject.outline.parent_of(last) > function.first_line)
    last = subject.outline.parent_of(last);
  return !ends_all_paths.found_in(subject.code_of(last));
}

class Proposals {
 public:
  Proposals(const Subject& subject, const Reach& reach, std::vector<Candidate>& candidates)
      : subject_(subject), reach_(reach), candidates_(candidates) {}

  void collect() {
    for (const std::uint32_t line : lines_to_mutate()) {
      Mutations found;
      mutate_tokens(subject_, line, found);
      mutate_statement(subject_, line, found);
      mutate_value(subject_, line, found);
      mutate_literals(subject_, line, found);
      add(line, found);
    }
    for (std::size_t i = 0; i < std::min(subject_.hunks.size(), most_lines); ++i) {
      Mutations found;
      put_back(subject_, subject_.hunks[i], found);
      add(std::min(subject_.hunks[i].after.first, subject_.source.line_count()), found);
    }
  }

 private:
  const Function* function_on(std::uint32_t line) const {
    const Span span = subject_.span_of(subject_.code_of(line));
    const Function* at_end = subject_.function_at(span.end);
    return at_end != nullptr ? at_end
                             : subject_.function_at(span.end - std::min<std::size_t>(span.end, 2));
  }

  /// What a test would write to reach the line.
  std::string_view name_around(std::uint32_t line) const {
    static const Pattern is_implicit = R"(__\w+__|constructor|initialize|fmt)";
    static const Pattern defined = R"((\w+)\s*(?::[^=]*)?[=(])";
    if (const Function* function = function_on(line)) {
      return is_implicit.matches(function->name) ? function->owner_name : function->name;
    }
    // A constant or a table, or a function of a form that is not known.
    while (subject_.outline.parent_of(line) != 0) line = subject_.outline.parent_of(line);
    return defined.first_in(subject_.code_of(line));
  }

  std::vector<std::uint32_t> lines_to_mutate() const {
    std::vector<std::uint32_t> lines;
    for (const Hunk& hunk : subject_.hunks) {
      for (std::uint32_t line = hunk.after.first; line < hunk.after.end; ++line) {
        const std::string_view code = trim(subject_.code_of(line));
        if (code.empty() || code.size() > longest_line || steers_a_loop(subject_, line)) continue;
        const Span span = subject_.span_of(code);
        const bool is_closed = !subject_.is_open(span.begin) && !subject_.is_open(span.end - 1);
        if (!is_closed || function_on(line) != nullptr) lines.push_back(line);
      }
    }
    std::stable_partition(lines.begin(), lines.end(), [&](auto line) {
      return reach_.cost_of(name_around(line)) < cost_if_unnamed;
    });
    lines.resize(std::min(lines.size(), most_lines));
    return lines;
  }

  bool is_dangerous(const Function* function) {
    const bool is_whole = function == nullptr || subject_.is(Language::shell);
    const auto [entry, is_new] = dangerous_.try_emplace(is_whole ? nullptr : function);
    if (is_new) {
      const Span span = is_whole ? Span{0, nowhere} : Span{function->begin, function->end};
      entry->second = deletes_folders(span.in(subject_.source.uncommented));
    }
    return entry->second;
  }

  void add(std::uint32_t line, Mutations& found) {
    const Function* function = function_on(line);
    if (found.empty() || is_dangerous(function)) return;
    static const Pattern passes_an_error = R"(\berr != nil\b|\breturn\b.*\berr\s*$)";
    static const Pattern branch = R"(^[\s}]*(?:else +)?(?:if|elif)\b)";
    int cost = reach_.cost_of(name_around(line));
    if (passes_an_error.found_in(subject_.code_of(line))) cost += cost_if_passing_an_error;
    if (!subject_.change.adds(line)) cost += cost_if_moved;
    if (subject_.open_loop_around(line) != 0) cost += cost_in_open_loop;
    const bool may_turn_to_nothing = function != nullptr &&
                                     branch.found_in(subject_.code_of(line)) &&
                                     may_give_nothing(subject_, *function);
    for (Mutation& mutation : found) {
      if (may_turn_to_nothing && mutation.change.empty()) mutation.promise = Promise::coarse;
      if (!subject_.is_open(subject_.outline.next_code(mutation.span.begin))) continue;
      if (mutation.span.in(subject_.source.text) == mutation.text) continue;
      const bool is_coarse = mutation.promise == Promise::coarse;
      const int own = is_coarse ? cost_if_coarse : 2 * static_cast<int>(mutation.promise);
      candidates_.push_back({&subject_, function, line, std::move(mutation), cost + own});
    }
  }

  const Subject& subject_;
  const Reach& reach_;
  std::vector<Candidate>& candidates_;
  std::map<const Function*, bool> dangerous_;
};

/// The line before and after, from a little before the change.
std::string describe(const Candidate& candidate) {
  constexpr std::size_t lead = 40;
  const Source& source = candidate.subject->source;
  const auto& [span, text, promise, change] = candidate.mutation;
  if (!change.empty()) return change;
  const std::size_t start = source.start_of(source.line_at(span.begin));
  const std::size_t end = std::min(source.text.find('\n', span.end), source.text.size());
  const std::size_t begin = span.begin - start <= lead
                                ? start
                                : std::min(source.text.find(' ', span.begin - lead), span.begin);
  const std::string mutated = fmt::format("{}{}{}", Span{begin, span.begin}.in(source.text), text,
                                          Span{span.end, end}.in(source.text));
  return fmt::format("`{}` became `{}`", excerpt(Span{begin, end}.in(source.text)),
                     excerpt(mutated));
}

rules::Mutant mutant_of(const Candidate& candidate) {
  const Source& source = candidate.subject->source;
  const Mutation& mutation = candidate.mutation;
  std::string text = source.text;
  text.replace(mutation.span.begin, mutation.span.in(source.text).size(), mutation.text);
  return {{source.path, std::move(text)},
          candidate.line,
          describe(candidate),
          mutation.promise == Promise::coarse};
}

/// Takes the cheapest, and makes those near it dearer.
Candidate take_best(std::vector<Candidate>& candidates) {
  const auto best = std::min_element(candidates.begin(), candidates.end(),
                                     [](const auto& a, const auto& b) { return a.cost < b.cost; });
  Candidate taken = std::move(*best);
  candidates.erase(best);
  for (Candidate& other : candidates) {
    if (other.subject != taken.subject) continue;
    if (other.function == taken.function) other.cost += cost_for_each_in_its_function;
    if (other.line == taken.line) other.cost += cost_for_each_on_its_line;
  }
  return taken;
}

}  // namespace

std::vector<rules::Mutant> mutants_of(const std::vector<const Change*>& sources,
                                      const WordSet& tested) {
  std::deque<Subject> subjects;
  Reach reach{tested};
  for (std::size_t i = 0; i < std::min(sources.size(), most_files); ++i) {
    reach.add_calls_in(subjects.emplace_back(*sources[i]));
  }
  std::vector<Candidate> candidates;
  for (const Subject& subject : subjects) Proposals(subject, reach, candidates).collect();

  std::vector<rules::Mutant> mutants;
  std::size_t coarse = 0;
  while (!candidates.empty() && mutants.size() < most_mutants && coarse < most_coarse) {
    rules::Mutant mutant = mutant_of(take_best(candidates));
    const auto is_same = [&](const rules::Mutant& other) { return other.edit == mutant.edit; };
    if (std::any_of(mutants.begin(), mutants.end(), is_same)) continue;
    if (mutant.is_coarse) ++coarse;
    mutants.push_back(std::move(mutant));
  }
  return mutants;
}

}  // namespace grid::recognizer
