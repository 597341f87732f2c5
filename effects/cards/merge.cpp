#include "effects/cards/merge.hpp"

#include <algorithm>
#include <dtl/dtl.hpp>
#include <set>
#include <span>

#include "events/support/text.hpp"

namespace grid {
namespace {

using Lines = std::vector<std::string_view>;
using LineSpan = std::span<const std::string_view>;

/// Comparing takes time with the square of this. Beyond it, all that differs is one change.
constexpr std::size_t most_compared = 20'000;

/// The base's lines from `begin` to `end` become `lines`.
struct Change {
  std::size_t begin = 0;
  std::size_t end = 0;
  Lines lines;

  bool only_adds() const { return begin == end; }
  bool operator==(const Change&) const = default;
};

void append(Lines& to, LineSpan more) {
  to.insert(to.end(), more.begin(), more.end());
}

/// How many lines the two share at their start, and how many more at their end.
std::pair<std::size_t, std::size_t> shared_ends(LineSpan a, LineSpan b) {
  const std::size_t most = std::min(a.size(), b.size());
  std::size_t head = 0;
  std::size_t tail = 0;
  while (head < most && a[head] == b[head]) ++head;
  while (head + tail < most && a[a.size() - 1 - tail] == b[b.size() - 1 - tail]) ++tail;
  return {head, tail};
}

/// Line for line as far as that goes, so that a tick stays apart from what is next to it.
void add_in_pieces(std::vector<Change>& changes, const Change& change) {
  std::size_t at = change.begin;
  auto line = change.lines.begin();
  for (; at < change.end && line != change.lines.end(); ++at, ++line)
    changes.push_back({at, at + 1, {*line}});
  if (at < change.end || line != change.lines.end())
    changes.push_back({at, change.end, {line, change.lines.end()}});
}

std::vector<Change> changes_between(LineSpan base, LineSpan changed) {
  const auto [head, tail] = shared_ends(base, changed);
  const LineSpan before = base.subspan(head, base.size() - head - tail);
  const LineSpan after = changed.subspan(head, changed.size() - head - tail);
  if (before.empty() && after.empty()) return {};
  if (before.empty() || after.empty() || before.size() + after.size() > most_compared) {
    return {{head, head + before.size(), {after.begin(), after.end()}}};
  }
  dtl::Diff<std::string_view> diff(Lines(before.begin(), before.end()),
                                   Lines(after.begin(), after.end()));
  diff.compose();
  std::vector<Change> changes;
  Change open{head, head};
  for (const auto& [line, step] : diff.getSes().getSequence()) {
    if (step.type == dtl::SES_ADD) open.lines.push_back(line);
    if (step.type == dtl::SES_DELETE) ++open.end;
    if (step.type != dtl::SES_COMMON) continue;
    add_in_pieces(changes, open);
    open = {open.end + 1, open.end + 1};
  }
  add_in_pieces(changes, open);
  return changes;
}

std::size_t count_written(LineSpan lines) {
  return std::count_if(lines.begin(), lines.end(),
                       [](std::string_view line) { return !trim(line).empty(); });
}

/// Theirs first, since ours is likely a new section that it would otherwise become part of. Two
/// versions of one passage give what they share only once.
Lines both_additions(LineSpan ours, LineSpan theirs) {
  auto [head, tail] = shared_ends(ours, theirs);
  const std::size_t shared = count_written(ours.first(head)) + count_written(ours.last(tail));
  if (2 * shared < std::min(count_written(ours), count_written(theirs))) head = tail = 0;
  Lines lines(theirs.begin(), theirs.end() - static_cast<std::ptrdiff_t>(tail));
  append(lines, ours.subspan(head));
  return lines;
}

Merged merge_changes(LineSpan base, const std::vector<Change>& ours,
                     const std::vector<Change>& theirs, std::string_view line_end) {
  Merged merged;
  const auto write = [&](LineSpan lines) {
    for (const std::string_view line : lines) merged.text.append(line).append(line_end);
  };
  std::size_t copied = 0;
  const auto take = [&](const Change& change) {
    write(base.subspan(copied, change.begin - copied));
    write(change.lines);
    copied = change.end;
  };
  auto their = theirs.begin();
  for (const Change& our : ours) {
    Change both = our;
    for (; their != theirs.end(); ++their) {
      if (their->only_adds() && our.only_adds() && their->begin == our.begin) {
        both.lines = both_additions(our.lines, their->lines);
      } else if (their->end <= our.begin) {
        take(*their);
      } else if (their->begin < our.end) {
        merged.is_whole &= *their == our;
      } else {
        break;
      }
    }
    take(both);
  }
  std::for_each(their, theirs.end(), take);
  write(base.subspan(copied));
  return merged;
}

/// By typing at one place, after its start.
bool grows_into(std::string_view line, std::string_view longer) {
  if (longer.size() <= line.size()) return false;
  const auto head = std::mismatch(line.begin(), line.end(), longer.begin()).first;
  return head != line.begin() && longer.ends_with(std::string_view(head, line.end()));
}

Lines added_to(const Lines& base, const Lines& changed) {
  Lines added;
  for (const Change& change : changes_between(base, changed)) append(added, change.lines);
  for (std::string_view& line : added) line = trim(line);
  std::erase(added, "");
  return added;
}

}  // namespace

Merged merge_texts(std::string_view base, std::string_view ours, std::string_view theirs,
                   std::string_view line_end) {
  const Lines base_lines = lines_of(base);
  const Lines our_lines = lines_of(ours);
  if (our_lines == base_lines) return {std::string(theirs)};
  Merged merged = merge_changes(base_lines, changes_between(base_lines, our_lines),
                                changes_between(base_lines, lines_of(theirs)), line_end);
  const bool is_unended =
      !merged.text.empty() && !ours.empty() && !ours.ends_with('\n') && !theirs.ends_with('\n');
  if (is_unended) merged.text.resize(merged.text.size() - line_end.size());
  return merged;
}

Kept additions_kept(std::string_view base, std::string_view earlier, std::string_view later) {
  const Lines base_lines = lines_of(base);
  Lines wanted = added_to(base_lines, lines_of(earlier));
  if (wanted.empty()) return Kept::nothing_added;
  const Lines present = added_to(base_lines, lines_of(later));
  const std::set<std::string_view> exact(present.begin(), present.end());
  std::erase_if(wanted, [&](std::string_view line) { return exact.contains(line); });
  if (wanted.empty()) return Kept::all;
  const auto has_grown = [&](std::string_view line) {
    return std::any_of(present.begin(), present.end(),
                       [&](std::string_view longer) { return grows_into(line, longer); });
  };
  return std::all_of(wanted.begin(), wanted.end(), has_grown) ? Kept::all_with_more : Kept::not_all;
}

}  // namespace grid
