#include "effects/cards/work_report.hpp"

#include <fmt/core.h>

#include "effects/cards/blocks.hpp"
#include "events/support/text.hpp"

namespace grid::markdown {
namespace {

/// Null if the heading is none of the four.
std::optional<std::string>* topic_of(WorkReport& report, const std::string& title) {
  const auto is = [&](std::initializer_list<std::string_view> names) {
    return contains(names, title);
  };
  if (is({"summary", "overview"})) return &report.summary;
  if (is({"changes", "changes made", "what changed"})) return &report.changes;
  if (is({"how to verify", "how to test", "verification", "testing"})) return &report.how_to_verify;
  if (is({"risks", "risk", "known risks"})) return &report.risks;
  return nullptr;
}

std::string under(std::string_view heading, const std::optional<std::string>& text) {
  return text ? fmt::format("{}\n{}\n", heading, trim(*text)) : "";
}

}  // namespace

std::vector<Part> WorkReport::sections(bool as_review) const {
  const std::string details = under("### Changes", changes) +
                              under("### How to verify", how_to_verify) + under("### Risks", risks);
  std::vector<Part> parts = others;
  if (as_review && (summary || !details.empty()))
    parts.push_back({"Review", "## Review\n" + under("### Summary", summary) + details});
  if (!as_review && summary) parts.push_back({"Summary", under("## Summary", summary) + details});
  return parts;
}

WorkReport read_work_report(std::string_view prose) {
  WorkReport report;
  std::string opening;
  std::string rest;
  std::string* into = &opening;
  std::size_t taken = 0;
  for (const Heading& heading : blocks_of(prose).headings) {
    const std::string title = fold_case(one_line(heading.title));
    std::optional<std::string>* topic = topic_of(report, title);
    const bool is_known = topic != nullptr || title == "review";
    if (!is_known && heading.level != 2) continue;  // It is part of what it stands in.
    *into += prose.substr(taken, heading.begin - taken);
    taken = is_known ? std::min(prose.find('\n', heading.begin), prose.size()) : heading.begin;
    if (topic != nullptr) {
      into = *topic ? &**topic : &topic->emplace();
    } else {
      into = is_known ? &opening : &rest;
    }
  }
  *into += prose.substr(taken);
  if (!report.summary && !trim(opening).empty()) report.summary = opening;
  report.others = sections_of(rest);
  return report;
}

}  // namespace grid::markdown
