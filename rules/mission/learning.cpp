#include "rules/mission/learning.hpp"

#include <fmt/core.h>

#include "rules/board/family.hpp"
#include "rules/commands.hpp"

namespace grid::rules {
namespace {

/// A repeat is more evidence.
void learn(Turn& turn, ProjectId project, const std::vector<Lesson>& lessons, CardId card) {
  if (lessons.empty()) return;
  const Stream stream{StreamKind::project, project};
  std::map<std::string, std::uint64_t> known;
  for (const Learning* learning : turn.learnings(project))
    known[learning->lesson.fingerprint] = learning->id;
  for (const Lesson& lesson : lessons) {
    const auto [entry, is_new] = known.try_emplace(lesson.fingerprint, turn.next_learning());
    if (is_new) {
      turn.emit(stream, LearningAdded{entry->second, lesson, card});
    } else {
      turn.emit(stream, LearningConfirmed{entry->second});
    }
  }
}

}  // namespace

void keep_lessons(Turn& turn) {
  std::vector<Lesson> lessons;
  for (const CardId id : head_of(turn).family()) {
    const Card& member = *turn.neighbour(id);
    const std::vector<Lesson>& own = member.progress.experience.lessons;
    if (member.resolution == Resolution::done)
      lessons.insert(lessons.end(), own.begin(), own.end());
  }
  learn(turn, turn.card().project, lessons, turn.card().id);
}

Result<> handle(Turn& turn, const AddLearning& action) {
  GRID_TRY(turn.known_project(action.project));
  learn(turn, action.project, {action.lesson}, 0);
  return {};
}

Result<> handle(Turn& turn, const ForgetLearning& action) {
  const Learning* learning = turn.learning(action.learning);
  if (learning == nullptr || learning->is_forgotten) {
    return bad_input("unknown_learning", fmt::format("there is no learning {}", action.learning),
                     "see them with `gridctl learnings`");
  }
  turn.emit({StreamKind::project, learning->project}, LearningForgotten{action.learning});
  return {};
}

}  // namespace grid::rules
