// A patience diff: lines that each side has once are anchors, and the rest is compared between
// them.

#include "effects/recognizer/read/hunks.hpp"

#include <algorithm>
#include <span>
#include <unordered_map>

#include "effects/recognizer/read/outline.hpp"
#include "events/support/text.hpp"

namespace grid::recognizer {
namespace {

constexpr int deepest_hunk = 16;

struct Line {
  std::string_view code;
  std::uint32_t number = 0;
};
using Lines = std::span<const Line>;

struct Anchor {
  std::size_t before = 0;
  std::size_t after = 0;
};

/// The last is a mark for the end, so that every range has a line after it.
std::vector<Line> code_lines(const Source& source) {
  std::vector<Line> lines;
  for (std::uint32_t number = 1; number <= source.line_count(); ++number) {
    const std::string_view whole = source.line(number, source.uncommented);
    const std::string_view code = trim(whole);
    if (code.empty()) continue;
    const bool indent_counts = source.language == Language::python;
    const std::size_t end = static_cast<std::size_t>(code.data() - whole.data()) + code.size();
    lines.push_back({indent_counts ? whole.substr(0, end) : code, number});
  }
  lines.push_back({"", source.line_count() + 1});
  return lines;
}

std::vector<Anchor> unique_pairs(Lines before, Lines after) {
  struct Count {
    int before = 0;
    int after = 0;
    std::size_t place_before = 0;
  };
  std::unordered_map<std::string_view, Count> counts;
  for (std::size_t i = 0; i < before.size(); ++i) {
    Count& count = counts[before[i].code];
    ++count.before;
    count.place_before = i;
  }
  for (const Line& line : after) ++counts[line.code].after;
  std::vector<Anchor> pairs;
  for (std::size_t i = 0; i < after.size(); ++i) {
    const Count& count = counts[after[i].code];
    if (count.before == 1 && count.after == 1) pairs.push_back({count.place_before, i});
  }
  return pairs;
}

/// The most pairs that are in order on both sides.
std::vector<Anchor> in_order(const std::vector<Anchor>& pairs) {
  std::vector<std::size_t> ends;  // Of the best run of each length.
  std::vector<std::size_t> previous(pairs.size());
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto place = std::partition_point(ends.begin(), ends.end(), [&](std::size_t end) {
      return pairs[end].before < pairs[i].before;
    });
    if (place != ends.begin()) previous[i] = *std::prev(place);
    if (place == ends.end()) {
      ends.push_back(i);
    } else {
      *place = i;
    }
  }
  std::vector<Anchor> run(ends.size());
  std::size_t at = ends.empty() ? 0 : ends.back();
  for (auto one = run.rbegin(); one != run.rend(); ++one, at = previous[at]) *one = pairs[at];
  return run;
}

LineRange range_of(Lines lines) {
  const std::uint32_t first = lines.data()->number;
  return {first, lines.empty() ? first : lines.back().number + 1};
}

void compare(Lines before, Lines after, int depth, std::vector<Hunk>& hunks) {
  while (!before.empty() && !after.empty() && before.front().code == after.front().code) {
    before = before.subspan(1);
    after = after.subspan(1);
  }
  while (!before.empty() && !after.empty() && before.back().code == after.back().code) {
    before = before.first(before.size() - 1);
    after = after.first(after.size() - 1);
  }
  if (before.empty() && after.empty()) return;
  std::vector<Anchor> anchors;
  if (depth < deepest_hunk) anchors = in_order(unique_pairs(before, after));
  if (anchors.empty()) return hunks.push_back({range_of(before), range_of(after)});
  anchors.push_back({before.size(), after.size()});
  Anchor from;
  for (const Anchor& to : anchors) {
    compare(before.subspan(from.before, to.before - from.before),
            after.subspan(from.after, to.after - from.after), depth + 1, hunks);
    from = {to.before + 1, to.after + 1};
  }
}

}  // namespace

std::vector<Hunk> hunks_between(const Source& before, const Source& after) {
  const std::vector<Line> old_lines = code_lines(before);
  const std::vector<Line> new_lines = code_lines(after);
  std::vector<Hunk> hunks;
  compare({old_lines.data(), old_lines.size() - 1}, {new_lines.data(), new_lines.size() - 1}, 0,
          hunks);
  return hunks;
}

std::vector<Hunk> rewrites_between(const Source& before, const Source& after) {
  const auto essence = [](const Source& source, LineRange lines) {
    return essence_of(source, {source.start_of(lines.first), source.start_of(lines.end)});
  };
  std::vector<Hunk> hunks = hunks_between(before, after);
  std::erase_if(hunks, [&](const Hunk& hunk) {
    if (hunk.before.empty() || hunk.after.empty()) return false;
    const bool changes_block =
        after.language == Language::python &&
        before.indent_of(hunk.before.first) != after.indent_of(hunk.after.first);
    return !changes_block && essence(before, hunk.before) == essence(after, hunk.after);
  });
  return hunks;
}

}  // namespace grid::recognizer
