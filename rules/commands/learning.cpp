#include "rules/commands/learning.hpp"

#include <fmt/core.h>

#include "rules/commands/handlers.hpp"

namespace grid::rules {
namespace {

/// A repeat is more evidence.
void learn(Decision& decision, ProjectId project, const std::vector<Lesson>& lessons, CardId card) {
  if (lessons.empty()) return;
  const Stream stream{StreamKind::project, project};
  std::map<std::string, std::uint64_t> known;
  for (const Learning* learning : decision.learnings(project))
    known[learning->lesson.fingerprint] = learning->id;
  for (const Lesson& lesson : lessons) {
    const auto [entry, is_new] = known.try_emplace(lesson.fingerprint, decision.next_learning());
    if (is_new) {
      decision.emit(stream, LearningAdded{entry->second, lesson, card});
    } else {
      decision.emit(stream, LearningConfirmed{entry->second});
    }
  }
}

}  // namespace

void keep_lessons(Decision& decision) {
  std::map<ProjectId, std::vector<Lesson>> by_project;
  for (const CardId id : head_of(decision).family()) {
    const Card& member = *decision.card(id);
    // The chosen attempt has handed its own on.
    if (member.resolution != Resolution::done || member.is_attempt()) continue;
    const std::vector<Lesson>& own = member.progress.history.lessons;
    std::vector<Lesson>& lessons = by_project[member.project];
    lessons.insert(lessons.end(), own.begin(), own.end());
  }
  for (const auto& [project, lessons] : by_project)
    learn(decision, project, lessons, decision.card().id);
}

Result<> handle(Decision& decision, const AddLearning& action) {
  GRID_TRY(decision.known_project(action.project));
  learn(decision, action.project, {action.lesson}, 0);
  return {};
}

Result<> handle(Decision& decision, const ForgetLearning& action) {
  const Learning* learning = decision.learning(action.learning);
  if (learning == nullptr || learning->is_forgotten) {
    return bad_input("unknown_learning", fmt::format("there is no learning {}", action.learning),
                     "see them with `gridctl learnings`");
  }
  decision.emit({StreamKind::project, learning->project}, LearningForgotten{action.learning});
  return {};
}

}  // namespace grid::rules
