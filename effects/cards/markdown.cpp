#include "effects/cards/markdown.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "effects/cards/blocks.hpp"
#include "effects/cards/lines.hpp"
#include "events/support/text.hpp"

namespace grid::markdown {
namespace {

/// A "##" heading and all up to the next one.
struct Span {
  std::string_view title;
  std::size_t begin = 0;
  std::size_t end = 0;

  bool holds(std::size_t offset) const { return offset >= begin && offset < end; }
};

std::string key_of(std::string_view title) {
  return fold_case(one_line(title));
}

std::vector<Span> spans_of(const Blocks& blocks, std::size_t size) {
  std::vector<Span> spans;
  for (const Heading& heading : blocks.headings) {
    if (heading.level != 2) continue;
    if (!spans.empty()) spans.back().end = heading.begin;
    spans.push_back({heading.title, heading.begin, size});
  }
  return spans;
}

std::optional<Span> last_span(const Blocks& blocks, std::size_t size, std::string_view title) {
  const std::string key = key_of(title);
  std::optional<Span> last;
  for (const Span& span : spans_of(blocks, size)) {
    if (key_of(span.title) == key) last = span;
  }
  return last;
}

Part part_of(std::string_view body, const Span& span) {
  return {std::string(span.title), std::string(body.substr(span.begin, span.end - span.begin))};
}

std::vector<Checkbox> checkboxes_in(const Blocks& blocks, const std::optional<Span>& span) {
  std::vector<Checkbox> boxes = blocks.checkboxes;
  std::erase_if(boxes, [&](const Checkbox& box) { return !span || !span->holds(box.mark); });
  return boxes;
}

std::optional<Span> span_of_tasks(const Blocks& blocks, std::size_t size) {
  const auto tasks = last_span(blocks, size, "Tasks");
  const auto steps = last_span(blocks, size, "Steps");
  // Steps without boxes, such as those that reproduce a bug, hide no tasks.
  if (checkboxes_in(blocks, steps).empty()) return tasks;
  return checkboxes_in(blocks, tasks).empty() || steps->begin > tasks->begin ? steps : tasks;
}

std::vector<Checkbox> tasks_of(const Blocks& blocks, std::size_t size) {
  return checkboxes_in(blocks, span_of_tasks(blocks, size));
}

Result<std::string> with_box(std::string_view body, std::uint32_t task, bool ticked) {
  const std::vector<Checkbox> tasks = tasks_of(blocks_of(body), body.size());
  if (task == 0 || task > tasks.size()) {
    return bad_input(
        "unknown_task", fmt::format("the card has no task {}", task),
        tasks.empty()
            ? "tasks are the checkboxes under \"## Tasks\" or \"## Steps\", and it has none"
            : fmt::format("choose from 1 to {}", tasks.size()));
  }
  std::string text(body);
  if (tasks[task - 1].ticked != ticked) text[tasks[task - 1].mark] = ticked ? 'x' : ' ';
  return text;
}

/// The first tag counts, wherever it stands.
bool is_tagged_you(const Checkbox& step) {
  const std::string title = lower_ascii(step.title);
  return title.find("(you)") < title.find("(grid)");
}

/// Ends the last line, and any fence that is open.
std::string finished(std::string_view text, std::string_view line_end) {
  std::string whole(text);
  if (!whole.empty() && !whole.ends_with('\n')) whole += line_end;
  const std::string closer = blocks_of(whole).closer;
  if (!closer.empty()) whole.append(closer).append(line_end);
  return whole;
}

/// With no indentation, which would make it part of a list above, and no blank lines after it.
std::string rendered(const Part& part, std::string_view line_end) {
  std::string text;
  for (const std::string_view line : lines_of(trim(part.text))) text.append(line).append(line_end);
  return finished(text, line_end);
}

/// The next "##" or "#" heading. The latter and what follows it may be a person's, so an edit of
/// a section stops short of it.
std::size_t end_of_passage(const Blocks& blocks, std::size_t offset, std::size_t size) {
  auto next = std::partition_point(blocks.headings.begin(), blocks.headings.end(),
                                   [&](const Heading& one) { return one.begin <= offset; });
  next =
      std::find_if(next, blocks.headings.end(), [](const Heading& one) { return one.level <= 2; });
  return next == blocks.headings.end() ? size : next->begin;
}

}  // namespace

Outline outline_of(std::string_view body) {
  const Blocks blocks = blocks_of(body);
  const auto review = last_span(blocks, body.size(), "Review");
  std::map<std::string, Section> known;
  for (std::size_t i = 0; i < std::size(Names<Section>::all); ++i) {
    known.emplace(key_of(Names<Section>::all[i]), static_cast<Section>(i));
  }

  Outline outline;
  for (const Heading& heading : blocks.headings) {
    if (heading.level != 2 && !(review && review->holds(heading.begin))) continue;
    const auto found = known.find(std::string(heading.level, '#') + " " + key_of(heading.title));
    if (found == known.end()) continue;
    outline.sections.push_back(found->second);
    known.erase(found);
  }
  for (const Checkbox& task : tasks_of(blocks, body.size())) {
    outline.tasks.push_back(task.ticked);
    if (is_tagged_you(task))
      outline.yours.push_back(static_cast<std::uint32_t>(outline.tasks.size()));
  }
  return outline;
}

std::vector<Part> sections_of(std::string_view body) {
  std::vector<Part> parts;
  for (const Span& span : spans_of(blocks_of(body), body.size())) {
    parts.push_back(part_of(body, span));
  }
  return parts;
}

std::optional<Part> last_section(std::string_view body, std::string_view heading) {
  const auto span = last_span(blocks_of(body), body.size(), heading);
  if (!span) return std::nullopt;
  return part_of(body, *span);
}

std::string append_sections(std::string_view body, const std::vector<Part>& parts) {
  if (parts.empty()) return std::string(body);
  const std::string_view line_end = line_end_in(body);
  std::string text = finished(body, line_end);
  for (const Part& part : parts) {
    const bool apart = text.empty() || text.ends_with("\n\n") || text.ends_with("\n\r\n");
    if (!apart) text += line_end;
    text += rendered(part, line_end);
  }
  return text;
}

std::string replace_sections(std::string_view body, const std::vector<Part>& parts) {
  const Blocks blocks = blocks_of(body);
  const std::vector<Span> spans = spans_of(blocks, body.size());
  std::map<std::string, std::size_t> last_with_key;
  for (std::size_t i = 0; i < spans.size(); ++i) last_with_key[key_of(spans[i].title)] = i;

  // Parts that share a heading all go to that place, so that none is lost.
  std::map<std::size_t, std::string> replacements;
  std::vector<Part> added;
  const std::string_view line_end = line_end_in(body);
  for (const Part& part : parts) {
    const auto found = last_with_key.find(key_of(part.heading));
    if (found == last_with_key.end()) {
      added.push_back(part);
      continue;
    }
    std::string& replacement = replacements[found->second];
    if (!replacement.empty()) replacement += line_end;
    replacement += rendered(part, line_end);
  }

  std::string text;
  std::size_t copied = 0;
  for (const auto& [index, replacement] : replacements) {
    text.append(body.substr(copied, spans[index].begin - copied)).append(replacement);
    copied = end_of_passage(blocks, spans[index].begin, body.size());
    if (copied < body.size()) text += line_end;
  }
  return append_sections(text.append(body.substr(copied)), added);
}

Result<std::string> tick(std::string_view body, std::uint32_t task) {
  return with_box(body, task, /*ticked=*/true);
}

Result<std::string> untick(std::string_view body, std::uint32_t task) {
  return with_box(body, task, /*ticked=*/false);
}

std::string tick_through(std::string_view body, std::uint32_t last) {
  const std::vector<Checkbox> tasks = tasks_of(blocks_of(body), body.size());
  std::string text(body);
  for (std::size_t task = 0; task < std::min<std::size_t>(last, tasks.size()); ++task) {
    if (!tasks[task].ticked) text[tasks[task].mark] = 'x';
  }
  return text;
}

std::string add_tasks(std::string_view body, const std::vector<std::string>& titles) {
  const std::string_view line_end = line_end_in(body);
  std::string boxes;
  for (const std::string& title : titles)
    boxes += fmt::format("- [ ] {}{}", one_line(title), line_end);

  const Blocks blocks = blocks_of(body);
  const auto span = span_of_tasks(blocks, body.size());
  if (!span) return append_sections(body, {{"Tasks", "## Tasks\n" + boxes}});

  // After the last task, even if that stands under a "#" heading.
  const std::vector<Checkbox> tasks = tasks_of(blocks, body.size());
  const std::size_t end =
      end_of_passage(blocks, tasks.empty() ? span->begin : tasks.back().mark, body.size());
  const std::size_t last_line = body.find_last_not_of(" \t\r\n", end - 1);
  const std::size_t at = std::min(body.find('\n', last_line), end - 1) + 1;
  return fmt::format("{}{}{}{}", finished(body.substr(0, at), line_end),
                     tasks.empty() ? line_end : "", boxes, body.substr(at));
}

std::vector<std::string> task_titles(std::string_view body) {
  std::vector<std::string> titles;
  for (const Checkbox& task : tasks_of(blocks_of(body), body.size())) {
    titles.emplace_back(task.title);
  }
  return titles;
}

std::string fenced(std::string_view text, std::string_view tag) {
  std::size_t longest = 2;
  std::size_t run = 0;
  for (const char character : text) {
    run = character == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  const std::string fence(longest + 1, '`');
  const bool ended = text.empty() || text.ends_with('\n');
  return fmt::format("{0}{1}\n{2}{3}{0}\n", fence, tag, text, ended ? "" : "\n");
}

}  // namespace grid::markdown
