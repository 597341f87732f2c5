#include "effects/prompts/card_sections.hpp"

#include <fmt/core.h>

#include "effects/cards/card_file.hpp"
#include "events/support/text.hpp"

namespace grid {
namespace {

using Parts = std::vector<markdown::Part>;

bool is_headed(const markdown::Part& part, std::initializer_list<std::string_view> headings) {
  return contains(headings, lower_ascii(part.heading));
}

/// By its form, since a person may use those headings too.
bool is_a_report_of_work(const markdown::Part& part) {
  if (!is_headed(part, {"review", "summary"})) return false;
  const Outline outline =
      markdown::outline_of("## Review\n" + part.text.substr(part.text.find('\n') + 1));
  return contains(outline.sections, Section::review_how_to_verify);
}

/// Each report covers all the work so far, and so outdates those before it.
void drop_outdated_reports(Parts& parts) {
  const auto last = std::find_if(parts.rbegin(), parts.rend(), is_a_report_of_work);
  if (last == parts.rend()) return;
  const auto end = std::prev(last.base());
  parts.erase(std::remove_if(parts.begin(), end, is_a_report_of_work), end);
}

/// An executor is to write a new report, and its feedback has all of a verdict that still counts.
bool is_outdated_by_the_run(const rules::Card& card, const markdown::Part& part) {
  return card.is_being_executed() &&
         (is_a_report_of_work(part) || is_headed(part, {"verification"}));
}

/// How many sections may be the author's own. A goal can have any headings, so these are all that
/// stand before what an agent is known to have written.
std::size_t sections_of_goal(const rules::Card& card, const Parts& parts) {
  const auto place_of_last = [&](std::initializer_list<std::string_view> headings) {
    for (std::size_t place = parts.size(); place > 0; --place) {
      if (is_headed(parts[place - 1], headings)) return place - 1;
    }
    return parts.size();
  };
  std::size_t count = parts.size();
  if (card.progress.groundwork.has_directive()) count = place_of_last({"directive"});
  if (card.progress.plan) count = std::min(count, place_of_last({"plan", "goal"}));
  if (count < parts.size() || !card.progress.last_report) return count;
  const std::size_t review = place_of_last({"review"});
  return review < parts.size() ? review : place_of_last({"summary"});
}

Passage passage_of(const markdown::Part& part) {
  const auto as = [&](Priority priority, std::string_view kind) {
    return Passage{.priority = priority, .kind = kind, .text = part.text};
  };
  if (is_headed(part, {"plan", "tasks", "goal", "steps", "directive"})) return {.text = part.text};
  if (is_headed(part, {"decision"})) return as(Priority::decision, "decisions");
  if (is_headed(part, {"findings", "reproduction", "diagnosis", "gap plan"})) {
    return as(Priority::failure, "findings and diagnoses");
  }
  if (is_headed(part, {"review", "summary", "result", "verification", "delivery"})) {
    return as(Priority::change, "reports of the work");
  }
  return as(is_headed(part, {"related"}) ? Priority::progress : Priority::routine,
            "other sections of the card");
}

/// A card that Grid files for itself may have no text at all.
std::string body_in(const rules::Card& card, const BlobReader& read) {
  return card.text.file.id.empty() ? "" : plain_body_of(read(card.text.file));
}

/// The text before the first section, and the sections that still count.
std::pair<std::string, Parts> current_parts_of(const rules::Card& card, const std::string& body) {
  Parts parts = markdown::sections_of(body);
  std::string opening = parts.empty() ? body : body.substr(0, body.find(parts.front().text));
  if (card.progress.last_report) drop_outdated_reports(parts);
  return {std::move(opening), std::move(parts)};
}

}  // namespace

Chapter body_chapter(const rules::Card& card, const BlobReader& read) {
  const std::string body = body_in(card, read);
  const auto [opening, parts] = current_parts_of(card, body);
  const std::size_t own = sections_of_goal(card, parts);
  Chapter chapter{.passages = {{.text = opening}}, .is_markdown = true};
  for (std::size_t place = 0; place < parts.size(); ++place) {
    if (place >= own && is_outdated_by_the_run(card, parts[place])) continue;
    chapter.passages.push_back(place < own ? Passage{.text = parts[place].text}
                                           : passage_of(parts[place]));
  }
  return chapter;
}

Chapter binding_chapter(const rules::Card& card, const BlobReader& read) {
  Chapter chapter = body_chapter(card, read);
  std::erase_if(chapter.passages,
                [](const Passage& passage) { return passage.priority < Priority::decision; });
  return chapter;
}

std::string goal_of(const rules::Card& card, const BlobReader& read) {
  if (card.goal) return read(*card.goal);
  const std::string body = body_in(card, read);
  const auto [opening, parts] = current_parts_of(card, body);
  std::string goal = fmt::format("{}\n\n{}", card.title, opening);
  const std::size_t own = sections_of_goal(card, parts);
  for (std::size_t place = 0; place < own; ++place) goal += parts[place].text;
  return std::string(trim(goal));
}

}  // namespace grid
