#include "effects/prompts/background.hpp"

#include <fmt/core.h>

#include <set>

#include "events/support/text.hpp"

namespace grid {
namespace {

// In bytes.
constexpr std::size_t most_warmth = 10'000 * bytes_per_token;
constexpr std::size_t most_notes = 5'000 * bytes_per_token;
constexpr std::size_t longest_scout_report = 10'000 * bytes_per_token;
constexpr std::size_t longest_note = 2000;

constexpr std::pair<LearningGroup, std::string_view> group_titles[] = {
    {LearningGroup::tech_context, "Tools and platforms"},
    {LearningGroup::success_patterns, "What has worked"},
    {LearningGroup::codebase_patterns, "How this codebase does things"},
    {LearningGroup::architectural_decisions, "Earlier decisions"},
    {LearningGroup::failure_patterns, "What has gone wrong"},
    {LearningGroup::user_preferences, "What the user wants"}};

std::string_view title_of(LearningGroup group) {
  for (const auto& [one, title] : group_titles) {
    if (one == group) return title;
  }
  return {};
}

/// The nearest to the card last, and of its siblings those that have been heard from last.
std::vector<const rules::Card*> mission_of(const rules::Card& card, const Circumstances& around) {
  std::vector<const rules::Card*> cards = around.subcards;
  std::stable_sort(cards.begin(), cards.end(),
                   [](const rules::Card* one, const rules::Card* other) {
                     return one->last_seq < other->last_seq;
                   });
  if (around.masterplan != nullptr) cards.push_back(around.masterplan);
  if (around.original != nullptr) cards.push_back(around.original);
  cards.push_back(&card);
  return cards;
}

/// Drops all but the last passages that fit.
void keep_within(Chapter& chapter, std::size_t bytes) {
  std::size_t used = 0;
  for (auto passage = chapter.passages.rbegin(); passage != chapter.passages.rend(); ++passage) {
    used += passage->text.size();
    passage->is_dropped = used > bytes;
  }
}

Chapter scouting(const rules::Card& card, const Circumstances& around, const BlobReader& read) {
  const rules::Card& original = around.original != nullptr ? *around.original : card;
  const rules::Card& head = around.masterplan != nullptr ? *around.masterplan : original;
  const auto& report = head.progress.groundwork.scout_report;
  const Role role = card.run->intent.role;
  if (!report || role == Role::reviewer || role == Role::verifier || role == Role::deliverer) {
    return {};
  }
  Passage passage = quotation(Priority::progress, "the scout's report",
                              "It looked before any work began. Check what you rely on.",
                              std::string(trim(read(*report))));
  shorten(passage, longest_scout_report);
  return {"# What a scout found\n\n", {std::move(passage)}};
}

Chapter learnings(const Circumstances& around) {
  Chapter chapter{
      "# What earlier work on this project has taught\n\nFollow what the user wants, unless the "
      "card says otherwise. The rest may be out of date: where the code differs, go by the "
      "code.\n\n"};
  for (const auto& [group, title] : group_titles) {
    for (const Recalled& learning : around.learnings) {
      if (learning.group != group) continue;
      const std::string evidence =
          learning.evidence > 1 ? fmt::format(" (seen {} times)", learning.evidence) : "";
      chapter.passages.push_back({.priority = Priority::change,
                                  .kind = "learnings",
                                  .text = fmt::format("- {}: {}{}", title, learning.text, evidence),
                                  .learning = learning.id});
    }
  }
  return chapter;
}

Chapter warmth(const std::vector<const rules::Card*>& mission, const Circumstances& around,
               const BlobReader& read) {
  Chapter chapter{"# Lessons from earlier runs on this job\n\n"};
  std::set<std::string> told;
  for (const Recalled& learning : around.learnings) told.insert(learning.text);
  for (const rules::Card* card : mission) {
    for (const Lesson& lesson : card->progress.history.lessons) {
      const std::string text = text_of(lesson.text, read);
      if (text.empty() || !told.insert(text).second) continue;
      chapter.passages.push_back({.priority = Priority::change,
                                  .kind = "lessons",
                                  .text = fmt::format("- {}: {}", title_of(lesson.group), text)});
    }
  }
  keep_within(chapter, most_warmth);
  return chapter;
}

Chapter notes(const std::vector<const rules::Card*>& mission, const BlobReader& read) {
  Chapter chapter{"# Notes from earlier runs and from people\n\n"};
  for (const rules::Card* card : mission) {
    const std::string source = card == mission.back() ? "" : fmt::format("On card {}: ", card->id);
    for (const NoteAdded& added : card->notes) {
      if (added.is_lesson && !card->progress.history.lessons.empty()) continue;  // Told above.
      const std::string text = shorten(one_line(spell_out(added.note, read)), longest_note);
      chapter.passages.push_back({.priority = Priority::progress,
                                  .kind = "notes",
                                  .text = fmt::format("- {}{}", source, text)});
    }
  }
  keep_within(chapter, most_notes);
  return chapter;
}

}  // namespace

Chapters background_for(const rules::Card& card, const Circumstances& around,
                        const BlobReader& read) {
  const std::vector<const rules::Card*> mission = mission_of(card, around);
  return {scouting(card, around, read), learnings(around), warmth(mission, around, read),
          notes(mission, read)};
}

Chapter inspections_of(const Circumstances& around, const BlobReader& read) {
  Chapter chapter{"# What the inspectors report\n\n"};
  for (const rules::Card* subcard : around.subcards) {
    if (!subcard->is_inspector()) continue;
    const auto& ended = subcard->progress.inspection.ended;
    const bool has_report = ended && ended->report;
    std::string text = "It was closed before it had finished.";
    if (has_report) text = trim(read(*ended->report));
    if (!has_report && ended && ended->problem) text = spell_out(*ended->problem, read);
    const std::string lead = fmt::format("**Card {}: {}**{}", subcard->id, subcard->title,
                                         has_report ? "" : " gave no report:");
    chapter.passages.push_back(quotation(Priority::change, "inspectors' reports", lead, text));
  }
  return chapter;
}

}  // namespace grid
